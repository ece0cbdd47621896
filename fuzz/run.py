"""Fuzz one target with atheris: `fuzz/checked fuzz/run.py TARGET [LIBFUZZER OPTION...]`.

The inputs that reached new code, and any that failed, are kept in build/fuzz/TARGET.
"""

import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "tests"))

with atheris.instrument_imports(include=["jufa"]):
    from targets import TARGETS
    from text_files import PIECES

    from jufa.models import TASKS, find_algorithm

    for task, algorithms in TASKS.items():  # These would load later, unwatched.
        for algorithm in algorithms:
            find_algorithm(task, algorithm)


def main(name: str = "", *options: str) -> None:
    if name not in TARGETS:
        sys.exit(f"name a target: {', '.join(TARGETS)}")
    target, home = TARGETS[name], ROOT / "build" / "fuzz" / name
    (corpus := home / "corpus").mkdir(parents=True, exist_ok=True)
    seeds = [sample.encode() for sample in target.samples]
    seeds += [target.random_input(random.Random(seed)) for seed in range(20)]
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in piece[:12].encode()) for piece in PIECES)
    (pieces := home / "pieces").write_text("".join(f'"{piece}"\n' for piece in escaped))
    defaults = [f"-artifact_prefix={home}/", "-timeout=60", "-len_control=0", "-max_total_time=600"]
    defaults += [f"-dict={pieces}", "-max_len=2000"] if target.samples else ["-max_len=64"]
    replays = any(not option.startswith("-") for option in options)
    arguments = [sys.argv[0], *defaults, *options, *([] if replays else [str(corpus)])]
    with TemporaryDirectory(dir=home) as folder:
        atheris.Setup(arguments, lambda data: target.run(data, Path(folder)))
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
