"""Characters move, meet, confide, gossip and lie, according to their goals and trust."""

import random
from collections import Counter, defaultdict
from typing import NamedTuple

from untold.engine.world.snapshot import Snapshot
from untold.engine.world.time.chronicle import Chronicle, step_of
from untold.schema.records import Situation, Stance
from untold.schema.results import Telling
from untold.schema.settings import Rules
from untold.schema.steps import Set, Tell

WANDERING, EAVESDROPPING, CONFIDING = 0.25, 0.08, 0.1
ON_THEIR_MIND = 6


class _Urge(NamedTuple):
    """Something that a speaker might say."""

    likelihood: float
    deed: str  # What it is counted as in the tally.
    situation: Situation


class Society:
    """Plays on the working copy that it is given. Players are neither moved nor spoken to."""

    def __init__(self, snapshot: Snapshot, rules: Rules, seed: int) -> None:
        self._snapshot = snapshot
        self._rules = rules
        self._chance = random.Random(seed)
        self._chronicle = Chronicle(snapshot, rules)
        self._spot, self._steps = self._chronicle.latest(), 0
        self.told: list[Telling] = []
        self.people = sorted(id for id in snapshot.living() if not snapshot.entities[id].player)
        places = [place for place in snapshot.of_kind("location") if place.access]
        self._places = sorted(places, key=lambda place: place.id)
        self._wants = {id: self._named_in_goal(id) for id in self.people}
        self._heard: dict[str, list[str]] = defaultdict(list)
        stances = [record for record in snapshot.records.values() if isinstance(record, Stance)]
        for stance in sorted(stances, key=lambda stance: stance.key):
            self._heard[stance.character].append(stance.situation)
        self.tally: Counter[str] = Counter()

    def step(self) -> None:
        """One character goes somewhere, or talks to someone who is there."""
        actor = self._chance.choice(self.people)
        here = self._snapshot.entities[actor].at
        company = [
            id for id in self.people if id != actor and (self._snapshot.entities[id].at == here or not self._places)
        ]
        if self._places and (not here or not company or self._chance.random() < WANDERING):
            self._move(actor)
        elif company:
            weights = [0.1 + self._trust(actor, id) + (1 if id in self._wants[actor] else 0) for id in company]
            self._meet(actor, self._chance.choices(company, weights)[0], company)

    def _move(self, actor: str) -> None:
        """They are drawn toward the people and places that their goal names."""
        sought = {self._snapshot.entities[id].at or id for id in self._wants[actor]}
        weights = [place.access * (4 if place.id in sought else 1) for place in self._places]
        self._play(Set(set=actor, at=self._chance.choices(self._places, weights)[0].id))
        self.tally["moves"] += 1

    def _meet(self, speaker: str, listener: str, company: list[str]) -> None:
        snapshot, heard = self._snapshot, self._heard[speaker]
        self.tally["meetings"] += 1
        thoughts = [
            snapshot.situations[id]
            for id in self._chance.sample(heard, min(len(heard), ON_THEIR_MIND))
            if snapshot.holds(speaker, id)
        ]
        urges = [urge for thought in thoughts if (urge := self._urge(speaker, listener, thought))]
        if not urges:
            return
        roll = self._chance.random()
        likelihood, deed, situation = max(urges, key=lambda urge: urge.likelihood * self._chance.random())
        if roll > likelihood:
            return
        overhearing = EAVESDROPPING / len(company) ** 0.5
        unseen = [id for id in company if id != listener and self._chance.random() < overhearing]
        step = self._play(Tell(tell=situation.id, speaker=speaker, to=(listener,), unseen=tuple(unseen)))
        names = {"speaker": snapshot.name(speaker), "listener": snapshot.name(listener)}
        heard_too = tuple(map(snapshot.name, unseen))
        self.told.append(
            Telling(
                step=step,
                **names,
                overheard_by=heard_too,
                id=situation.id,
                statement=situation.statement,
                lie=deed == "lies",
            )
        )
        self.tally[deed] += 1
        for id in (listener, *unseen):
            if situation.id not in self._heard[id]:
                self._heard[id].append(situation.id)

    def _play(self, step: Set | Tell) -> str:
        self._steps += 1
        return self._chronicle.tried(step_of(step, self._spot, self._snapshot.tick + 1, self._steps)).id

    def _urge(self, speaker: str, listener: str, situation: Situation) -> _Urge | None:
        """How likely they are to bring it up, and what they would say."""
        snapshot, trust = self._snapshot, self._trust(speaker, listener)
        theirs = snapshot.stance(listener, situation.id)
        if (theirs and theirs.holds and theirs.stance != "suspects") or situation.guise:
            return None
        at_stake = listener in (*situation.concerns, *situation.involves)
        wanted = bool(self._wants[speaker] & {*situation.involves, *situation.concerns})
        if not snapshot.own_secret(speaker, situation):
            # People talk behind backs, and more about whatever their goal turns on.
            likelihood = trust * situation.importance * (0.15 if at_stake else 0.7) * (1.5 if wanted else 1)
            return _Urge(likelihood, "rumours", situation)
        if trust >= self._rules.confidant:
            return _Urge(CONFIDING * (2 - situation.importance), "confidences", situation)
        for cover in snapshot.rivals(situation.id):
            if cover.truth == "false" and not snapshot.stance(listener, cover.id):
                return _Urge(situation.importance * (0.8 if at_stake or theirs or wanted else 0.3), "lies", cover)
        return None

    def _trust(self, character: str, other: str) -> float:
        trust = self._snapshot.trust(character, other)
        return self._rules.trust if trust is None else trust

    def _named_in_goal(self, character: str) -> set[str]:
        return set(self._snapshot.names.named(self._snapshot.entities[character].goal)) - {character}
