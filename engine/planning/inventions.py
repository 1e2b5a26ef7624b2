"""Admits a world drawn from a premise, or one complication. Both become a world file, and go the way of any other."""

import re
from dataclasses import dataclass

from untold.engine.reading.weak.examples import copied_phrases
from untold.engine.sight.floor import restatements
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import content, coverage, has_phrase, negated, one_line, words
from untold.engine.world.things import situation_id
from untold.schema.errors import ReplyError
from untold.schema.names import RESERVED, fold
from untold.schema.proposals import Proposed, ProposedCharacter, ProposedSecret, ProposedWorld
from untold.schema.records import Entity, EntityKind, Ids, Situation
from untold.schema.settings import IMPORTANCE
from untold.schema.worldfile import CharacterEntry, LocationEntry, ObjectEntry, SituationEntry, WorldFile

MOST_CHARACTERS, MOST_PLACES, MOST_SECRETS = 7, 5, 8  # With a clue for each secret, 20 entities.
MAIN, SIDE = 0.95, 0.7

_SUBJECT = re.compile(r"^(?:he|she|they|I) ", re.I)
_NO_VERB = re.compile(r"(?:the|a|an|it|his|her|their|this|to)\b|\w+['’]s\b", re.I)
_VAGUE = re.compile(r"\bsecrets?(?:[.,]| that| about| from|$)|\bsomething\b|\bprotagonist\b", re.I)


@dataclass(frozen=True)
class Invention:
    file: WorldFile
    title: str = ""
    setting: str = ""
    cast: Ids = ()
    dropped: tuple[str, ...] = ()

    def novel_in(self, snapshot: Snapshot) -> WorldFile:
        """Its file, cut so that it overwrites nothing. `snapshot` must hold any situations that have its ids."""
        if any(
            entry.id in snapshot.situations and not entry.public and entry.truth == "true"
            for entry in self.file.situations
        ):
            raise ReplyError("the world already holds that secret")
        situations = tuple(entry for entry in self.file.situations if entry.id not in snapshot.situations)
        sections = {
            section: tuple(
                entry
                for entry in getattr(self.file, section)
                if snapshot.names.id_for(entry.name) not in snapshot.entities
            )
            for section in ("characters", "locations", "objects")
        }
        return self.file.model_copy(update={"situations": situations, **sections})


def admit_world(proposal: ProposedWorld, premise: str, snapshot: Snapshot, wanted: list[str], weak: bool) -> Invention:
    draft = _Draft(snapshot, premise, proposal, weak)
    people: dict[str, ProposedCharacter] = {}
    for person in proposal.characters:
        if len(people) < MOST_CHARACTERS and (id := draft.character(person.name)):
            people.setdefault(id, person)
    if len(people) < 2:
        raise ReplyError("it has fewer than two usable characters")
    if absent := [name for name in wanted if fold(name) not in people]:
        raise ReplyError(f"it leaves out {absent[0]}")
    cast = tuple(people)
    for secret in proposal.secrets[:MOST_SECRETS]:
        draft.secret(secret, cast, SIDE - 0.02 * len(draft.secrets) if draft.secrets else MAIN)
    characters = [
        CharacterEntry(
            name=draft.snapshot.name(id),
            aliases=tuple(draft.snapshot.names.spellings(id)[1:3]),
            description=draft.text(person.description),
            goal=draft.text(person.goal),
            invented=True,
        )
        for id, person in people.items()
        if id not in snapshot.entities
    ]
    places = [
        LocationEntry(name=name, atmosphere=draft.text(place.atmosphere), invented=True)
        for place in proposal.places[:MOST_PLACES]
        if (name := draft.new_name(place.name, "location"))
    ]
    for fact in proposal.common_knowledge[:3]:
        draft.common(fact)
    file = WorldFile(
        characters=tuple(characters),
        locations=tuple(places),
        objects=tuple(draft.objects),
        situations=tuple(draft.situations),
    )
    return Invention(file, one_line(proposal.title, 80), draft.text(proposal.setting), cast, tuple(draft.dropped))


def admit_complication(proposal: ProposedSecret, cast: Ids, snapshot: Snapshot, major: bool, weak: bool) -> Invention:
    draft = _Draft(snapshot, "", proposal, weak)
    draft.secret(proposal, cast, MAIN if major else SIDE)
    if not draft.secrets:
        raise ReplyError("; ".join(draft.dropped))
    return Invention(
        WorldFile(objects=tuple(draft.objects), situations=tuple(draft.situations)), dropped=tuple(draft.dropped)
    )


