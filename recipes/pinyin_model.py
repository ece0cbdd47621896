"""Build the pinyin model that ships in the package, from the open corpora alone.

python recipes/pinyin_model.py CORPORA [-o MODEL]

It needs pypinyin and OpenCC. The default model segments the text.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer
from opencc import OpenCC
from readings import build_lexicon

import jufa
from jufa.files import read_lines
from jufa.formats import read_sentences
from jufa.lm import PinyinModel

# Files, and the step between the lines taken: the laws would drown everything else.
TEXTS = {"wikipedia-*.txt": 1, "tatoeba.txt": 1, "dialogue.txt": 1, "laws.txt.gz": 10}
PRUNING = {"prune": (0, 0, 1), "prune_characters": (0, 1, 2)}  # to stay under 8 MB
SOURCES = {
    "Wikipedia's text, by its editors, through CMRC 2018, DRCD and Common Voice": "CC BY-SA",
    "UD Chinese GSDSimp's text, by Google and the UD contributors": "CC BY-SA 4.0",
    "Tatoeba's sentences, by its contributors": "CC BY 2.0 FR",
    "KdConv's dialogues, by Tsinghua University's CoAI group": "Apache-2.0",
    "Laws and regulations of the People's Republic of China": "no copyright",
    "CC-CEDICT, published by MDBG": "CC BY-SA 4.0",
    "jieba's dictionary, by Sun Junyi": "MIT",
    "THUOCL, by Tsinghua University's THUNLP group": "MIT",
    "pypinyin's readings, by mozillazg and contributors": "MIT",
}


def open_text(corpora: Path) -> Iterator[str]:
    for pattern, step in TEXTS.items():
        for path in sorted(corpora.glob(f"raw/{pattern}")):
            yield from islice(read_lines(path), 0, None, step)
    yield from (sentence.text for sentence in read_sentences(corpora / "ud/gsdsimp/train.conllu"))


def main(
    corpora: Path,
    output: Annotated[Path, typer.Option("-o")] = Path("src/jufa/models/pinyin.jufa"),
) -> None:
    simplified = map(OpenCC("t2s").convert, open_text(corpora))
    model = PinyinModel.train(map(jufa.cut, simplified), lexicon=build_lexicon(corpora), **PRUNING)
    card = {
        "name": "jufa pinyin",
        "terms": "CC BY-SA 4.0; see NOTICE.md beside the model in the package",
        "sources": SOURCES,
        "note": "The words of the text are model-labelled, by jufa's default model.",
        "recipe": {"command": "python recipes/pinyin_model.py CORPORA"},
    }
    replace(model, card=card).save(output)
    print(f"{output.stat().st_size / 1e6:.1f} MB", model.words.sizes, model.characters.sizes)


if __name__ == "__main__":
    typer.run(main)
