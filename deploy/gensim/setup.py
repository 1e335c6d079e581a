"""Compile gensim's own release for a Python that it has no wheel for.

The C files in its source archive are too old for Python 3.14, and one cannot be generated again.
Its wheels carry newer ones, which suit any platform.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy
from setuptools import Extension, find_packages, setup

RELEASE = "--requirement release.txt --python-version 3.13 --platform manylinux_2_28_x86_64"


def declare_extension(source: Path, root: Path) -> Extension:
    return Extension(
        ".".join(source.relative_to(root).with_suffix("").parts),
        [str(source)],
        include_dirs=[numpy.get_include()],
        extra_compile_args=["-g0", *["-std=c++11"] * (source.suffix == ".cpp")],
    )


with TemporaryDirectory() as scratch:
    root = Path(scratch, "release")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
    subprocess.run([*pip, "--target", root, *RELEASE.split()], check=True)
    setup(
        package_dir={"gensim": str(root / "gensim")},
        packages=find_packages(root, exclude=["gensim.test*"]),
        include_package_data=False,
        ext_modules=[
            declare_extension(c, root) for c in (*root.rglob("*.c"), *root.rglob("*.cpp"))
        ],
        options={
            "build": {"build_base": scratch, "parallel": True},
            "egg_info": {"egg_base": scratch},
        },
    )