class _Draft:
    def __init__(self, snapshot: Snapshot, premise: str, proposal: Proposed, weak: bool) -> None:
        self.snapshot = snapshot.copy()
        self.objects: list[ObjectEntry] = []
        self.situations: list[SituationEntry] = []
        self.secrets: list[Situation] = []
        self.dropped: list[str] = []
        own = [premise, *(entity.name for entity in snapshot.entities.values())]
        self._copied = copied_phrases(proposal.model_dump_json(), own, weak)

    def character(self, name: str) -> str | None:
        known = self.snapshot.entities.get(self.snapshot.names.id_for(name))
        if known and known.living and not known.player:
            return known.id
        new = self.new_name(name, "character")
        return fold(new) if new else None

    def new_name(self, name: str, kind: EntityKind) -> str | None:
        name = one_line(name, 60).rstrip(".")
        if not words(name) or fold(name) in (*RESERVED, *self.snapshot.entities) or self._is_copied(name):
            return None
        self.snapshot.put(Entity(id=fold(name), kind=kind, name=name))
        return name

    def text(self, written: str) -> str:
        """A description or the like. It is kept whole, since sight decides who is shown what."""
        return "" if self._is_copied(written) else one_line(written)

    def secret(self, proposed: ProposedSecret, cast: Ids, importance: float) -> None:
        doer = next(iter(self._people(proposed.who, cast)), None)
        fact = self._stated(doer, one_line(proposed.did)) if doer else None
        if not doer or not fact:
            self.dropped.append(f'"{one_line(proposed.did, 80)}", which is no deed of one of the characters')
            return
        if reason := self._unusable(fact):
            self.dropped.append(f'"{fact}", which {reason}')
            return
        named = [id for id in cast if id == doer or id in self._people(fact, cast)]
        victim = next(id for id in (*self._people(proposed.hidden_from, cast), *cast) if id != doer)
        clue = fold(proposed.clue) if fold(proposed.clue) in self.snapshot.entities else self._clue(proposed.clue)
        entry = self._declare(
            fact,
            kind=fold(proposed.kind) if fold(proposed.kind) in IMPORTANCE else "deception",
            importance=round(importance, 2),
            by=[doer],
            involves=[*(id for id in named if id == victim or importance == MAIN), *filter(None, [clue])],
            concerns=[victim, *([cast[0]] if importance == MAIN and cast[0] != doer else [])],
            knows=[id for id in self._people(proposed.also_known_by, cast) if id not in (victim, cast[0])],
        )
        self.secrets.append(self.snapshot.situation(fact))
        lie = one_line(proposed.lie)
        if not self._unusable(lie) and not self._restates_a_secret(lie):
            self._declare(
                lie, kind="deception", importance=round(importance * 0.8, 2), truth="false", contradicts=[entry.id]
            )

    def common(self, written: str) -> None:
        fact = one_line(written)
        if not self._unusable(fact) and not self._restates_a_secret(fact):
            self._declare(fact, public=True, importance=0.6)

    def _stated(self, doer: str, did: str) -> str | None:
        """A statement that stands alone: the doer's name, then what they did."""
        did = did if did[-1:] in ".!?。" else f"{did}."
        if self.snapshot.names.opening(did) == doer and not did[:1].islower():
            return did
        did = _SUBJECT.sub("", did)
        if not did[:1].isalpha() or _NO_VERB.match(did):
            return None
        return f"{self.snapshot.name(doer)} {did[0].lower()}{did[1:]}"

    def _restates_a_secret(self, statement: str) -> bool:
        """A statement is shown whole to whoever holds it, so it can't be left to sight."""
        if restates := any(restatements(statement, None, self.secrets, self.snapshot.names)):
            self.dropped.append(f'"{statement}", which gives a secret away')
        return restates

    def _is_copied(self, text: str) -> bool:
        return any(has_phrase(text, phrase) for phrase in self._copied)

    def _unusable(self, fact: str) -> str | None:
        if not 4 <= len(words(fact)) <= 60 or fact.endswith("?"):
            return "is not one plain statement"
        if _VAGUE.search(fact):
            return "doesn't say what the secret is"
        if self._is_copied(fact):
            return "is copied from the example"
        for other in self.snapshot.situations.values():
            alike = coverage(fact, other.statement) >= 0.8 and len(content(other.statement)) <= len(content(fact)) + 2
            if alike and negated(fact) == negated(other.statement):
                return "repeats another"
        return None

    def _clue(self, proposed: str) -> str | None:
        if len(words(proposed)) <= 6 and (name := self.new_name(proposed, "object")):
            self.objects.append(ObjectEntry(name=name, invented=True))
            return fold(name)
        return None

    def _people(self, text: str, cast: Ids) -> list[str]:
        whole = self.snapshot.names.find(text, "character")
        return [id for id in ([whole.id] if whole else self.snapshot.names.people_in(text)) if id in cast]

    def _declare(self, statement: str, **fields: object) -> SituationEntry:
        id = situation_id(statement, self.snapshot)
        self.snapshot.put(Situation(id=id, statement=statement))
        self.situations.append(
            SituationEntry.model_validate({"id": id, "statement": statement, "invented": True, **fields})
        )
        return self.situations[-1]
