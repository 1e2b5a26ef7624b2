"""Admits a world drawn from a premise, or one complication. Both become a world file, and go the way of any other."""

import re
from dataclasses import dataclass

from untold.engine.world.from_file import situation_id
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.sentences import sentences
from untold.engine.world.text.words import betrays, content, coverage, mentions, negated, words
from untold.schema.errors import ReplyError
from untold.schema.names import RESERVED, fold
from untold.schema.proposals import ProposedCharacter, ProposedSecret, ProposedWorld
from untold.schema.records import Entity, Ids, Situation
from untold.schema.settings import IMPORTANCE
from untold.schema.worldfile import CharacterEntry, EntityEntry, LocationEntry, SituationEntry, WorldFile

MOST_CHARACTERS, MOST_PLACES, MOST_SECRETS = 7, 5, 8  # With a clue for each secret, 20 entities.
MAIN, SIDE = 0.95, 0.7

# Weak models copy from the example in the prompt.
_EXAMPLE = (
    "Ilse Brandvold",
    "Osric",
    "Wren Adeyo",
    "rotten hull",
    "green ledger",
    "new boots",
    "floating log",
    "ferry licence",
)
# What follows one of these in a premise is a twist, whether or not the model made a secret of it.
_TWIST = re.compile(r"\b(?:only to|until|but|unaware|secretly|in fact|turns out|discovers? that|learns? that)\b", re.I)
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
        """Its file, cut so that it overwrites nothing. `world` must hold any situations that have its ids."""
        if any(
            each.id in snapshot.situations and not each.public and each.truth == "true" for each in self.file.situations
        ):
            raise ReplyError("the world already holds that secret")
        situations = tuple(each for each in self.file.situations if each.id not in snapshot.situations)
        sections = {
            section: tuple(each for each in getattr(self.file, section) if fold(each.name) not in snapshot.entities)
            for section in ("characters", "locations", "objects")
        }
        return self.file.model_copy(update={"situations": situations, **sections})


def admit_world(proposal: ProposedWorld, premise: str, snapshot: Snapshot, wanted: list[str]) -> Invention:
    """Whatever the writer will be shown at once is cleared of anything that gives a secret away."""
    draft = _Draft(snapshot, premise)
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
            aliases=[each.title() for each in draft.snapshot.spellings(id)[1:] if each != id][:2],
            description=draft.safe(person.description, about=id),
            goal=draft.safe(person.goal, shown_to=id),
            invented=True,
        )
        for id, person in people.items()
        if id not in snapshot.entities
    ]
    places = [
        LocationEntry(name=name, atmosphere=draft.safe(place.atmosphere), invented=True)
        for place in proposal.places[:MOST_PLACES]
        if (name := draft.new_name(place.name, "location"))
    ]
    for fact in proposal.common_knowledge[:3]:
        draft.common(fact)
    file = WorldFile(characters=characters, locations=places, objects=draft.objects, situations=draft.situations)
    return Invention(file, one_line(proposal.title, 80), draft.safe(proposal.setting), cast, tuple(draft.dropped))


def admit_complication(proposal: ProposedSecret, cast: Ids, snapshot: Snapshot, major: bool) -> Invention:
    draft = _Draft(snapshot, "")
    draft.secret(proposal, cast, MAIN if major else SIDE)
    if not draft.secrets:
        raise ReplyError("; ".join(draft.dropped))
    return Invention(WorldFile(objects=draft.objects, situations=draft.situations), dropped=tuple(draft.dropped))


def one_line(text: str, most: int = 600) -> str:
    line = " ".join("".join(char if char.isprintable() else " " for char in text).split())[:most].strip(" ,;")
    return re.sub(r"""^(['"])(.*)\1[.,]?$""", r"\2", line)


