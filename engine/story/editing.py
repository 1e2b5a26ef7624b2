"""Reads a scene again after its author has edited it, and finds the later scenes that this breaks."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from untold.engine.context import Context
from untold.engine.reading.path import Admitted, commit_text
from untold.engine.store.history.timeline import Timeline
from untold.engine.store.stored import StoredWorld
from untold.engine.store.view import View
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


def scene_of(view: View, story: str, number: int | str) -> Scene:
    id = Timeline(view).scene(story, number)
    return next(scene for scene in view.scenes(view.story(story).id) if scene.id == id)


def edit(store: StoredWorld, story: str, number: int | str, text: str, context_for: Callable[[], Context]) -> Revision:
    text = "\n".join(line if line == "  " else line.rstrip() for line in text.splitlines()).strip()
    if not text or len(text) > MOST_CHARACTERS:
        raise InputError(f"A scene needs from 1 to {MOST_CHARACTERS:,} characters. Nothing was changed.")

    def gather(view: View) -> tuple[Story, Scene, Snapshot, Snapshot]:
        scene = scene_of(view, story, number)
        return view.story(story), scene, view.whole(Timeline(view).written(scene.id).tick - 1), view.whole()

    told, old, before, now = store.read(gather)
    if text == old.text:
        return Revision(scene=old, changed=False)
    context = context_for()
    earlier = [each for each in now.records.values() if isinstance(each, Disclosure) and each.scene == old.id]
    planned = tuple(
        _step(each) for each in sorted(earlier, key=lambda each: each.order) if each.situation in before.situations
    )
    likely = sorted(before.situations.values(), key=lambda each: -coverage(each.statement, text))[:8]
    ids = dict.fromkeys((*(step.situation for step in planned), old.focus, *(each.id for each in likely), *old.shown))
    named = before.names.people_in(text)
    passage = Passage(
        text=text,
        present=tuple(id for id in old.present if id == old.viewpoint or id in named),
        viewpoint=old.viewpoint,
        planned=planned,
        situations=tuple(id for id in ids if id in before.situations)[:20],
        form=told.form,
        authored=True,
        invent=told.invent,
    )
    verdict = _steadied(context.read(passage, before, told.seed), planned, text, old.text, before, now)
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
        return tuple(dict.fromkeys(_breaks(now, was, after, view, before.tick + 1)))

    broken = store.read(breaks)
    admitted = Admitted(verdict, now.tick, "edit", f'Edited {old.heading} of "{told.title}"', context.label, scene)
    outcome = commit_text(store, admitted, context.rules, effects=effects)
    return Revision(scene=scene, changed=True, learned=outcome.learned, breaks=broken)


def _step(disclosure: Disclosure) -> Disclosing:
    seen: dict[str, Any] = {"unseen": disclosure.unseen, "quote": disclosure.quote}
    if disclosure.how == "told":
        speech = {**seen, "speaker": disclosure.speaker, "to": disclosure.perceivers, "proof": disclosure.proof}
        return (
            Deny(deny=disclosure.situation, **speech)
            if disclosure.denial
            else Tell(tell=disclosure.situation, **speech)
        )
    if disclosure.how == "witnessed":
        return Witness(witness=disclosure.situation, by=disclosure.perceivers, **seen)
    return Discover(discover=disclosure.situation, by=disclosure.perceivers, untrue=disclosure.denial, **seen)


def _steadied(
    verdict: Verdict, planned: tuple[Disclosing, ...], text: str, old: str, before: Snapshot, now: Snapshot
) -> Verdict:
    """A second reading mustn't undo or double what the edit left alone."""
    found = {step.situation for step in verdict.steps if isinstance(step, Disclosing)}
    kept = [step for step in planned if not verdict.judged and step.situation not in found and step.quote in text]
    # What the old text showed just as well was read the first time.
    stale = {
        each.id
        for each in verdict.new
        if isinstance(each, Situation)
        and (each.key in now.records or coverage(each.statement, old) >= coverage(each.statement, text))
    }
    return replace(
        verdict,
        steps=(
            *kept,
            *(step for step in verdict.steps if not (isinstance(step, Disclosing) and step.situation in stale)),
        ),
        new=tuple(each for each in verdict.new if each.subject.removeprefix("situation:") not in stale),
        aired=(
            *(each for each in verdict.aired if each[0] not in stale),
            *((each.situation, _first(each)) for each in kept),
        ),
    )


