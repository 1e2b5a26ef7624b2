"""Downloads the pinned Neo4j server and Browser. They are GPL-3, so they are never bundled."""

import hashlib
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from filelock import FileLock

from untold.schema.errors import HostingError
from untold.schema.progress import Downloading, Listener

VERSION = "5.26.30"
TRIES = 3


@dataclass(frozen=True)
class Jar:
    coordinates: str
    size: int
    sha256: str

    @property
    def filename(self) -> str:
        return f"{self.coordinates.strip(':').replace(':', '-')}.jar"


def pinned() -> list[Jar]:
    _heading, *lines = files(__package__).joinpath("neo4j.lock").read_text(encoding="utf-8").splitlines()
    return [Jar(coordinates, int(size), sha256) for coordinates, size, sha256 in map(str.split, lines)]


def library(cache: Path) -> Path:
    return cache / f"neo4j-{VERSION}"


def _intact(jar: Jar, path: Path) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == jar.sha256


def missing(folder: Path, jars: list[Jar]) -> list[Jar]:
    return [jar for jar in jars if not _intact(jar, folder / jar.filename)]


def fetch(jar: Jar, scratch: Path) -> Path:
    from jgo.maven import MavenContext

    group, artifact, version, classifier = jar.coordinates.split(":")
    component = MavenContext(repo_cache=scratch, timeout=60).project(group, artifact).at_version(version)
    return Path(component.artifact(classifier=classifier).resolve())


def install(folder: Path, jars: list[Jar], listen: Listener) -> None:
    """Fetch whatever is missing or damaged. A jar gets its place only after its checksum has matched."""
    folder.mkdir(parents=True, exist_ok=True)
    scratch = folder / "partial"

    def place(jar: Jar) -> int:
        for attempt in range(TRIES):
            try:
                path = fetch(jar, scratch / str(attempt))
            except (OSError, RuntimeError) as error:
                cause = str(error)
                continue
            if _intact(jar, path):
                path.replace(folder / jar.filename)
                return jar.size
            cause = "its checksum doesn't match"
        raise HostingError(f"Couldn't download {jar.filename}: {cause}. Check your connection and run this again.")

    with FileLock(folder / "download.lock"):
        shutil.rmtree(scratch, ignore_errors=True)
        wanted = missing(folder, jars)
        done, total = 0, sum(jar.size for jar in wanted)
        with ThreadPoolExecutor(8) as pool:
            for size in pool.map(place, wanted):
                done += size
                listen(Downloading(f"Neo4j {VERSION}", done, total))
        shutil.rmtree(scratch, ignore_errors=True)
