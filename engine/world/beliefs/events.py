"""Plays steps on a snapshot."""

import hashlib
from collections.abc import Iterable
from typing import Any

from untold.engine.world.beliefs.stances import Mind, word_of
from untold.engine.world.snapshot import Snapshot
from untold.schema.errors import InputError
from untold.schema.records import Disclosure, How, Ids, Situation, Stance, Trust
from untold.schema.settings import Rules
from untold.schema.steps import Deny, Discover, Forget, Set, Step, Tell, Witness

# Owning up to one of these is against the speaker's interest, so it counts as proof.
_DAMNING = ("crime", "betrayal", "deception")


def after(snapshot: Snapshot, steps: Iterable[Step], rules: Rules, scene: str | None = None) -> Snapshot:
    """A copy of the world in which the steps have happened. Its `take` gives the change."""
    changed = snapshot.copy()
    Events(changed, rules, scene).play(steps)
    return changed


class Events:
    """Applies steps to a working copy of a world."""

    def __init__(self, snapshot: Snapshot, rules: Rules, scene: str | None = None) -> None:
        self._snapshot = snapshot
        self._rules = rules
        self._scene = scene
        self._order = 0

    def play(self, steps: Iterable[Step]) -> None:
        for step in steps:
            match step:
                case Witness():
                    self._witness(step)
                case Discover():
                    self._discover(step)
                case Tell() | Deny():
                    self._speak(step)
                case Forget():
                    self._forget(step)
                case Set():
                    self._set(step)

    def _witness(self, step: Witness) -> None:
        snapshot = self._snapshot
        situation = snapshot.situation(step.witness)
        mistaken = {
            id: snapshot.situation(other) for name, other in step.mistaken.items() for id in self._alive([name])
        }
        seen_by = self._alive(step.by, but=mistaken)
        unseen = self._alive(step.unseen, but=[*mistaken, *seen_by])
        for rival in snapshot.rivals(situation.id):
            if rival.true:
                self._end(rival)
        snapshot.put(situation.model_copy(update={"truth": "true"}))
        witnesses = [*seen_by, *unseen]
        if situation.public:
            witnesses += snapshot.living()
        disclosure = self._disclose(situation, "witnessed", perceivers=seen_by, unseen=unseen, quote=step.quote)
        for character in dict.fromkeys(witnesses):
            self._mind(character, disclosure).see()
        for other in {other.id: other for other in mistaken.values()}.values():
            who = tuple(id for id in mistaken if mistaken[id].id == other.id)
            disclosure = self._disclose(other, "mistook", perceivers=who, quote=step.quote)
            for character in who:
                self._mind(character, disclosure).see(truly=False)

    def _end(self, situation: Situation) -> None:
        """It becomes past. Whoever knew it still feels sure, until they see otherwise."""
        snapshot = self._snapshot
        holders = {*(stance.character for stance in snapshot.stances_on(situation.id)), *snapshot.living()}
        known = [snapshot.stance(character, situation.id) for character in sorted(holders)]
        snapshot.put(situation.model_copy(update={"truth": "past", "public": False}))
        for stance in known:
            if stance and stance.stance == "knows":
                origins = stance.origins or ("everyone",)
                snapshot.put(stance.model_copy(update={"stance": "believes", "origins": origins}))

    def _discover(self, step: Discover) -> None:
        finders = self._alive(step.by)
        unseen = self._alive(step.unseen, but=finders)
        situation = self._snapshot.situation(step.discover)
        disclosure = self._disclose(
            situation, "discovered", perceivers=finders, unseen=unseen, denial=step.untrue, proof=True, quote=step.quote
        )
        for character in (*finders, *unseen):
            self._mind(character, disclosure).be_shown(step.untrue)

    def _speak(self, step: Tell | Deny) -> None:
        situation = self._snapshot.situation(step.situation)
        (speaker,) = self._alive([self._snapshot.entity(step.speaker, "character").id])
        denial = isinstance(step, Deny)
        word = word_of(self._snapshot, speaker, situation.id, denial)
        confession = not denial and situation.true and speaker in situation.by and situation.kind in _DAMNING
        insiders = self._alive(step.in_on_it, but=[speaker])
        staged_for = self._alive(step.staged_for, but=[speaker, *insiders])
        listeners = self._alive(step.to, but=[speaker, *insiders, *staged_for])
        unseen = self._alive(step.unseen, but=[speaker, *insiders, *staged_for, *listeners])
        disclosure = self._disclose(
            situation,
            "told",
            speaker=speaker,
            perceivers=listeners,
            unseen=unseen,
            in_on_it=insiders,
            staged_for=staged_for,
            denial=denial,
            proof=step.proof or confession,
            lie=word.lie,
            unfounded=word.unfounded,
            sources=word.sources,
            quote=step.quote,
        )
        for character in (*listeners, *unseen, *staged_for):
            mind = self._mind(character, disclosure)
            if disclosure.proof:
                mind.be_shown(denial)
            elif denial:
                mind.hear_denial(word)
            else:
                mind.hear(word)

    def _forget(self, step: Forget) -> None:
        situation = self._snapshot.situation(step.forget)
        if situation.common:
            raise InputError(f'"{situation.id}" is common knowledge, which nobody can forget.')
        who = self._alive(step.by)
        self._disclose(situation, "forgot", unseen=who)
        for character in who:
            if stance := self._snapshot.stance(character, situation.id):
                self._snapshot.drop(stance)

    def _set(self, step: Set) -> None:
        snapshot = self._snapshot
        update = step.model_dump(include={"status", "mood", "goal"}, exclude_none=True)
        if step.at:
            update["at"] = snapshot.entity(step.at, "location").id
        for character in snapshot.people([step.set]):
            snapshot.put(snapshot.entities[character].model_copy(update=update))
            for name, trust in step.trusts.items():
                for other in set(snapshot.people([name])) - {character}:
                    snapshot.put(Trust(character=character, other=other, trust=trust))

    def _alive(self, names: Iterable[str], but: Iterable[str] = ()) -> Ids:
        left_out = set(but)
        ids = tuple(id for id in self._snapshot.people(names) if id not in left_out)
        for id in ids:
            if self._snapshot.entities[id].status == "dead":
                raise InputError(f"{self._snapshot.name(id)} is dead by then, and can't see, hear or say anything.")
        return ids

    def _disclose(self, situation: Situation, how: How, **fields: Any) -> Disclosure:
        tick = self._snapshot.tick + 1
        self._order += 1
        # The id is made from the content, so that a scene read again after an edit gives the same disclosure.
        what = repr((situation.id, how, fields.get("speaker"), fields.get("denial")))
        id = f"{tick}.{hashlib.sha256(what.encode()).hexdigest()[:10]}"
        while f"disclosure:{id}" in self._snapshot.records:
            id += "+"
        disclosure = Disclosure(
            id=id, tick=tick, order=self._order, situation=situation.id, how=how, scene=self._scene, **fields
        )
        self._snapshot.put(disclosure)
        return disclosure

    def _mind(self, character: str, disclosure: Disclosure) -> Mind:
        return Mind(self._snapshot, self._rules, character, disclosure.situation, disclosure.id)


def stances_moved(before: Snapshot, changed: Snapshot, situation: str) -> list[Stance]:
    """The stances on a situation that are of another kind or strength than before."""

    def moved(new: Stance) -> bool:
        old = before.stance(new.character, situation) if situation in before.situations else None
        return not old or (old.stance, old.confidence) != (new.stance, new.confidence)

    return [stance for stance in changed.stances_on(situation) if moved(stance)]
