"""Scores `check` on stories with planted faults, with the model that the settings name. planted.py has their form.

python benchmarks/continuity.py found FOLDER              what it finds, beside the same model asked once
python benchmarks/continuity.py distance FOLDER PROSE...  whether the evidence reaches the judge across 100,000 words
python benchmarks/continuity.py cost PROSE...             the tokens and memory for a novel, and after edits to it
"""

import sys
import time
import tracemalloc
from collections.abc import Iterator, Sequence
from pathlib import Path
from uuid import uuid4

from planted import Fault, Story, chapters, stories
from scratch import scratch_engine

from untold.engine.api import Models, Untold, typed_manuscript
from untold.engine.api.models import ModelPool
from untold.engine.continuity.judge import SlipInputs
from untold.engine.evaluation.judging import ConflictsInputs, ProposedConflicts
from untold.engine.llm.model import Reply, Request
from untold.engine.world.text.sentences import sentences
from untold.engine.world.text.words import tokens

CHAPTERS = 40


def by_check(untold: Untold, text: str, models: Models | None = None) -> list[str]:
    """For each finding, its sentence and what it goes against."""
    checked = untold.check(typed_manuscript(text), alone=True, models=models)
    print(f"  {checked.judged} of {checked.parts} parts judged, in {checked.usage.calls} calls and", end=" ")
    print(f"{checked.usage.prompt_tokens / tokens(text):.1f} times its tokens; {len(checked.remarks)} remarks")
    return [f"{finding.quote} | {finding.evidence}" for finding in checked.findings]


def by_one_prompt(untold: Untold, text: str, models: Models | None = None) -> list[str]:
    lines, asker = sentences(text), ModelPool(untold.services, models).writer
    reply = asker.proposal(ConflictsInputs(sentences=tuple(lines)), ProposedConflicts, 1500, 0.0, 0)
    return [f"{lines[pair.later - 1].text} | {lines[pair.earlier - 1].text}" for pair in reply.conflicts]


def score(name: str, faults: Sequence[Fault], findings: list[str]) -> None:
    missed = [fault.replace for fault in faults if not any(map(fault.is_in, findings))]
    others = [finding for finding in findings if not any(fault.is_in(finding) for fault in faults)]
    print(
        f"{name}: {len(faults) - len(missed)} of {len(faults)}, and {len(others)} others", *missed, *others, sep="\n  "
    )


def found(untold: Untold, folder: str) -> None:
    for story in stories(Path(folder)):
        for way in (by_check, by_one_prompt):
            score(f"{story.name}, faulty, {way.__name__}", story.faults, way(untold, story.faulty))
            score(f"{story.name}, sound, {way.__name__}", (), way(untold, story.sound))


class Watcher:
    """The real model indexes the book and sits the exam. The judging requests are only looked at."""

    def __init__(self, untold: Untold, faults: Sequence[Fault]) -> None:
        self._model = untold.services.model(untold.settings.untold_model)
        self.name, self.at_once = "watcher", self._model.at_once
        self._faults = faults
        self.reached: set[Fault] = set()

    def complete(self, request: Request) -> Reply:
        if request.template == "jottings" or "Nell Garside" in request.user:
            return self._model.complete(request)
        if isinstance(request.inputs, SlipInputs):
            excerpts = request.inputs.excerpts
            shown = " ".join(line.text for excerpt in excerpts for line in excerpt.lines)
            self.reached.update(fault for fault in self._faults if fault.is_in(shown) and fault.is_shown_by(shown))
        rulings = ", ".join(f'{{"item": {item}, "verdict": "no"}}' for item in range(1, 11))
        return Reply(f'{{"faults": [], "rulings": [{rulings}]}}', request.size, 0)


def parted(story: Story) -> Iterator[tuple[str, str, list[Fault]]]:
    """The faulty story cut in two, in as few ways as will part each fault from what it goes against."""
    text = story.faulty
    ends = {fault: sorted((text.index(fault.replace), text.index(fault.against))) for fault in story.faults}
    while ends:
        cut = text.rindex("\n\n", 0, min(later for _, later in ends.values()))
        across = [fault for fault, (earlier, later) in ends.items() if earlier < cut < later]
        assert across, "A fault is in the same paragraph as what it goes against."
        ends = {fault: places for fault, places in ends.items() if fault not in across}
        yield text[:cut], text[cut:], across


def as_book(texts: Sequence[str], name: str = "Chapter") -> str:
    return "".join(f"\n\n## {name} {number}\n\n{text}" for number, text in enumerate(texts, 1))


def distance(untold: Untold, folder: str, *prose: str) -> None:
    """With the other prose all between the two, and then with a quarter of it moved to before the story."""
    other = chapters(list(map(Path, prose)), CHAPTERS)
    for before in (0, CHAPTERS // 4):
        reached = total = 0
        for story in stories(Path(folder)):
            for start, end, faults in parted(story.with_common_names()):
                book = [
                    as_book(other[:before], "Prelude"),
                    start,
                    as_book(other[before:], "Interlude"),
                    "## Resumed",
                    end,
                ]
                watcher, path = Watcher(untold, faults), untold.settings.untold_home / "empty.yaml"
                path.write_text("objects: [A pen]", encoding="utf-8")  # A world of its own keeps it from being an edit.
                world = untold.import_files([path], uuid4().hex)[0].world
                checked = untold.check(typed_manuscript("\n\n".join(book)), world, models=Models(watcher))
                assert checked.judged == checked.parts, checked.stopped
                reached, total = reached + len(watcher.reached), total + len(faults)
                for fault in set(faults) - watcher.reached:
                    print(f"  Missed in {story.name}: {fault.replace} | {fault.against}", flush=True)
        print(f"{before} chapters before the story, and {CHAPTERS - before} between: {reached} of {total}", flush=True)


def cost(untold: Untold, *prose: str) -> None:
    """An edit puts a new chapter in an old one's place."""

    def paid(name: str, texts: Sequence[str]) -> int:
        text = as_book(texts)
        manuscript, start = typed_manuscript(text), time.perf_counter()
        tracemalloc.start()
        checked = untold.check(manuscript, alone=True)
        peak, usage = tracemalloc.get_traced_memory()[1] / 2**20, checked.usage
        tracemalloc.stop()
        print(
            f"{name}: {len(text.split()):,} words, {usage.calls} calls, {usage.prompt_tokens:,} prompt tokens",
            f"({usage.prompt_tokens / tokens(text):.2f} times its own), where {checked.expected} were expected;",
            f"{len(checked.findings)} findings; {peak:.1f} MB beside the text; {time.perf_counter() - start:.0f} s",
            flush=True,
        )
        return usage.prompt_tokens

    *book, first, second, third = chapters(list(map(Path, prose)), CHAPTERS + 3)
    whole = paid("The novel", book)
    for number, new in ((1, first), (CHAPTERS // 2, second), (CHAPTERS, third)):
        book[number - 1] = new
        print(f"  {paid(f'After an edit to chapter {number}', book) / whole:.1%} of the first check")


if __name__ == "__main__":
    with scratch_engine() as engine:
        {"found": found, "distance": distance, "cost": cost}[sys.argv[1]](engine, *sys.argv[2:])
