"""Writes scenes on a disk that fills at a random moment, frees it, and checks the story with the next command.

python benchmarks/full_disk.py FOLDER [ROUNDS]

FOLDER must be an empty disk of its own, of about 200 MB, since it is filled to the last byte. On Linux:
    sudo mount -t tmpfs -o size=200m tmpfs FOLDER
"""

import os
import random
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
from scratch import ROOT

from untold.engine.api import Models, Untold, load_settings
from untold.schema.options import StoryOptions

LARGEST = 2**30


def fill(path: Path, spare: int) -> None:
    """All but so many bytes, so that the write which fails is cut at a different place each time."""
    with path.open("wb", buffering=0) as filler:
        with suppress(OSError):
            while filler.write(bytes(2**20)):
                pass
        filler.truncate(max(filler.tell() - spare, 0))


def write_until_full(env: dict[str, str], filler: Path, chance: random.Random) -> dict[int, str]:
    """The scenes that were acknowledged, by their numbers. It is the disk that stops the command."""
    from crashes import PROGRAM

    command = [*PROGRAM, "continue", "--model", "m"]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as writer:
        assert writer.stdout
        first = writer.stdout.readline()
        time.sleep(chance.uniform(0, 0.5))
        fill(filler, chance.randrange(60_000))
        printed = first + writer.stdout.read()
        errors = writer.communicate()[1]
    assert writer.returncode == 1 and "Traceback" not in errors and "hit a bug" not in errors, errors
    print("   ", next(line for line in reversed(errors.splitlines()) if line.startswith(("Stopped", "Error")))[:110])
    return {int(number): text for number, text in re.findall(r"## Scene (\d+)\n\n(.*)\n", printed)}


def main(folder: str, rounds: str = "20") -> None:
    from crashes import PROGRAM, whole

    from scripted import Puppet, served

    disk, chance, acknowledged = Path(folder), random.Random(1), dict[int, str]()
    if shutil.disk_usage(disk).total > LARGEST or any(disk.iterdir()):
        raise SystemExit(f"{disk} must be a small, empty disk of its own.")
    env = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
    env["UNTOLD_HOME"] = str(disk / "home")
    with Untold(load_settings(env)) as untold, served(home=env["UNTOLD_HOME"]) as (url, _):
        try:
            untold.import_files([ROOT / "examples" / "lighthouse.yaml"])
            untold.write(StoryOptions(scenes=10_000, seed=1, no_plan=True), models=Models(Puppet(), max_tokens=1))
            for number in range(1, int(rounds) + 1):
                untold.close()
                acknowledged |= write_until_full(env | {"OPENAI_BASE_URL": url}, disk / "filler", chance)
                if (killed := number % 2 == 0) and (pid := untold.services.status().pid):
                    psutil.Process(pid).kill()
                (disk / "filler").unlink()
                shown = subprocess.run([*PROGRAM, "show"], env=env, capture_output=True, text=True, check=False)
                assert shown.returncode == 0 and all(text in shown.stdout for text in acknowledged.values()), (
                    shown.stderr
                )
                scenes, repaired = whole(untold.world()), "cleared away" in shown.stderr
                print(f"{number}: {len(scenes)} scenes; server killed: {killed}; log repaired: {repaired}", flush=True)
        finally:
            untold.services.stop()
    print(f"All {len(acknowledged)} acknowledged scenes are kept, and none is partial or doubled.")


if __name__ == "__main__":
    main(*sys.argv[1:])
