"""Installs a program from conda-forge into the cache, apart from the user's own."""

import asyncio
import os
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from untold.schema.errors import HostingError
from untold.schema.progress import Downloading, Listener

if TYPE_CHECKING:
    from rattler import VirtualPackage


def program(title: str, name: str, specs: list[str], prefix: Path, listen: Listener) -> str:
    """The path of the program `name`, which these packages provide."""
    if not (prefix / "installed").exists():
        try:
            asyncio.run(_install(title, specs, prefix, listen))
        except Exception as error:  # Rattler's errors have no common base.
            raise HostingError(f"Couldn't install {title} from conda-forge: {error}. Check your connection.") from error
        (prefix / "installed").touch()
    folders = os.pathsep.join(str(prefix / folder) for folder in ("bin", "Library/bin", "."))
    if found := shutil.which(name, path=folders):
        return found
    raise HostingError(f"The {title} in {prefix} is damaged. Delete that folder and run this again.")


def cuda_version() -> int:
    """The major version that the machine's NVIDIA driver supports, or 0 with none."""
    found = (package.into_generic() for package in _machine())
    return next((int(str(cuda.version).partition(".")[0]) for cuda in found if cuda.name.normalized == "__cuda"), 0)


def _machine() -> "list[VirtualPackage]":
    from rattler import VirtualPackage, VirtualPackageOverrides

    return VirtualPackage.detect(VirtualPackageOverrides.from_env())


async def _install(title: str, specs: list[str], prefix: Path, listen: Listener) -> None:
    from rattler import install, solve

    packages = await solve(["conda-forge"], specs, virtual_packages=_machine())
    size = sum(package.size or 0 for package in packages)
    listen(Downloading(title, 0, size))
    await install(packages, target_prefix=prefix, show_progress=False)
    listen(Downloading(title, size, size))
