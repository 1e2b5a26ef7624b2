"""The command line's start-up and memory, simulation, a big lorebook, a long manuscript, and the novel's atlas."""

import json
import shutil
import subprocess
import sys
import tracemalloc
from collections import deque
from functools import partial
from itertools import count
from pathlib import Path

import psutil
from scratch import ROOT, scratch_engine, timed
from worlds import SIZES, generated

from untold.engine.api import Models, Untold, typed_manuscript
from untold.schema.options import StoryOptions


def saved(untold: Untold, name: str, content: object) -> Path:
    path = untold.settings.untold_home / name
    path.write_text(json.dumps(content), encoding="utf-8")
    return path


def command_line(untold: Untold) -> None:
    from scripted import Puppet

    untold.import_files([ROOT / "examples" / "lighthouse.yaml"])
    for argument in ("--help", "gaps"):
        line = [Path(sys.executable).with_name("untold"), argument]
        timed(f"untold {argument}", partial(subprocess.run, line, capture_output=True, check=True), 7)
    untold.write(StoryOptions(scenes=120, seed=1, no_plan=True), models=Models(Puppet()))
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    memory = sum(process.memory_info().rss for process in processes)
    print(f"Untold and Neo4j after 120 scenes: {memory / 2**20:.0f} MB")


def simulation(untold: Untold) -> None:
    untold.import_files([saved(untold, "town.json", generated(50, 300, 1200))])
    seeds = count()
    timed("50 characters, 1,000 simulated steps", lambda: untold.world().simulate(1000, next(seeds)), 3)


def lorebook(untold: Untold) -> None:
    from scripted import filler

    entries = {uid: {"key": [f"Thing {uid}", f"thing{uid}"], "content": filler(uid, 12)} for uid in range(2000)}
    path = saved(untold, "lore.json", {"entries": entries})
    timed("A lorebook of 2,000 entries", lambda: untold.import_files([path]), 1)
    timed("The same again", lambda: untold.import_files([path]), 1)


def manuscript(untold: Untold) -> None:
    """Chapters of 2,500 words, each with a secret. The model keeps no requests, which would count as memory."""
    from scripted import Puppet, filler

    def book(chapters: int, name: str) -> str:
        def chapter(number: int) -> str:
            opening = f"{name} sat down. Secretly, {name} stole item{number} from room{number}."
            paragraphs = (filler(f"{name} {number} {index}", 5) for index in range(55))
            return "\n\n".join([f"# Chapter {number}", opening, *paragraphs])

        return "\n\n".join(map(chapter, range(chapters)))

    for text in (book(2, "Isolde Dace"), book(10, "Pell Harker"), book(40, "Corwin Dace"), book(80, "Maren Ostby")):
        model = Puppet()
        model.requests = deque(maxlen=0)
        typed = typed_manuscript(text)
        tracemalloc.start()
        usage = untold.check(typed, "lighthouse", at=6, models=Models(model)).usage
        peak = tracemalloc.get_traced_memory()[1] / 2**20
        print(f"Checking {len(text.split()):,} words: {usage.prompt_tokens:,} prompt tokens, {peak:.1f} MB at most")
        tracemalloc.stop()


def atlas(untold: Untold) -> None:
    from playwright.sync_api import sync_playwright

    from scripted import Puppet

    untold.import_files([saved(untold, "novel.json", generated(*SIZES["novel"]))])
    untold.write(StoryOptions(scenes=24, seed=1, no_plan=True), models=Models(Puppet()))
    path = untold.settings.untold_home / "atlas.html"
    timed("The novel's atlas, written", lambda: untold.world().atlas(path), 1)
    print(f"Its size: {path.stat().st_size / 1e6:.1f} MB")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def opened() -> None:
            with chromium.new_page() as page:
                page.goto(path.as_uri())
                page.locator(".grid tbody tr").first.wait_for()

        timed("Opened in Chromium", opened, 3)


if __name__ == "__main__":
    with scratch_engine() as engine:
        for part in (command_line, simulation, lorebook, manuscript, atlas):
            part(engine)
