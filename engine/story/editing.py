"""Puts a new text in a scene's place, and swaps its old effects for those of the new reading."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from untold.engine.context import Context
from untold.engine.reading.path import Admitted, Outcome, commit_text
from untold.engine.store.history.rewinding import refuse_if_locked
from untold.engine.store.history.timeline import numbered, story_text
from untold.engine.store.stored import Editor, StoredWorld
from untold.engine.store.view import View
from untold.engine.world.beliefs.scenes import Placed, play_text
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import coverage
from untold.engine.world.time.cells import is_readers
from untold.engine.world.time.chronicle import Chronicle
from untold.engine.world.time.order import Spot, just_before
from untold.engine.world.time.replacing import replace_everywhere
from untold.schema.changes import ChangeKind, Edits, Pending
from untold.schema.errors import ConflictError, InputError
from untold.schema.happenings import Happening, happening_of, verb_of
from untold.schema.links import references
from untold.schema.readings import Passage, Verdict
from untold.schema.records import Record, Scene, Situation, Stance, StoredStep, Story
from untold.schema.results import Revision
from untold.schema.settings import Rules
from untold.schema.steps import Deny, Disclosing, Set, Tell, Wait

MOST_CHARACTERS = 30_000
LIKELY_SITUATIONS, MOST_SITUATIONS = 8, 20


def scene_of(view: View, story: str, number: int | str, at: str | int | None = None) -> Scene:
    return numbered(story_text(view, story, at), number)


@dataclass(frozen=True)
class Replaceable:
    """A scene, with the world as it is today, as it was recorded before the scene, and as it stood just before it."""

    story: Story
    scene: Scene
    today: Snapshot
    as_told: Snapshot
    rules: Rules

    @classmethod
    def of(cls, view: View, story: str, number: int | str, rules: Rules) -> "Replaceable":
        scene, today = scene_of(view, story, number), view.whole()
        refuse_if_locked([scene])
        return cls(view.story(story), scene, today, view.whole(_steps_of(scene, today)[0].tick - 1), rules)

    @property
    def moment(self) -> str:
        return just_before(_steps_of(self.scene, self.today)[0].sequence)

    @cached_property
    def before(self) -> Snapshot:
        """Without the situations that the scene itself, or a later one, brings in."""
        chronicle = Chronicle(self.today.copy(), self.rules)
        chronicle.go_to(self.moment)
        to_come = {key for step in chronicle.rewound.values() for key in step.brings if key.startswith("situation:")}
        records = chronicle.snapshot.records.values()
        return Snapshot((record for record in records if record.subject not in to_come), self.today.tick)

    @cached_property
    def disclosures(self) -> tuple[Disclosing, ...]:
        happenings = (happening_of(step) for step in _steps_of(self.scene, self.today))
        return tuple(
            step for step in happenings if isinstance(step, Disclosing) and step.situation in self.before.situations
        )

    def swap(self, store: StoredWorld, scene: Scene, verdict: Verdict, kind: ChangeKind, context: Context) -> Outcome:
        """Put a new text in its place, with the effects of its reading in place of the old ones."""
        old = self.scene
        verdict = _steadied(verdict, self.disclosures, scene.text, old.text, self.today)
        context.report(verdict.dropped)

        def effects(view: View) -> tuple[Snapshot, Chronicle]:
            today = view.whole()
            if today.records.get(old.key) != old:
                raise ConflictError("That scene was changed by someone else meanwhile.")
            chronicle = Chronicle(today.copy(), context.rules)
            _replace(chronicle, scene, verdict, self.as_told)
            return today, chronicle

        summary = f'{"Edited" if kind == "edit" else "Rewrote"} {old.heading} of "{self.story.title}"'
        admitted = Admitted(verdict, self.today.tick, kind, summary, context.label, scene)
        return commit_text(store, admitted, context.rules, effects=effects)


def edit(
    store: StoredWorld, story: str, number: int | str, text: str, rules: Rules, context_for: Callable[[], Context]
) -> Revision:
    # In Fountain, a line of two spaces keeps a speech together.
    text = "\n".join(line if line == "  " else line.rstrip() for line in text.splitlines()).strip()
    if not text or len(text) > MOST_CHARACTERS:
        raise InputError(f"A scene needs from 1 to {MOST_CHARACTERS:,} characters. Nothing was changed.")
    old = store.read(lambda view: Replaceable.of(view, story, number, rules))
    if text == old.scene.text:
        return Revision(scene=old.scene, changed=False)
    context = context_for()
    verdict = context.read(
        _passage(text, old.scene, old.story, old.disclosures, old.before), old.before, old.story.seed
    )
    for fault in verdict.faults:
        context.say(f"Kept as you wrote it, though {fault.explanation}.")
    scene = old.scene.model_copy(update={"text": text, "summary": "" if verdict.faults else verdict.summary})
    outcome = old.swap(store, scene, verdict, "edit", context)
    return Revision(scene=scene, changed=True, learned=outcome.learned, breaks=outcome.breaks)


def lock(editor: Editor, story: str, number: int | str, locked: bool, label: str) -> Scene:
    scene = scene_of(editor, story, number)
    if scene.locked != locked:
        scene = scene.model_copy(update={"locked": locked})
        summary = f'{"Locked" if locked else "Unlocked"} {scene.heading} of "{editor.story(story).title}"'
        editor.apply(Pending("lock", summary, Edits(put=(scene,)), label, scene.id))
    return scene


def _steps_of(scene: Scene, snapshot: Snapshot) -> list[StoredStep]:
    """Its gathering comes first."""
    steps = [step for step in snapshot.every(StoredStep) if step.scene == scene.id]
    return sorted(steps, key=lambda step: (step.verb != "gather", step.sequence))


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


def _replace(chronicle: Chronicle, scene: Scene, verdict: Verdict, as_told: Snapshot) -> None:
    """Swap the scene's steps for those of its new reading. `as_told` is the world as recorded before it was written."""
    snapshot, steps = chronicle.snapshot, _steps_of(scene, chronicle.snapshot)
    invented = [
        snapshot.records[key] for key in steps[0].brings if key.startswith("situation:") and key in snapshot.records
    ]
    standing = {record.key for record in invented if _still_there(record, scene, snapshot)}

    def stays(step: StoredStep) -> bool:
        """A reading that is silent on a mood or a goal doesn't take it back."""
        happening = happening_of(step)
        inner = isinstance(happening, Set) and bool(happening.mood or happening.goal)
        return step.corrected or inner or isinstance(happening, Wait) or not standing.isdisjoint(step.changes)

    stale = [step for step in steps if step.verb == "gather" or not stays(step)]
    corrected = {(step.verb, strand) for step in steps if step.corrected for strand in step.changes}
    outranked: list[Happening] = [
        step
        for step in verdict.steps
        if isinstance(step, Disclosing) and (verb_of(step), f"situation:{step.situation}") in corrected
    ]
    outranked += [happening_of(step) for step in steps if step not in stale]
    verdict = replace(verdict, steps=tuple(step for step in verdict.steps if step not in outranked))
    disclosures = {id for step in stale for id in step.disclosures}
    for stance in snapshot.every(Stance):
        if is_readers(stance, snapshot) and stance.via and stance.via[-1] in disclosures:
            snapshot.drop(stance)
            if earlier := as_told.records.get(stance.key):
                snapshot.put(earlier)
    chronicle.remove(stale)
    for key in sorted({record.key for record in invented} - standing):
        replace_everywhere(chronicle, key, None)
    play_text(chronicle, verdict, Placed.of(verdict, Spot.of(scene), chronicle), scene, stale)


def _still_there(invented: Record, scene: Scene, now: Snapshot) -> bool:
    """Something that the scene brought into the world stays while the text shows it, or anything later needs it."""
    if not isinstance(invented, Situation) or invented.contradicts or (invented.quote and invented.quote in scene.text):
        return True
    if coverage(invented.statement, scene.text) >= 0.5:
        return True
    others = [
        record
        for record in now.records.values()
        if not isinstance(record, Stance) and getattr(record, "scene", None) != scene.id
    ]
    return any(invented.key in references(record) or invented.id in getattr(record, "shown", ()) for record in others)
