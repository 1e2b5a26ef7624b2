"""Lists a folder that a person named."""

from pathlib import Path

from untold.schema.errors import InputError

MOST_FILES = 50_000


def files_in(root: Path) -> list[Path]:
    """At any depth, without hidden ones, and without following links to folders."""
    found: list[Path] = []
    folders = [root]
    while folders:
        for path in folders.pop().iterdir():
            if path.name.startswith(".") or path.name == "__MACOSX":
                continue
            if not path.is_dir():
                found.append(path)
            elif not path.is_symlink():
                folders.append(path)
        if len(found) + len(folders) > MOST_FILES:
            raise InputError(f"{root} holds more than the limit of {MOST_FILES:,} files. Name a folder inside it.")
    return sorted(path for path in found if path.is_file())
