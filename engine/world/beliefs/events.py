"""Plays steps on a snapshot."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

from untold.engine.world.beliefs.stances import Mind, word_of
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.things import mid_sentence, whereabouts
from untold.engine.world.time.cells import put_cells
from untold.engine.world.time.order import Spot
from untold.schema.errors import ClashError, InputError
from untold.schema.happenings import Fix, Gather, Happening, Settle
from untold.schema.records import LIFE, Disclosure, How, Ids, Situation, Stance, Trust
from untold.schema.settings import Rules
from untold.schema.steps import Deny, Dies, Discover, Forget, Give, Set, Step, Tell, Witness

# Owning up to one of these is against the speaker's interest, so it counts as proof.
DAMNING = ("crime", "betrayal", "deception")


def after(snapshot: Snapshot, steps: Iterable[Step], rules: Rules) -> Snapshot:
    """A copy of the world in which the steps have happened, to see what they would do."""
    changed = snapshot.copy()
    Events(changed, rules).play(steps)
    return changed


@dataclass
class Occasion:
    """One playing of one step. The fields are those of a stored step, and the last three are filled in as it plays."""

    tick: int
    number: int
    sequence: str
    scene: str | None = None
    situation: str | None = None
    insisted: bool = False
    earlier_ids: Ids = ()  # Those that its disclosures had when it was last played.
    crowd: Ids = ()
    disclosures: list[str] = field(default_factory=list)
    lives: set[str] = field(default_factory=set)  # Whose being alive mattered.


class Events:
    """Applies steps to a working copy of a world."""

    def __init__(self, snapshot: Snapshot, rules: Rules) -> None:
        self._snapshot = snapshot
        self._rules = rules
        self._occasion = Occasion(snapshot.tick + 1, 0, "")

    def play(self, happenings: Iterable[Happening], situation: str | None = None) -> None:
        """For a trial, whose steps aren't kept."""
        for happening in happenings:
            tick, number = self._snapshot.tick + 1, self._occasion.number + 1
            self.play_on(Occasion(tick, number, Spot().sequence(tick, number), situation=situation), happening)

    def play_on(self, occasion: Occasion, happening: Happening) -> None:
        self._occasion = occasion
        match happening:
            case Witness():
                self._witness(happening)
            case Discover():
                self._discover(happening)
            case Tell() | Deny():
                self._speak(happening)
            case Forget():
                self._forget(happening)
            case Set():
                self._set(happening)
            case Give():
                self._give(happening)
            case Dies():
                self._die(happening)
            case Gather():
                self._gather(happening)
            case Settle():
                self._settle(happening.settle, happening.true)
            case Fix():
                self._fix(happening)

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
                self._end(rival, "false" if rival.truth == "open" else "past")
        snapshot.put(situation.model_copy(update={"truth": "true"}))
        witnesses = [*seen_by, *unseen]
        if situation.public:
            witnesses += self._everyone()
        disclosure = self._disclose(situation, "witnessed", perceivers=seen_by, unseen=unseen, quote=step.quote)
        for character in dict.fromkeys(witnesses):
            self._mind(character, disclosure).see()
        for other in {other.id: other for other in mistaken.values()}.values():
            who = tuple(id for id in mistaken if mistaken[id].id == other.id)
            disclosure = self._disclose(other, "mistook", perceivers=who, quote=step.quote)
            for character in who:
                self._mind(character, disclosure).see(truly=False)
        if situation.detail == LIFE and situation.about:
            snapshot.put(snapshot.entities[situation.about].model_copy(update={"status": situation.value}))

    def _end(self, situation: Situation, truth: str) -> None:
        """It becomes past or false. Whoever knew it still feels sure, until they see otherwise."""
        snapshot = self._snapshot
        holders = {stance.character for stance in snapshot.stances_on(situation.id)}
        holders.update(self._everyone() if situation.public else ())
        known = [snapshot.stance(character, situation.id) for character in sorted(holders)]
        snapshot.put(situation.model_copy(update={"truth": truth, "public": False}))
        for stance in known:
            if stance and stance.stance == "knows":
                origins = stance.origins or ("everyone",)
                snapshot.put(stance.model_copy(update={"stance": "believes", "origins": origins}))
        if truth == "false":  # Whoever was said to have done it has known all along that they didn't.
            for doer in self._living(situation.by):
                snapshot.put(Stance.unsourced(doer, situation.id, "disbelieves", 1.0))

    def _settle(self, id: str, true: bool) -> None:
        """Decide what was open. If it is true its doers know it, and its open rivals are false."""
        snapshot, situation = self._snapshot, self._snapshot.situations[id]
        if situation.truth != "open":
            return
        if not true:
            self._end(situation, "false")
            return
        involves = tuple(dict.fromkeys((*situation.involves, *situation.by)))
        snapshot.put(situation.model_copy(update={"truth": "true", "involves": involves}))
        for rival in snapshot.rivals(id):
            self._settle(rival.id, False)
        for doer in () if situation.public else self._living(situation.by):
            snapshot.put(Stance.unsourced(doer, id, "knows", 1.0))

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
        confession = not denial and situation.true and speaker in situation.by and situation.kind in DAMNING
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
            if self._occasion.situation and step.status != snapshot.entities[character].status:
                self._witness(Witness(witness=self._occasion.situation))
            snapshot.put(snapshot.entities[character].model_copy(update=update))
            for name, trust in step.trusts.items():
                for other in set(snapshot.people([name])) - {character}:
                    snapshot.put(Trust(character=character, other=other, trust=trust))

    def _give(self, step: Give) -> None:
        snapshot, thing = self._snapshot, self._snapshot.entity(step.give)
        found = next((found for found in whereabouts(snapshot, thing.id) if found.situation.true), None)
        if step.giver and found and found.holder != step.giver and not self._occasion.insisted:
            lack = f"{snapshot.name(step.giver)} doesn't have {mid_sentence(thing.name)} by then"
            raise ClashError(f"{lack}: {found.situation.statement}", "insist")
        giver = step.giver or (found.holder if found else None)
        losing = self._living([giver] if giver else []) if not step.giver else [step.giver]
        seen_by = (*([step.to] if step.to else []), *([] if step.taken else losing), *step.by)
        assert self._occasion.situation
        self._witness(Witness(witness=self._occasion.situation, by=seen_by, unseen=step.unseen, quote=step.quote))

    def _die(self, step: Dies) -> None:
        victim = self._snapshot.entity(step.dies, "character")
        if victim.status == "dead" and not self._occasion.insisted:
            raise ClashError(f"{victim.name} is dead by then already.", "insist")
        if self._occasion.situation:
            self._witness(Witness(witness=self._occasion.situation, by=step.by, unseen=step.unseen, quote=step.quote))
        self._snapshot.put(victim.model_copy(update={"status": "dead"}))

    def _gather(self, step: Gather) -> None:
        snapshot, present = self._snapshot, self._living(step.present)
        for character in present if step.location else ():
            snapshot.put(snapshot.entities[character].model_copy(update={"at": step.location}))
        for one, other in combinations([id for id in present if id not in step.unnoticed], 2):
            met = snapshot.meeting(one, other)
            snapshot.put(met.model_copy(update={"scenes": met.scenes + 1}))

    def _fix(self, step: Fix) -> None:
        snapshot = self._snapshot
        put_cells(snapshot, {key: cell for key, cell in step.cells.items() if not step.yields or self._is_blank(key)})
        for id in step.situations:
            only_truth_is_known(snapshot, id)

    def _is_blank(self, key: str) -> bool:
        record = self._snapshot.records.get(key)
        return record is None or (isinstance(record, Situation) and record.truth == "later")

    def _everyone(self) -> list[str]:
        occasion = self._occasion
        occasion.crowd = occasion.crowd or tuple(sorted(person.id for person in self._snapshot.of_kind("character")))
        return self._living(occasion.crowd)

    def _living(self, ids: Iterable[str]) -> list[str]:
        self._occasion.lives.update(ids := list(ids))
        return [id for id in ids if self._snapshot.entities[id].living]

    def _alive(self, names: Iterable[str], but: Iterable[str] = ()) -> Ids:
        left_out = set(but)
        ids = tuple(id for id in self._snapshot.people(names) if id not in left_out)
        for id in ids:
            if self._snapshot.entities[id].status == "dead" and not self._occasion.insisted:
                name = self._snapshot.name(id)
                raise ClashError(f"{name} is dead by then, and can't see, hear or say anything.", "insist")
        return ids

    def _disclose(self, situation: Situation, how: How, **fields: Any) -> Disclosure:
        occasion = self._occasion
        unused = occasion.earlier_ids[len(occasion.disclosures) :]
        id = unused[0] if unused else f"{occasion.tick}.{occasion.number}"
        while f"disclosure:{id}" in self._snapshot.records:
            id += "+"
        occasion.disclosures.append(id)
        disclosure = Disclosure(
            id=id,
            tick=occasion.tick,
            order=occasion.number,
            sequence=occasion.sequence,
            scene=occasion.scene,
            situation=situation.id,
            how=how,
            **fields,
        )
        self._snapshot.put(disclosure)
        return disclosure

    def _mind(self, character: str, disclosure: Disclosure) -> Mind:
        return Mind(self._snapshot, self._rules, character, disclosure.situation, disclosure.id)


def only_truth_is_known(snapshot: Snapshot, situation: str) -> None:
    if snapshot.situations[situation].truth in ("false", "past"):
        for stance in snapshot.stances_on(situation):
            if stance.stance == "knows":
                snapshot.put(stance.model_copy(update={"stance": "believes"}))


def stances_moved(before: Snapshot, changed: Snapshot, situation: str) -> list[Stance]:
    """The stances on a situation that are of another kind or strength than before."""

    def moved(new: Stance) -> bool:
        old = before.stance(new.character, situation) if situation in before.situations else None
        return not old or (old.stance, old.confidence) != (new.stance, new.confidence)

    return [stance for stance in changed.stances_on(situation) if moved(stance)]
