"""How quickly small files that stand for huge ones are refused, under a cap of 1 GB of memory. For Linux and macOS."""

import os
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

import docx
import openpyxl

CAP = 2**30


def oversized(folder: Path) -> Iterator[tuple[str, Path]]:
    """Each file, with the command that takes it."""
    workbook = openpyxl.Workbook()
    for sheet in (workbook.create_sheet() for _ in range(8)):
        sheet["A1"], sheet["A199999"] = "name", "Ada"
    workbook.save(path := folder / "far-cells.xlsx")
    yield "import", path

    docx.Document().save(str(blank := folder / "blank.docx"))
    for name, packing in (("paragraphs.docx", zipfile.ZIP_DEFLATED), ("paragraphs-stored.docx", zipfile.ZIP_STORED)):
        with zipfile.ZipFile(blank) as source, zipfile.ZipFile(path := folder / name, "w", packing) as target:
            for member in source.namelist():
                target.writestr(member, source.read(member).replace(b"<w:body>", b"<w:body>" + b"<w:p/>" * 20_000_000))
        yield "read", path

    for name, packing in (("manifest.zip", zipfile.ZIP_DEFLATED), ("manifest-stored.zip", zipfile.ZIP_STORED)):
        with zipfile.ZipFile(path := folder / name, "w", packing) as archive:
            archive.writestr("untold.json", b"[" + b"[]," * 40_000_000 + b"[]]")
        yield "import", path

    (path := folder / "full-stops.txt").write_text(f"She waited{'.' * 40_000} Then he came.", encoding="utf-8")
    yield "read", path


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        env = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
        for command, path in list(oversized(Path(home))):
            start = time.perf_counter()
            done = subprocess.run(
                [sys.executable, "-c", "from untold.cli.main import main; main()", command, path.name],
                cwd=home,
                env=env | {"UNTOLD_HOME": home},
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP)),
                capture_output=True,
                text=True,
                check=False,
            )
            print(f"{time.perf_counter() - start:.1f} s: {done.stderr.strip()}")


if __name__ == "__main__":
    main()
