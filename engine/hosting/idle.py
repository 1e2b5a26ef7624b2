"""A small process beside each server, which stops it once nobody has used it for a long time."""

import sys
import time
from pathlib import Path

import psutil

from untold.engine.hosting.daemon import Daemon, Running, find


def _connected(state: Running) -> bool:
    """An open connection, such as Browser's or a long run's, counts as use."""
    process = find(state.pid, state.age)
    connections = process.net_connections("tcp") if process else []
    return any(link.status == psutil.CONN_ESTABLISHED and link.laddr.port in state.ports for link in connections)


def watch(daemon: Daemon, idle_seconds: float) -> None:
    state = daemon.running()
    while state:
        time.sleep(min(10, idle_seconds / 4))
        if daemon.running() != state:
            return
        with daemon.lock():
            if daemon.running() != state:
                return
            if _connected(state):
                daemon.ready()
            elif daemon.idle_seconds() > idle_seconds:
                daemon.stop()


if __name__ == "__main__":
    watch(Daemon("The server", Path(sys.argv[1])), float(sys.argv[2]))
