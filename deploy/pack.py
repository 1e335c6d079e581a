"""Pack the installed environment for --archives: python deploy/pack.py FILE.tar.gz

The archive holds the package, its weights, the dictionaries and every dependency but Spark.
Executors need the same Python version, operating system and processor as this machine.
"""

import sys
import tarfile
from importlib.metadata import Distribution, distribution, distributions
from io import BytesIO
from pathlib import Path

from packaging.requirements import Requirement

import semmap_spark

# -S keeps the machine's own packages out.
LAUNCHER = f"""#!/bin/sh
site=$(cd "$(dirname "$0")/../site" && pwd)
PYTHONPATH="$site${{PYTHONPATH:+:$PYTHONPATH}}" exec python3.{sys.version_info.minor} -S "$@"
""".encode()


def list_dependencies() -> list[Distribution]:
    pending = [item for item in distributions() if item.name.lower().startswith("sudachidict")]
    pending.append(distribution("semmap-spark"))
    packages: dict[str, Distribution] = {}
    while pending:
        if (package := pending.pop()).name not in (*packages, "pyspark"):
            packages[package.name] = package
            for requirement in map(Requirement, package.requires or ()):
                if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
                    pending.append(distribution(requirement.name))
    return list(packages.values())


def write_archive(archive: Path) -> None:
    files = {
        str(file): Path(str(file.locate()))
        for package in list_dependencies()
        for file in package.files or ()
        if file.parts[0] != ".." and file.suffix != ".pth" and "tests" not in file.parts
    }
    source = Path(semmap_spark.__file__).parent  # an editable install does not list it
    files |= {str(file.relative_to(source.parent)): file for file in source.rglob("*")}
    archive.parent.mkdir(parents=True, exist_ok=True)
    # Spark keeps the launcher executable only in a compressed archive.
    with tarfile.open(archive, "w:gz", compresslevel=1, dereference=True) as tar:
        launcher = tarfile.TarInfo("bin/python")
        launcher.size, launcher.mode = len(LAUNCHER), 0o755
        tar.addfile(launcher, BytesIO(LAUNCHER))
        for name, file in files.items():
            if file.is_file():
                tar.add(file, f"site/{name}")


if __name__ == "__main__":
    if len(sys.argv) != 2 or not sys.argv[1].endswith(".tar.gz"):
        sys.exit(__doc__)
    write_archive(Path(sys.argv[1]))
