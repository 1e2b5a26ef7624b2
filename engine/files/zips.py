"""Opens a zip, such as a Word document or an archive, once it is known to unpack within the limits."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from untold.schema.errors import InputError

MOST_UNPACKED = 256 * 2**20
MOST_RATIO = 250  # Real documents and archives shrink to about a twentieth.
SMALL = 16 * 2**20  # A member of this size is harmless, however well it shrinks.
MOST_TAGS = 3_000_000  # Each takes a few hundred bytes once it is parsed.

_MARKUP = (".xml", ".rels", ".opf", "html", ".htm")


@contextmanager
def opened_zip(path: Path, what: str, most: int = MOST_UNPACKED) -> Iterator[zipfile.ZipFile]:
    """Whatever goes wrong in reading it gets plain words."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}.") from error
    try:
        with file, zipfile.ZipFile(file) as archive:
            _check_size(archive, path, most)
            yield archive
    except InputError:
        raise
    except Exception as error:  # The readers of these files raise from many families, with no common base.
        cause = str(error).strip('"')[:200]
        raise InputError(f"{path} is damaged, locked, or isn't {what} ({cause}).") from error


def check_markup(archive: zipfile.ZipFile, path: Path) -> None:
    tags = 0
    for name in archive.namelist():
        if name.lower().endswith(_MARKUP):
            with archive.open(name) as member:
                while chunk := member.read(2**20):
                    if (tags := tags + chunk.count(b"<")) > MOST_TAGS:
                        raise InputError(f"{path} has more than the limit of {MOST_TAGS:,} tags. Split it into books.")


def _check_size(archive: zipfile.ZipFile, path: Path, most: int) -> None:
    """A member can't unpack past the size that it declares: zipfile stops there, and the checksum fails."""
    members = archive.infolist()
    unpacked = sum(member.file_size for member in members)
    if unpacked > most:
        raise InputError(f"{path} would unpack to more than the limit of {most // 2**20:,} MB.")
    if unpacked > max(SMALL, MOST_RATIO * sum(member.compress_size for member in members)):
        raise InputError(f"{path} would unpack to more than the limit of {MOST_RATIO} times its size.")
