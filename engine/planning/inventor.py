"""Turns the people, places and secrets that a model makes up into entries of a world file, dropping the unusable."""

import re
from collections.abc import Sequence

from untold.engine.sight.floor import restatements
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import content, coverage, has_phrase, negated, one_line, words
from untold.engine.world.things import situation_id
from untold.schema.names import RESERVED, fold
from untold.schema.proposals import ProposedSecret
from untold.schema.records import Entity, EntityKind, Ids, Situation
from untold.schema.settings import IMPORTANCE
from untold.schema.worldfile import CharacterEntry, ObjectEntry, SituationEntry

MAIN, SIDE = 0.95, 0.7

_SUBJECT = re.compile(r"^(?:he|she|they|I) ", re.I)
_NO_VERB = re.compile(r"(?:the|a|an|it|his|her|their|this|to)\b|\w+['’]s\b", re.I)
_VAGUE = re.compile(r"\bsecrets?(?:[.,]| that| about| from|$)|\bsomething\b|\bprotagonist\b", re.I)


def is_vague(statement: str) -> bool:
    return bool(_VAGUE.search(statement))


def is_free_name(name: str, snapshot: Snapshot) -> bool:
    return bool(words(name)) and fold(name) not in (*RESERVED, *snapshot.entities)


class Inventor:
    def __init__(self, snapshot: Snapshot, copied: Sequence[str] = ()) -> None:
        """`copied` are phrases of a prompt's example. Whatever has one is unusable."""
        self.snapshot = snapshot.copy()
        self.objects: list[ObjectEntry] = []
        self.situations: list[SituationEntry] = []
        self.secrets: list[Situation] = []
        self.dropped: list[str] = []
        self._copied = copied

    def character(self, name: str) -> str | None:
        known = self.snapshot.entities.get(self.snapshot.names.id_for(name))
        if known and known.living and not known.player:
            return known.id
        new = self.new_name(name, "character")
        return fold(new) if new else None

    def new_name(self, name: str, kind: EntityKind) -> str | None:
        name = one_line(name, 60).rstrip(".")
        if not is_free_name(name, self.snapshot) or self._is_copied(name):
            return None
        self.snapshot.put(Entity(id=fold(name), kind=kind, name=name))
        return name

    def text(self, written: str) -> str:
        """A description or the like. It is kept whole, since sight decides who is shown what."""
        return "" if self._is_copied(written) else one_line(written)

    def secret(self, proposed: ProposedSecret, cast: Ids, importance: float) -> None:
        doer = next(iter(self.people(proposed.who, cast)), None)
        fact = self._stated(doer, one_line(proposed.did)) if doer else None
        if not doer or not fact:
            self.dropped.append(f'"{one_line(proposed.did, 80)}", which is no deed of one of the characters')
            return
        if reason := "doesn't say what the secret is" if is_vague(fact) else self.unusable(fact):
            self.dropped.append(f'"{fact}", which {reason}')
            return
        named = [id for id in cast if id == doer or id in self.people(fact, cast)]
        victim = next(id for id in (*self.people(proposed.hidden_from, cast), *cast) if id != doer)
        clue = fold(proposed.clue) if fold(proposed.clue) in self.snapshot.entities else self._clue(proposed.clue)
        secret = self.hide(
            fact,
            proposed.kind,
            importance,
            by=[doer],
            involves=[*(id for id in named if id == victim or importance == MAIN), *filter(None, [clue])],
            concerns=[victim, *([cast[0]] if importance == MAIN and cast[0] != doer else [])],
            knows=[id for id in self.people(proposed.also_known_by, cast) if id not in (victim, cast[0])],
        )
        if not is_vague(proposed.lie):
            self.cover(secret, proposed.lie)

    @property
    def next_importance(self) -> float:
        """The first secret is the main one, and each after it weighs a little less."""
        return SIDE - 0.02 * len(self.secrets) if self.secrets else MAIN

    def hide(self, fact: str, kind: str, importance: float, **fields: object) -> SituationEntry:
        kind = fold(kind) if fold(kind) in IMPORTANCE else "deception"
        entry = self.declare(fact, kind=kind, importance=round(importance, 2), **fields)
        self.secrets.append(self.snapshot.situation(fact))
        return entry

    def cover(self, secret: SituationEntry, written: str, **fields: object) -> None:
        """The lie that is told in a secret's place, if it is a usable one."""
        lie, importance = one_line(written), round((secret.importance or SIDE) * 0.8, 2)
        if not self.unusable(lie) and not self.restates_a_secret(lie):
            self.declare(lie, kind="deception", importance=importance, truth="false", contradicts=[secret.id], **fields)

    def newcomer(self, id: str, description: str, goal: str, pronouns: str = "") -> CharacterEntry:
        return CharacterEntry(
            name=self.snapshot.name(id),
            aliases=tuple(self.snapshot.names.spellings(id)[1:3]),
            pronouns=one_line(pronouns, 30),
            description=self.text(description),
            goal=self.text(goal),
            invented=True,
        )

    def common(self, written: str) -> None:
        fact = one_line(written)
        if not self.unusable(fact) and not self.restates_a_secret(fact):
            self.declare(fact, public=True, importance=0.6)

    def _stated(self, doer: str, did: str) -> str | None:
        """A statement that stands alone: the doer's name, then what they did."""
        did = did if did[-1:] in ".!?。" else f"{did}."
        if self.snapshot.names.opening(did) == doer and not did[:1].islower():
            return did
        did = _SUBJECT.sub("", did)
        if not did[:1].isalpha() or _NO_VERB.match(did):
            return None
        return f"{self.snapshot.name(doer)} {did[0].lower()}{did[1:]}"

    def restates_a_secret(self, statement: str) -> bool:
        """A statement is shown whole to whoever holds it, so it can't be left to sight."""
        if restates := any(restatements(statement, None, self.secrets, self.snapshot.names)):
            self.dropped.append(f'"{statement}", which gives a secret away')
        return restates

    def _is_copied(self, text: str) -> bool:
        return any(has_phrase(text, phrase) for phrase in self._copied)

    def unusable(self, fact: str) -> str | None:
        if not 4 <= len(words(fact)) <= 60 or fact.endswith("?"):
            return "is not one plain statement"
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

    def people(self, text: str, cast: Ids) -> list[str]:
        whole = self.snapshot.names.find(text, "character")
        return [id for id in ([whole.id] if whole else self.snapshot.names.people_in(text)) if id in cast]

    def declare(self, statement: str, **fields: object) -> SituationEntry:
        id = situation_id(statement, self.snapshot)
        self.snapshot.put(Situation(id=id, statement=statement))
        self.situations.append(
            SituationEntry.model_validate({"id": id, "statement": statement, "invented": True, **fields})
        )
        return self.situations[-1]
