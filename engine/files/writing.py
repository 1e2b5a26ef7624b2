"""Writes files whole, and never over one that isn't Untold's own."""

import hashlib
import os
from pathlib import Path
from uuid import uuid4

from slugify import slugify

from untold.schema.errors import InputError


def replace_file(path: Path, data: bytes) -> None:
    """A crash leaves the old file or the new, and never a part."""
    target = path.resolve()
    partial = target.with_name(f".{uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        raise InputError(f"Can't write {path}: {error.strerror}.") from error
    finally:
        partial.unlink(missing_ok=True)


class Files:
    """Keeps a receipt for each file that it writes, to tell later whether someone has changed it."""

    def __init__(self, home: Path) -> None:
        self._home = home

    def check(self, path: Path, force: bool = False) -> None:
        if path.is_dir():
            raise InputError(f"Can't write {path}: it is a folder.")
        if not path.parent.is_dir():
            raise InputError(f"Can't write {path}: its folder does not exist.")
        if force or not path.is_file():
            return
        receipt = self._receipt(path)
        if not receipt.exists():
            cause = "exists, and Untold didn't write it"
        elif receipt.read_bytes() != hashlib.sha256(path.read_bytes()).digest():
            cause = "has been changed since Untold wrote it"
        else:
            return
        raise InputError(f"{path} {cause}. Choose another name, or overwrite it.", "overwrite", path=path)

    def write(self, path: Path, data: bytes, force: bool = False) -> Path:
        self.check(path, force)
        replace_file(path, data)
        self._receipt(path).parent.mkdir(parents=True, exist_ok=True)
        self._receipt(path).write_bytes(hashlib.sha256(data).digest())
        return path

    def keep(self, name: str, text: str) -> Path:
        """Save a draft that isn't canon."""
        path = self._home / "drafts" / f"{slugify(name, max_length=80)}-{uuid4().hex[:6]}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.write_text(text + "\n", encoding="utf-8")
        return path

    def _receipt(self, path: Path) -> Path:
        return self._home / "written" / hashlib.sha256(bytes(path.resolve())).hexdigest()