class _Draft:
    def __init__(self, snapshot: Snapshot, premise: str) -> None:
        self.snapshot = snapshot.copy()
        self.objects: list[EntityEntry] = []
        self.situations: list[SituationEntry] = []
        self.secrets: dict[str, str] = {}  # Each statement, with who knows it.
        self.dropped: list[str] = []
        self._twist = _TWIST.split(premise, maxsplit=1)[1:]
        self._given = _TWIST.split(premise, maxsplit=1)[0]
        own = [premise, *(entity.name for entity in snapshot.entities.values())]
        self._example = [phrase for phrase in _EXAMPLE if not any(mentions(text, [phrase]) for text in own)]

    def character(self, name: str) -> str:
        known = self.snapshot.entities.get(fold(name))
        return known.id if known and known.living and not known.player else fold(self.new_name(name, "character"))

    def new_name(self, name: str, kind: str) -> str:
        name = one_line(name, 60).rstrip(".")
        if not words(name) or fold(name) in (*RESERVED, *self.snapshot.entities) or mentions(name, self._example):
            return ""
        if kind != "character" and self._betrays(name):
            self.dropped.append(f'the name "{name}", which gives a secret away')
            return ""
        self.snapshot.put(Entity.model_validate({"id": fold(name), "kind": kind, "name": name}))
        return name

    def secret(self, proposed: ProposedSecret, cast: Ids, importance: float) -> None:
        knower = self._person(proposed.who, cast)
        fact = self._stated(knower, one_line(proposed.did)) if knower else ""
        if reason := self._unusable(fact) if fact else "is no deed of one of the characters":
            self.dropped.append(f'"{fact or one_line(proposed.did, 80)}", which {reason}')
            return
        named = [id for id in cast if id == knower or mentions(fact, self.snapshot.spellings(id))]
        knowers = [id for id in cast if mentions(proposed.also_known_by, self.snapshot.spellings(id))]
        victim = next(id for id in (self._person(proposed.hidden_from, cast), *cast) if id and id != knower)
        self.secrets[fact] = knower
        clue = fold(proposed.clue) if fold(proposed.clue) in self.snapshot.entities else self._clue(proposed.clue)
        entry = self._declare(
            fact,
            kind=fold(proposed.kind) if fold(proposed.kind) in IMPORTANCE else "deception",
            importance=round(importance, 2),
            by=[knower],
            involves=[id for id in named if id == victim or importance == MAIN] + ([clue] if clue else []),
            concerns=[victim, *([cast[0]] if importance == MAIN and cast[0] != knower else [])],
            knows=[id for id in knowers if id not in (victim, cast[0])],
        )
        lie = one_line(proposed.lie)
        if not self._unusable(lie) and not self._betrays(lie, tolerance=2):
            self._declare(
                lie, kind="deception", importance=round(importance * 0.8, 2), truth="false", contradicts=[entry.id]
            )

    def _stated(self, doer: str, did: str) -> str:
        """A statement that stands alone: the doer's name, then what they did."""
        did = did if did[-1:] in ".!?。" else f"{did}."
        if mentions(" ".join(did.split()[:2]), self.snapshot.spellings(doer)) and not did[:1].islower():
            return did
        did = _SUBJECT.sub("", did)
        if not did[:1].isalpha() or _NO_VERB.match(did):
            return ""
        return f"{self.snapshot.name(doer)} {did[0].lower()}{did[1:]}"

    def common(self, fact: str) -> None:
        if (fact := self.safe(fact)) and not self._unusable(fact):
            self._declare(fact, public=True, importance=0.6)

    def safe(self, text: str, about: str = "", shown_to: str = "") -> str:
        """The text, less any clause that gives away a secret which `shown_to` lacks. It may be `about` someone."""
        kept = []
        for sentence in sentences(one_line(text)):
            clauses = re.split(r"(?=[,;] | who | but )", sentence.text)
            while (rest := "".join(clauses)) and (
                self._betrays(rest, about, shown_to) or mentions(rest, self._example)
            ):
                clauses.pop()
            if rest != sentence.text:
                self.dropped.append(f'part of "{sentence.text[:80]}", which gives a secret away')
            if rest == sentence.text or (len(words(rest)) > 1 and not shown_to):  # Half a goal is no goal.
                kept.append(rest if rest == sentence.text else f"{rest.rstrip(',;')}.")
        return " ".join(kept)

    def _betrays(self, text: str, about: str = "", shown_to: str = "", tolerance: int = 1) -> bool:
        """A secret shares its places and days with what is public. The secret is who did it, or the whole of it."""
        names = [each.name for each in self.snapshot.of_kind("character")]
        for fact, doer in self.secrets.items():
            if doer != shown_to:
                points = doer == about or mentions(text, self.snapshot.spellings(doer))
                if (points and betrays(text, [fact], names, tolerance)) or coverage(fact, text, names) >= 0.6:
                    return True
        hidden = not shown_to or shown_to not in list(self.secrets.values())[:1]
        return hidden and betrays(text, self._twist, [self._given, *names], tolerance)

    def _unusable(self, fact: str) -> str:
        if not 4 <= len(words(fact)) <= 60 or fact.endswith("?"):
            return "is not one plain statement"
        if _VAGUE.search(fact):
            return "doesn't say what the secret is"
        if mentions(fact, self._example):
            return "is copied from the example"
        for other in self.snapshot.situations.values():
            alike = coverage(fact, other.statement) >= 0.8 and len(content(other.statement)) <= len(content(fact)) + 2
            if alike and negated(fact) == negated(other.statement):
                return "repeats another"
        return ""

    def _clue(self, name: str) -> str:
        if len(words(name)) <= 6 and (name := self.new_name(name, "object")):
            self.objects.append(EntityEntry(name=name, invented=True))
            return fold(name)
        return ""

    def _person(self, name: str, cast: Ids) -> str:
        found = [id for id in cast if fold(name) == id] or [
            id for id in cast if mentions(name, self.snapshot.spellings(id))
        ]
        return min(found, key=lambda id: not mentions(name.split()[0], self.snapshot.spellings(id)), default="")

    def _declare(self, statement: str, **fields: object) -> SituationEntry:
        id = situation_id(statement, self.snapshot)
        self.snapshot.put(Situation(id=id, statement=statement))
        self.situations.append(
            SituationEntry.model_validate({"id": id, "statement": statement, "invented": True, **fields})
        )
        return self.situations[-1]
