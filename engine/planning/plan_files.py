"""A plan as YAML for a writer to edit, and as a Mermaid diagram."""

import textwrap
from itertools import zip_longest
from pathlib import Path
from typing import Any

from untold.engine.files.worldfiles import placed
from untold.engine.planning.check import faults, situations_of
from untold.engine.planning.following import plan_change
from untold.engine.planning.spoilers import Preview
from untold.engine.planning.structure import EDGES, BeatError, sound
from untold.engine.store.view import View
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.time.dates import FIRST_DAY, span_of
from untold.engine.world.to_file import as_yaml
from untold.schema.changes import Pending
from untold.schema.errors import InputError
from untold.schema.plots import BeatEntry, PartEntry, PlanFile, PlanReport, Plot
from untold.schema.records import BONDS, Beat, Entity
from untold.schema.settings import Rules
from untold.schema.worldfile import PlacedError, at

_KNOWLEDGE = ("opens", "discloses", "learns", "relies")
_AS_WRITTEN = {
    *(
        "stage",
        "feels",
        "elements",
        "when",
        "date",
        "outcome",
        "words",
        "in_summary",
        "plants",
        "deadlines",
        "pays_off",
    ),
    *EDGES,
}
_WHOLE = {"treatment", "outline", "theme", "elements"}
_ARROWS = {"causes": "-->", "foreshadows": "-. foreshadows .->", "builds_suspense": "== suspense ==>"}


def report(view: View, name: str, rules: Rules) -> PlanReport:
    story = view.story(name)
    plot = view.plot(story.id, required=True)
    snapshot = view.snapshot(situations_of(plot), None)
    people = dict.fromkeys(id for beat in plot.beats for id in beat.characters)
    parts = [_part(snapshot.entities[id], snapshot) for id in people]
    beats = [
        BeatEntry(
            **beat.model_dump(include={*_AS_WRITTEN, *_KNOWLEDGE}),
            chapter=beat.title,
            viewpoint=snapshot.name(beat.viewpoint) if beat.viewpoint else None,
            id=beat.name,
            what=beat.description,
            characters=tuple(map(snapshot.name, beat.characters)),
            at=snapshot.name(beat.location) if beat.location else None,
        )
        for beat in plot.beats
    ]
    file = PlanFile(**plot.model_dump(include={"story", *_WHOLE}), characters=tuple(parts), beats=tuple(beats))
    issues = (
        *faults(plot, snapshot, rules, story.leave_open),
        *Preview.of(view, story, plot, snapshot, rules).issues(plot),
    )
    return PlanReport(
        world=view.world_name,
        plan=file,
        written=plot.written,
        first=plot.beats[0].number if plot.beats else plot.written + 1,
        rounds=plot.rounds,
        faults=issues,
    )


def _part(person: Entity, snapshot: Snapshot) -> PartEntry:
    bonds = {bond: tuple(map(snapshot.name, getattr(person, bond))) for bond in BONDS.values()}
    return PartEntry.model_validate(person.model_dump(include={"name", "conflict", "need", "goal", "secret"}) | bonds)


def exported(plan: PlanFile, suffix: str) -> bytes:
    if suffix.lower() not in (".yaml", ".yml", ".mmd"):
        raise InputError(f'Can\'t export a plan to "{suffix}". It can go to .yaml, or to .mmd for a Mermaid diagram.')
    return (mermaid(plan) if suffix.lower() == ".mmd" else as_yaml(plan)).encode()


def mermaid(plan: PlanFile) -> str:
    """Nodes have ids of our own, and every sign in a label is an entity, so no text is read as Mermaid."""
    ids = {beat.id: f"n{index}" for index, beat in enumerate(plan.beats)}
    lines = ["flowchart TD"]
    for beat in plan.beats:
        rows = [f"{beat.id}, {beat.stage}", *textwrap.wrap(beat.what, 44)]
        label = "<br>".join(map(_escaped, rows))
        left, right = ("{{", "}}") if beat.stage == "climax" else ("[", "]")
        lines.append(f'  {ids[beat.id]}{left}"{label}"{right}')
    lines += [
        f"  {ids[beat.id]} {arrow} {ids[other]}"
        for beat in plan.beats
        for edge, arrow in _ARROWS.items()
        for other in getattr(beat, edge)
    ]
    return "\n".join(lines) + "\n"


