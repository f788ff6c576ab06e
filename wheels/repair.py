"""Usage: python repair.py WHEEL FOLDER

Copies into a wheel the libraries that it needs, with their licences, and writes it to the folder.
Run it with the Python that `prepare` installed beside those libraries.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

PREFIX = Path(sys.prefix)
MOST_BYTES = 40_000_000
LEAST_LICENCE_BYTES = 500  # A shorter file only points to another.
# Their code or data is in our own files, whether or not a library of theirs comes along.
COMPILED_IN = ["cli11", "eigen", "fast_float", "fmt", "font-ttf-dejavu-sans-mono",
               "libboost-headers", "nlohmann_json", "pybind11", "tomlplusplus", "xxhash",
               "libcxx" if sys.platform == "darwin" else "libstdcxx"]
# Some packages leave the text of their licence to another. GCC's hold only their exception to
# the GPL 3, and libquadmath among them is under the LGPL 2.1.
GCC_TEXTS = ["libgcc", "libgfortran5", "libstdcxx", "readline", "libiconv"]
TEXTS_IN = {"libfreetype6": ["freetype"], "libgcc": GCC_TEXTS, "libgfortran5": GCC_TEXTS,
            "libstdcxx": GCC_TEXTS}

Package = dict[str, Any]


def run(*command: str | Path) -> None:
    path = f"{PREFIX / 'bin'}{os.pathsep}{os.environ['PATH']}"
    # The system may have libraries of the same names.
    subprocess.run(command, check=True,
                   env={**os.environ, "PATH": path, "LD_LIBRARY_PATH": str(PREFIX / "lib")})


def owner(library: Path, packages: dict[str, Package]) -> str:
    # Without the hash that auditwheel adds, and the mark that `prepare` does.
    stem = re.sub(r"(-own)?(-[0-9a-f]{8})?\..*", "", library.name)
    for name, package in packages.items():
        if any(file.startswith(f"lib/{stem}.") and (PREFIX / file).is_file()
               and not (PREFIX / file).is_symlink() and not file.endswith(".a")
               for file in package["files"]):
            return name
    sys.exit(f"{library.name} is in no package of {PREFIX}, so its licence is unknown")


def licence_texts(package: Package) -> list[Path]:
    unpacked = Path(package["link"]["source"])
    return [file for pattern in ("info/licenses/**/*", "share/licenses/**/*", "share/doc/*/LICEN*")
            for file in sorted(unpacked.glob(pattern)) if file.is_file()]


def add_licences(wheel: Path) -> None:
    packages = {package["name"]: package for file in PREFIX.glob("conda-meta/*.json")
                for package in [json.loads(file.read_bytes())]}
    libraries = [*wheel.glob("ratecheck.libs/*"), *wheel.glob("ratecheck/.dylibs/*")]
    [folder] = wheel.glob("*.dist-info/licenses")
    index = ["This wheel carries the following, as conda-forge builds them. The licence of each is",
             "in bundled/. Their sources are named by the recipes at github.com/conda-forge.", ""]
    for name in sorted({*COMPILED_IN, *(owner(library, packages) for library in libraries)}):
        texts = dict.fromkeys(file.read_bytes() for other in TEXTS_IN.get(name, [name])
                              if other in packages for file in licence_texts(packages[other]))
        if sum(map(len, texts)) < LEAST_LICENCE_BYTES:
            sys.exit(f"the package {name} has no text of its licence; name one in TEXTS_IN")
        (folder / "bundled").mkdir(exist_ok=True)
        (folder / "bundled" / f"{name}.txt").write_bytes(b"\n\n".join(texts))
        index.append(f"{name} {packages[name]['version']}: {packages[name]['license']}")
    (folder / "BUNDLED.txt").write_text("\n".join(index) + "\n", encoding="utf-8")


def main(bare: Path, destination: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        if sys.platform == "darwin":
            run("delocate-wheel", "--wheel-dir", work / "repaired", bare)
        else:
            run("auditwheel", "repair", "--plat", "manylinux_2_28_x86_64", "--only-plat",
                "--wheel-dir", work / "repaired", bare)
        run("wheel", "unpack", "--dest", work / "unpacked", *work.glob("repaired/*.whl"))
        [unpacked] = work.glob("unpacked/*")
        add_licences(unpacked)
        run("wheel", "pack", "--dest-dir", work, unpacked)
        [wheel] = work.glob("*.whl")
        size = wheel.stat().st_size
        if size >= MOST_BYTES:
            sys.exit(f"{wheel.name} has {size} bytes, and must stay under {MOST_BYTES}")
        destination.mkdir(parents=True, exist_ok=True)
        print(f"{shutil.copy(wheel, destination)} has {size / 1e6:.1f} MB.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
