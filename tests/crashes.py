"""Kills a writer, or its server, at random moments. The test runs a few rounds of this, and the benchmark a hundred."""

import random
import re
import subprocess
import sys
import time

import psutil

from scripted import served
from untold.engine.api import Untold, load_settings

PROGRAM = [sys.executable, "-c", "from untold.cli.main import main; main()"]


def whole(world):
    """Check that no scene is partial or doubled, and return the story's scenes."""
    text = world.show().text
    scenes = [scene for scene in text if scene.role != "closing"]
    assert [scene.number for scene in scenes] == list(range(1, len(scenes) + 1))
    history = world._stored.read(lambda view: view.history())
    assert [change.tick for change in history.changes] == list(range(1, len(history.changes) + 1))
    assert [change.scene for change in history.changes if change.kind == "scene"] == [each.id for each in text]
    current = [version.record for version in history.versions if version.until is None]
    assert len({record.key for record in current}) == len(current)
    assert max(version.since for version in history.versions) == len(history.changes)
    disclosed = {record.scene for record in current if record.record == "disclosure"} - {None}
    quiet = ("conceal", "setback", "reckon")
    assert {each.id for each in scenes if each.happened and each.move not in quiet} <= disclosed
    assert disclosed <= {each.id for each in text}
    noticed = {(record.scene, record.character): record.noticed for record in current if record.record == "account"}
    pairs = sum(id in noticed[scene, other] for (scene, id), others in noticed.items() for other in others) // 2
    assert sum(record.scenes for record in current if record.record == "meeting") == pairs
    return scenes


def kill_repeatedly(env, name, victims, seed):
    """Returns how many scenes were acknowledged. Each of `victims` is "command" or "server"."""
    chance, acknowledged = random.Random(seed), {}
    with served(home=env["UNTOLD_HOME"]) as (url, _):
        for victim in victims:
            arguments = ["continue", "--world", name, "--model", "m"]
            options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
            with subprocess.Popen([*PROGRAM, *arguments], env=env | {"OPENAI_BASE_URL": url}, **options) as writer:
                printed = writer.stdout.readline()
                time.sleep(chance.uniform(0, 0.4))
                if victim == "server":
                    psutil.Process(Untold(load_settings(env)).services.status().pid).kill()
                    time.sleep(0.3)
                writer.kill()
                printed += writer.stdout.read()
                assert "Traceback" not in (progress := writer.stderr.read()), progress
                assert printed, progress
            acknowledged |= {int(number): text for number, text in re.findall(r"## Scene (\d+)\n\n(.*)\n", printed)}
            with Untold(load_settings(env)) as untold:
                scenes = whole(untold.world(name))
            assert all(scenes[number - 1].text.startswith(text) for number, text in acknowledged.items())
    return len(acknowledged)
