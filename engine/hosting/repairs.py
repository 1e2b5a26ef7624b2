"""What Untold's own Neo4j needs after a full disk: room to start, and leave to drop a write that was torn."""

import shutil
from datetime import datetime
from pathlib import Path

from untold.schema.errors import HostingError

LEAST_FREE = 16 * 2**20
# With this off, Neo4j cuts its log where it can no longer read it. A torn write was never acknowledged.
STRICTNESS = "internal.dbms.tx_log.fail_on_corrupted_log_files"


def check_room(home: Path, needed: int = 0) -> None:
    """On a full disk Neo4j neither starts nor says why."""
    free = shutil.disk_usage(home).free
    if free < needed + LEAST_FREE:
        raise HostingError(
            f"The disk that holds {home} is full. Free {(needed + LEAST_FREE - free) // 2**20 + 1:,} MB or more, "
            "and try again. Every change that was acknowledged is kept."
        )


def is_torn(home: Path) -> bool:
    """Whether its last start failed on a transaction log that it couldn't read."""
    log = _debug_log(home)
    return log.exists() and STRICTNESS.encode() in log.read_bytes().partition(b"Error reading transaction logs")[2]


def begin_log(home: Path) -> None:
    """So that it tells of the coming start alone."""
    if (log := _debug_log(home)).exists():
        log.replace(log.with_name("debug-before.log"))


def keep_copy(home: Path) -> Path:
    """Of the whole store. It is named for its last write, so a repair that is tried again makes no second one."""
    files = [path for path in (home / "data").rglob("*") if path.is_file()]
    written = max(path.stat().st_mtime for path in files if "transactions" in path.relative_to(home).parts)
    copy, partial = home / f"before-repair-{datetime.fromtimestamp(written):%Y%m%d-%H%M%S}", home / "copying"
    if not copy.exists():
        shutil.rmtree(partial, ignore_errors=True)
        check_room(home, sum(path.stat().st_size for path in files))
        shutil.copytree(home / "data", partial)
        partial.rename(copy)
    return copy


def _debug_log(home: Path) -> Path:
    return home / "logs" / "debug.log"