def _escaped(text: str) -> str:
    return "".join(char if char.isalnum() or char in " ,." else f"#{ord(char)};" for char in text)


def imported(view: View, file: PlanFile, text: str, path: Path, name: str, label: str) -> Pending:
    """A plan that breaks its shape is refused. One with knowledge faults is taken, for the check to show them."""
    if not name and file.story:
        name = file.story
    story, snapshot = view.story(name), view.whole()
    old = view.plot(story.id).model_copy(update={"written": view.written(story.id)})
    done = [beat for beat in old.beats if beat.number <= old.written]
    if not file.beats and not file.treatment:
        raise InputError(f"{path.name} has no beats and no treatment.")
    if done and not old.ahead and done[0].name not in (entry.id for entry in file.beats[:1]):  # It follows the old one.
        old, done = Plot(story=story.id, written=old.written), []
    with placed(path, text):
        beats = []
        for index, entry in enumerate(file.beats):
            with at("beats", index):
                beats.append(_beat(entry, story.id, snapshot, old))
        unnamed = {"treatment", "outline"} - file.model_fields_set  # A file that leaves these out doesn't remove them.
        whole = file.model_dump(include=_WHOLE - unnamed) | {"aligned": view.tick + 1}
        plot = old.model_copy(update=whole).with_beats(beats)
        _check(plot, done)
        for index, part in enumerate(file.characters):
            with at("characters", index):
                _cast(part, snapshot)
    return plan_change(view, snapshot, story, plot, f"Imported {path.name}", label)


def _check(plot: Plot, done: list[Beat]) -> None:
    try:
        for was, new in zip_longest(done, plot.beats[: len(done)]):
            if not new or (was.name, was.description) != (new.name, new.description):
                raise BeatError(was, "has been written, so it must stay as and where it is")
        sound(plot)
    except BeatError as error:
        indexes = {beat.name: index for index, beat in enumerate(plot.beats)}
        place = ("beats", indexes[error.beat]) if error.beat in indexes else ("beats",)
        raise PlacedError(place, str(error)) from error
    except InputError as error:
        raise PlacedError(("beats",), str(error)) from error


def _beat(entry: BeatEntry, story: str, snapshot: Snapshot, old: Plot) -> Beat:
    """It is the author's own once they have worded it."""
    was = next((beat for beat in old.beats if beat.name == entry.id), None)
    kept = was.model_dump(include={"ancestors", "twist", "dictated", "omniscient", "part"}) if was else {}
    authored = not was or was.authored or (was.description, was.outcome) != (entry.what, entry.outcome)
    try:
        viewpoint = snapshot.entity(entry.viewpoint, "character").id if entry.viewpoint else None
        characters = snapshot.people([*filter(None, [entry.viewpoint]), *entry.characters])
        if entry.date:
            span_of(entry.date, FIRST_DAY, insist=True)
        for id in characters:
            if snapshot.entities[id].player:
                raise InputError(f"{snapshot.name(id)} is a player, whom a plan can't steer.")
        knowledge: dict[str, Any] = {
            field: tuple(snapshot.situation(name).id for name in getattr(entry, field)) for field in _KNOWLEDGE
        }
        return Beat(
            **entry.model_dump(include=_AS_WRITTEN),
            **knowledge,
            **kept,
            id=f"{story}/{entry.id}",
            story=story,
            name=entry.id,
            number=0,
            description=entry.what,
            title=entry.chapter,
            authored=authored,
            characters=characters,
            viewpoint=viewpoint,
            location=snapshot.entity(entry.at, "location").id if entry.at else None,
        )
    except InputError as error:
        raise InputError(f'In the beat "{entry.id}": {error}') from error


def _cast(part: PartEntry, snapshot: Snapshot) -> None:
    update = part.model_dump(include={"conflict", "need"})
    if part.goal:
        update["goal"] = part.goal
    update |= {bond: snapshot.people(getattr(part, bond)) for bond in BONDS.values()}
    update["secret"] = snapshot.situation(part.secret).id if part.secret else None
    snapshot.put(snapshot.entity(part.name, "character").model_copy(update=update))
