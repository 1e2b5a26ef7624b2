"""A loopback server that outlives the command that started it."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import psutil
from filelock import FileLock

from untold.schema.errors import HostingError

START_SECONDS = 180
STOP_SECONDS = 60


@dataclass(frozen=True)
class Running:
    pid: int
    age: float
    ports: list[int]


def age_of(process: psutil.Process) -> float:
    """When it started, which tells it from a later process with its pid. On Linux that is counted from boot,
    since the reported time of boot drifts.
    """
    return process.create_time() - (psutil.boot_time() if psutil.LINUX else 0)


def find(pid: int, age: float) -> psutil.Process | None:
    with suppress(psutil.Error, ValueError):
        process = psutil.Process(pid)
        if abs(age_of(process) - age) < 1 and process.status() != psutil.STATUS_ZOMBIE:
            return process
    return None


def end(process: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        family = [process, *process.children(recursive=True)]
        age = age_of(process)
        process.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        while find(process.pid, age) and time.monotonic() < deadline:
            time.sleep(0.05)
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def is_free(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except (OSError, OverflowError):
        return False
    return True


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        probe.settimeout(1)
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Daemon:
    """Keeps its pid file, lock and log in one folder. Hold `lock()` while starting or stopping it."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self.folder = folder
        self.log = folder / "console.log"
        self._state = folder / "running.json"

    def lock(self) -> FileLock:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self.folder / "start.lock")

    def running(self) -> Running | None:
        try:
            state = Running(**json.loads(self._state.read_bytes()))
        except (OSError, ValueError, TypeError):  # A missing or torn pid file names no server.
            return None
        return state if find(state.pid, state.age) else None

    def ready(self) -> Running | None:
        """The server, if it is up or comes up. Asking counts as use, and puts off the idle stop."""
        deadline = time.monotonic() + START_SECONDS
        while state := self.running():
            if all(map(_answers, state.ports)):
                os.utime(self._state)
                return state
            if time.monotonic() > deadline:
                self.stop()
                raise HostingError(f"{self.name} didn't answer within {START_SECONDS} s. Its log is {self.log}.")
            time.sleep(0.1)
        return None

    def start(self, command: list[str], env: Mapping[str, str], ports: list[int], idle_minutes: float) -> Running:
        self.log.write_bytes(b"")  # Windows can't delete it while the last watcher has it open.
        process = psutil.Process(self._detach(command, env))
        state = Running(process.pid, age_of(process), ports)
        self._state.write_text(json.dumps(asdict(state)), encoding="utf-8")
        watched = [str(self.folder), str(idle_minutes * 60)]
        self._detach([sys.executable, "-P", "-m", "untold.engine.hosting.idle", *watched], os.environ)
        if not self.ready():
            last = "\n".join(self.log.read_text(encoding="utf-8", errors="replace").splitlines()[-3:])
            raise HostingError(f"{self.name} stopped while starting. Its log, {self.log}, ends:\n{last}")
        return state

    def stop(self) -> bool:
        state = self.running()
        if state and (process := find(state.pid, state.age)):
            end(process)
        self._state.unlink(missing_ok=True)
        return state is not None

    def idle_seconds(self) -> float:
        return time.time() - self._state.stat().st_mtime

    def _detach(self, command: list[str], env: Mapping[str, str]) -> int:
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        with self.log.open("ab") as log:
            return subprocess.Popen(
                command,
                env=env,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                creationflags=flags,
            ).pid
