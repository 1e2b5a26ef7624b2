"""Reads a scene again after its author has edited it, and swaps its old effects for the new."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from untold.engine.context import Context
from untold.engine.reading.path import Admitted, commit_text
from untold.engine.store.history.timeline import Timeline, numbered, story_text
from untold.engine.store.stored import StoredWorld
from untold.engine.store.view import View
from untold.engine.story.breaks import find_breaks
from untold.engine.world.beliefs.scenes import after_text
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import coverage
from untold.schema.errors import ConflictError, InputError
from untold.schema.links import references
from untold.schema.readings import Passage, Verdict
from untold.schema.records import Disclosure, Entity, Record, Scene, Situation, Stance, Story
from untold.schema.results import Break, Revision
from untold.schema.steps import Deny, Disclosing, Discover, Tell, Witness

MOST_CHARACTERS = 30_000
LIKELY_SITUATIONS, MOST_SITUATIONS = 8, 20


def scene_of(view: View, story: str, number: int | str, at: str | int | None = None) -> Scene:
    return numbered(story_text(view, story, at), number)


def edit(store: StoredWorld, story: str, number: int | str, text: str, context_for: Callable[[], Context]) -> Revision:
    # In Fountain, a line of two spaces keeps a speech together.
    text = "\n".join(line if line == "  " else line.rstrip() for line in text.splitlines()).strip()
    if not text or len(text) > MOST_CHARACTERS:
        raise InputError(f"A scene needs from 1 to {MOST_CHARACTERS:,} characters. Nothing was changed.")

    def gather(view: View) -> tuple[Story, Scene, Snapshot, Snapshot]:
        scene = scene_of(view, story, number)
        scene_tick = Timeline(view).written(scene.id).tick
        return view.story(story), scene, view.whole(scene_tick - 1), view.whole()

    told, old, before, now = store.read(gather)
    if text == old.text:
        return Revision(scene=old, changed=False)
    context = context_for()
    planned = _recorded_steps(old, before, now)
    passage = _passage(text, old, told, planned, before)
    verdict = _steadied(context.read(passage, before, told.seed), planned, text, old.text, now)
    context.report(verdict.dropped)
    for fault in verdict.faults:
        context.say(f"Kept as you wrote it, though {fault.explanation}.")
    scene = old.model_copy(update={"text": text, "summary": "" if verdict.faults else verdict.summary})
    after = after_text(before, verdict, context.rules, scene)

    def effects(view: View) -> tuple[Snapshot, Snapshot]:
        today = view.whole()
        if today.records.get(old.key) != old:
            raise ConflictError("That scene was changed by someone else meanwhile.")
        return today, _patched(today, before, _as_last_read(view, before.tick + 1, old.id), after, scene)

    def breaks(view: View) -> tuple[Break, ...]:
        was = _as_last_read(view, before.tick + 1, old.id)
        return find_breaks(view, now, was, after, before.tick + 1)

    broken = store.read(breaks)
    admitted = Admitted(verdict, now.tick, "edit", f'Edited {old.heading} of "{told.title}"', context.label, scene)
    outcome = commit_text(store, admitted, context.rules, effects=effects)
    return Revision(scene=scene, changed=True, learned=outcome.learned, breaks=broken)


def _passage(text: str, old: Scene, story: Story, planned: tuple[Disclosing, ...], before: Snapshot) -> Passage:
    likely = sorted(before.situations.values(), key=lambda situation: -coverage(situation.statement, text))
    likely_ids = [situation.id for situation in likely[:LIKELY_SITUATIONS]]
    ids = dict.fromkeys((*(step.situation for step in planned), old.focus, *likely_ids, *old.shown))
    named = before.names.people_in(text)
    return Passage(
        text=text,
        present=tuple(id for id in old.present if id == old.viewpoint or id in named),
        viewpoint=old.viewpoint,
        planned=planned,
        situations=tuple(id for id in ids if id in before.situations)[:MOST_SITUATIONS],
        form=story.form,
        authored=True,
        invent=story.invent,
    )


def _recorded_steps(scene: Scene, before: Snapshot, now: Snapshot) -> tuple[Disclosing, ...]:
    """What the scene disclosed when it was last read, leaving out the situations that it brought in itself."""
    disclosures = [record for record in now.records.values() if isinstance(record, Disclosure)]
    return tuple(
        _step(disclosure)
        for disclosure in sorted(disclosures, key=lambda disclosure: disclosure.order)
        if disclosure.scene == scene.id and disclosure.situation in before.situations
    )


def _step(disclosure: Disclosure) -> Disclosing:
    common: dict[str, Any] = {"unseen": disclosure.unseen, "quote": disclosure.quote}
    if disclosure.how == "told":
        speech = {**common, "speaker": disclosure.speaker, "to": disclosure.perceivers, "proof": disclosure.proof}
        if disclosure.denial:
            return Deny(deny=disclosure.situation, **speech)
        return Tell(tell=disclosure.situation, **speech)
    if disclosure.how == "witnessed":
        return Witness(witness=disclosure.situation, by=disclosure.perceivers, **common)
    return Discover(discover=disclosure.situation, by=disclosure.perceivers, untrue=disclosure.denial, **common)


def _steadied(verdict: Verdict, planned: tuple[Disclosing, ...], text: str, old_text: str, now: Snapshot) -> Verdict:
    """A second reading mustn't undo or double what the edit left alone."""
    disclosed = {step.situation for step in verdict.steps if isinstance(step, Disclosing)}
    kept = [step for step in planned if not verdict.judged and step.situation not in disclosed and step.quote in text]

    def read_before(situation: Situation) -> bool:
        """If the old text showed it just as well, the first reading has dealt with it."""
        as_clear_before = coverage(situation.statement, old_text) >= coverage(situation.statement, text)
        return situation.key in now.records or as_clear_before

    stale = {record.id for record in verdict.new if isinstance(record, Situation) and read_before(record)}
    steps = [step for step in verdict.steps if not (isinstance(step, Disclosing) and step.situation in stale)]
    new = [record for record in verdict.new if record.subject.removeprefix("situation:") not in stale]
    aired = [(situation, character) for situation, character in verdict.aired if situation not in stale]
    for step in kept:
        learners = (*step.unseen, *(step.to if isinstance(step, Tell | Deny) else step.by))
        if learners:
            aired.append((step.situation, learners[0]))
    return replace(verdict, steps=(*kept, *steps), new=tuple(new), aired=tuple(aired))


