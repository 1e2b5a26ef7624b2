"""Who is building or deleting a hidden world, and whether they are still at it."""

import socket
import time
from uuid import uuid4

import psutil

LONGEST_BUILD = 24 * 3600  # Seconds. One on another machine is taken for dead after this.


def new_builder() -> str:
    return f"{uuid4().hex} {time.time():.0f} {psutil.Process().pid} {socket.gethostname()}"


def is_dead(builder: str) -> bool:
    """One from before 0.4.0 has only its first part."""
    if " " not in builder:
        return True
    _, began, pid, host = builder.split(" ", 3)
    if time.time() - float(began) > LONGEST_BUILD:
        return True
    try:
        return host == socket.gethostname() and psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return isinstance(error, psutil.NoSuchProcess)
