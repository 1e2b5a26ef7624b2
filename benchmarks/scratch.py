"""A home of its own for each benchmark, so that none touches a user's worlds or servers."""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from untold.engine.api import Untold
from untold.schema.progress import Listener, ignore_progress

ROOT = Path(__file__).parent.parent
sys.path.append(str(ROOT / "tests"))  # For the scripted model.


@contextmanager
def scratch_engine(listen: Listener = ignore_progress) -> Iterator[Untold]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        for name in [name for name in os.environ if name.startswith("NEO4J_")]:
            del os.environ[name]
        os.environ["UNTOLD_HOME"] = home
        with Untold(listen=listen) as untold:
            try:
                yield untold
            finally:
                untold.services.stop()


def timed(name: str, work: Callable[[], object], runs: int = 21) -> None:
    """The median of so many runs, after half as many again to warm up."""
    times = []
    for _ in range(runs + runs // 2):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    print(f"{name}: {median(times[-runs:]) * 1000:,.0f} ms", flush=True)