def _first(step: Disclosing) -> str:
    return (*step.unseen, *(step.to if isinstance(step, Tell | Deny) else step.by), "")[0]


def _as_last_read(view: View, tick: int, scene: str) -> Snapshot:
    """The world just after a scene, with any earlier edits to it laid on."""
    state, timeline = view.whole(tick), Timeline(view)
    for change in timeline.standing():
        if change.kind == "edit" and change.scene == scene and change.tick > tick:
            for version in view.versions(timeline.subjects([change], "touched"), changed=[change.tick]):
                if version.since == change.tick:
                    state.put(version.record)
                elif old := state.records.get(version.record.key):
                    state.drop(old)
    return state


def _patched(now: Snapshot, before: Snapshot, was: Snapshot, after: Snapshot, scene: Scene) -> Snapshot:
    """Today's world with the scene's old effects swapped for the new, wherever nothing later has changed them."""
    patched = now.copy()
    invented = {
        key for key, each in was.records.items() if key not in before.records and isinstance(each, Entity | Situation)
    }
    standing = {key for key in invented if _still_there(was.records[key], scene, now)}
    for key in {*was.records, *after.records}:
        old, new = was.records.get(key), after.records.get(key)
        about = old or new
        if old == new or now.records.get(key) != old or (about and about.subject in standing):
            continue
        if isinstance(old, Entity) and new:  # A reading that is silent on mood or goal doesn't take them back.
            new = new.model_copy(
                update={
                    field: getattr(old, field)
                    for field in ("mood", "goal")
                    if getattr(new, field) == getattr(before.records.get(key), field, None)
                }
            )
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
    later = [
        each for each in now.records.values() if not isinstance(each, Stance) and getattr(each, "scene", "") != scene.id
    ]
    return any(invented.key in references(each) or invented.id in getattr(each, "shown", ()) for each in later)


def _breaks(now: Snapshot, was: Snapshot, after: Snapshot, view: View, tick: int) -> Iterator[Break]:
    later = [each.scene for each in Timeline(view).standing() if each.kind == "scene" and each.tick > tick]
    disclosures = [each for each in now.records.values() if isinstance(each, Disclosure)]
    for scene in (each for id in later if isinstance(each := now.records.get(f"scene:{id}"), Scene)):
        name = f"{scene.story}:{'closing' if scene.role == 'closing' else scene.number}"
        for id in scene.present:
            if id in after.entities and was.entities[id].living and not after.entities[id].living:
                yield Break(scene=name, reason=f"{now.name(id)} is in it, and is now dead by then.")
        own = [each for each in disclosures if each.scene == scene.id and each.situation in after.situations]
        uses = [(each.speaker, each.situation, "passes on") for each in own if each.speaker and not each.lie]
        uses += [
            (scene.viewpoint, id, "has in mind")
            for id in scene.shown
            if scene.viewpoint and id in after.situations and id in was.situations
        ]
        for character, situation, how in uses:
            relearned = any(
                each.situation == situation
                and character in (*each.perceivers, *each.unseen)
                and tick < each.tick
                and each.scene in later[: later.index(scene.id) + 1]
                for each in disclosures
            )
            if was.stance(character, situation) and not after.stance(character, situation) and not relearned:
                statement = now.situations[situation].statement
                yield Break(scene=name, reason=f"{now.name(character)} {how} what they no longer learn: {statement}")
        for each in own:
            for character in (*each.perceivers, *each.unseen):
                if after.holds(character, each.situation) and not was.holds(character, each.situation):
                    statement = now.situations[each.situation].statement
                    yield Break(
                        scene=name, reason=f"{now.name(character)} learns what they now know already: {statement}"
                    )