def _as_last_read(view: View, tick: int, scene: str) -> Snapshot:
    """The world just after a scene, with any earlier edits to it laid on."""
    snapshot, timeline = view.whole(tick), Timeline(view)
    for change in timeline.standing():
        if change.kind == "edit" and change.scene == scene and change.tick > tick:
            for version in view.versions(timeline.subjects([change], "touched"), changed=[change.tick]):
                if version.since == change.tick:
                    snapshot.put(version.record)
                elif old := snapshot.records.get(version.record.key):
                    snapshot.drop(old)
    return snapshot


def _patched(now: Snapshot, before: Snapshot, was: Snapshot, after: Snapshot, scene: Scene) -> Snapshot:
    """Today's world with the scene's old effects swapped for the new, wherever nothing later has changed them."""
    patched = now.copy()
    invented = [
        record
        for key, record in was.records.items()
        if key not in before.records and isinstance(record, Entity | Situation)
    ]
    standing = {record.key for record in invented if _still_there(record, scene, now)}
    for key in {*was.records, *after.records}:
        old, new = was.records.get(key), after.records.get(key)
        record = old or new
        changed_since = now.records.get(key) != old
        if old == new or changed_since or (record and record.subject in standing):
            continue
        if isinstance(old, Entity) and new:  # A reading that is silent on mood or goal doesn't take them back.
            earlier = before.records.get(key)
            silent = [field for field in ("mood", "goal") if getattr(new, field) == getattr(earlier, field, None)]
            new = new.model_copy(update={field: getattr(old, field) for field in silent})
        if new:
            patched.put(new)
        elif old:
            patched.drop(old)
    patched.put(scene)
    return patched


def _still_there(invented: Record, scene: Scene, now: Snapshot) -> bool:
    """Something that the scene brought into the world stays while the text shows it, or anything later needs it."""
    if not isinstance(invented, Situation) or coverage(invented.statement, scene.text) >= 0.5 or invented.contradicts:
        return True
    others = [
        record
        for record in now.records.values()
        if not isinstance(record, Stance) and getattr(record, "scene", None) != scene.id
    ]
    return any(invented.key in references(record) or invented.id in getattr(record, "shown", ()) for record in others)
