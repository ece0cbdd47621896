"""Compile every module in a `kernels` package, and generate the Unicode tables they read."""

import os
import runpy
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

SOURCE = Path("src")
CHECKED = bool(os.environ.get("JUFA_BOUNDS_CHECKS"))
# Without fused multiply-add, one seed trains one model on x86 and on Arm.
FLAGS = [] if os.name == "nt" else ["-O3", "-g0", "-Wno-maybe-uninitialized", "-ffp-contract=off"]
FLAGS += ["-fno-math-errno"] if FLAGS else []  # so that square roots become vector code
FLAGS += ["-O1", "-g1"] if FLAGS and CHECKED else []  # quick to compile, and with line numbers

runpy.run_path("unicode_tables.py")["write_tables"](SOURCE / "jufa/text/unicode.npz")

kernels = [
    Extension(
        ".".join(path.relative_to(SOURCE).with_suffix("").parts),
        [path.as_posix()],
        extra_compile_args=FLAGS,
    )
    for path in sorted(SOURCE.glob("jufa/*/kernels/[!_]*.py"))
]
setup(
    ext_modules=cythonize(
        kernels,
        build_dir="build/checked" if CHECKED else "build/cython",
        include_path=[str(SOURCE)],
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
