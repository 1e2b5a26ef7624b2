"""Admits a death, a whereabouts or a detail, and tells a new value from a contradiction."""

import re
from dataclasses import dataclass, field

from untold.engine.reading.gate.citations import cited, of_state
from untold.engine.reading.gate.evidence import DroppedError, Evidence
from untold.engine.reading.gate.facts import restated
from untold.engine.world.text.words import alike, content, coverage, one_line
from untold.engine.world.things import state_of
from untold.engine.world.time.dates import DAY
from untold.engine.world.time.order import minute_of
from untold.schema.names import RESERVED, fold
from untold.schema.proposals import ProposedState
from untold.schema.records import LIFE, WHEREABOUTS, Entity, Ids, Record, Scene, Situation, StoredStep
from untold.schema.settings import Rules
from untold.schema.steps import Dies, Discover, Step, Witness

YEAR = 365 * DAY

# It opens with a preposition, or with a participle, as in "folded in her pocket" or "gone".
_PLACING = re.compile(
    r"(?:in|inside|on|at|under|behind|beneath|among|with|by|near|beside|over|down|up|a?round|against|outside|upside"
    r"|hidden|buried|gone|lost|missing|eaten|taken|worn)\b"
    r"|(?:\w{3,}(?:ed|ing)|back|left|put|set|spread|hung|laid|tied|lying|still),? "
    r"(?:in|inside|on|at|to|under|behind|among|with|by|beside|over|up|a?round|against|across|from)\b",
    re.I,
)


@dataclass
class State:
    new: list[Record] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    situation: str | None = None  # What the text conveys.
    contradicted: str | None = None


def admit_state(proposed: ProposedState, evidence: Evidence, rules: Rules) -> State:
    line, what = cited(evidence, of_state(proposed)), fold(proposed.what)[:40]
    snapshot, state = evidence.snapshot, State()
    about = snapshot.names.find(proposed.about)
    if not about and what in ("holder", "place") and evidence.passage.invent:
        about = _new_thing(one_line(proposed.about, 60), evidence)
        state.new.append(about)
    if not about or not what:
        raise DroppedError(f'a detail of "{proposed.about[:60]}", which the world doesn\'t have')
    knowers = tuple(id for id in evidence.people(proposed.known_to) if snapshot.entities[id].living)
    if what == "dead":
        return _death(proposed, about, knowers, line.text[:2000], evidence, rules)
    if what in ("holder", "place"):
        situation = _whereabouts(proposed, about, evidence, rules)
        knowers = tuple(dict.fromkeys((*knowers, *([situation.holder] if situation.holder else []))))
    else:
        situation = _detail(proposed, about, evidence, rules)
        current = _current(about, situation.detail, evidence)
        if current and alike(current.value or "", situation.value or ""):
            return State()
        if current and not proposed.changed and not _is_long_past(current, evidence):
            return State(contradicted=current.id)
    if situation.true:  # It is where it was.
        told = tuple(id for id in knowers if not snapshot.holds(id, situation.id))
        return State(steps=[Discover(discover=situation.id, by=told, quote=line.text[:2000])] if told else [])
    if situation.key not in snapshot.records:
        public = situation.detail != WHEREABOUTS and not proposed.secret
        for id in restated(situation.statement, evidence):
            if not all(snapshot.stance(holder, id) for holder in (snapshot.living() if public else knowers)):
                raise DroppedError(f'"{situation.statement}", which would give away a secret that the text doesn\'t')
        state.new.append(_as_read(situation, line.text, evidence, public=public, hidden=proposed.secret))
    state.steps.append(Witness(witness=situation.id, by=knowers, quote=line.text[:2000]))
    state.situation = situation.id
    return state


def _new_thing(name: str, evidence: Evidence) -> Entity:
    """A thing seldom has a name of its own, so it is enough that the text has each word. It gets the text's article."""
    text, bare = evidence.passage.text, re.sub(r"^(?:the|an?) ", "", name, flags=re.I)
    if (
        not content(bare)
        or coverage(bare, text) < 1
        or fold(bare) in RESERVED
        or evidence.snapshot.names.candidates(name)
    ):
        raise DroppedError(f'the thing "{name}", which is not in the text, or could be any of several')
    common = bare[0].lower() + bare[1:]
    has_article = re.search(rf"\b(?:[Tt]he|[Aa]n?) {re.escape(common.split()[0])}", text)
    name = f"The {common}" if has_article else name[0].upper() + name[1:]
    return Entity(id=fold(name), kind="object", name=name, invented=not evidence.passage.authored, extra=True)


def _as_read(situation: Situation, quote: str, evidence: Evidence, **fields: bool) -> Situation:
    authored = evidence.passage.authored
    return situation.model_copy(update={"quote": quote[:2000] if authored else "", "invented": not authored, **fields})


def _death(
    proposed: ProposedState, victim: Entity, knowers: Ids, quote: str, evidence: Evidence, rules: Rules
) -> State:
    """Whoever is in the scene dies in it. Anyone else has died before it, and those who know have only learned so."""
    snapshot, passage = evidence.snapshot, evidence.passage
    if victim.kind != "character" or (not passage.authored and (victim.player or victim.id not in passage.present)):
        raise DroppedError(f"the death of {victim.name}, which isn't this scene's to tell")
    situation, state = state_of(snapshot, victim, LIFE, rules, value="dead"), State()
    knowers = tuple(id for id in knowers if id != victim.id)
    if not victim.living and not situation.true:
        return state
    if situation.key not in snapshot.records:
        here = victim.id in passage.present
        situation = _as_read(
            situation, quote, evidence, public=not proposed.secret and not here, hidden=proposed.secret
        )
        state.new.append(situation)
    state.situation = situation.id
    if victim.living and victim.id in passage.present:
        others = tuple(id for id in passage.present if id != victim.id and snapshot.entities[id].living)
        state.steps.append(Dies(dies=victim.id, by=knowers or others, quote=quote))
        return state
    if victim.living:
        state.steps.append(Dies(dies=victim.id, date=one_line(proposed.when, 60) or None, quote=quote))
    if told := tuple(
        id for id in knowers if not situation.public and not (situation.true and snapshot.holds(id, situation.id))
    ):
        state.steps.append(Discover(discover=situation.id, by=told, quote=quote))
    return state


def _whereabouts(proposed: ProposedState, thing: Entity, evidence: Evidence, rules: Rules) -> Situation:
    snapshot, value = evidence.snapshot, one_line(proposed.value, 120).rstrip(".")
    if thing.kind not in ("object", "concept") or not value:
        raise DroppedError(f"the whereabouts of {thing.name}, which is no thing, or is given no place")
    if fold(proposed.what) == "holder":
        named = snapshot.names.find(value, "character")
        holder = evidence.person(int(value)) if value.isdecimal() else named.id if named else None
        if not holder or not snapshot.entities[holder].living:
            raise DroppedError(f'that "{value}" has {thing.name}, who is unlisted or dead')
        return state_of(snapshot, thing, WHEREABOUTS, rules, holder=holder)
    if place := snapshot.names.find(value, "location"):
        return state_of(snapshot, thing, WHEREABOUTS, rules, place=place.id)
    within = next(iter(reversed(snapshot.names.named(value, "location"))), None)
    return state_of(snapshot, thing, WHEREABOUTS, rules, place=within, value=placed(value))


def placed(where: str) -> str:
    """A place in words, as it goes after "is"."""
    return where[0].lower() + where[1:] if _PLACING.match(where) else f"at {where}"


def _detail(proposed: ProposedState, about: Entity, evidence: Evidence, rules: Rules) -> Situation:
    """A name for it that the world already has is kept, so that "eyes" and "eye colour" fill one slot."""
    detail, value = fold(proposed.what)[:40], one_line(proposed.value, 80).rstrip(".")
    if not value or detail in (LIFE, WHEREABOUTS):
        raise DroppedError(f'the detail "{detail}" of {about.name}, which has no value')
    known = (situation.detail for situation in evidence.snapshot.situations.values() if situation.about == about.id)
    alike = (
        other for other in known if other and (content(other) <= content(detail) or content(detail) <= content(other))
    )
    situation = state_of(evidence.snapshot, about, min(alike, default=detail), rules, value=value)
    year, flashback = evidence.passage.date[:4], evidence.passage.flashback
    if situation.detail != "age" or situation.key in evidence.snapshot.records or not (year.isdecimal() or flashback):
        return situation
    then = f"in {year}" if year.isdecimal() else "at an earlier time"  # An age doesn't stay true.
    return situation.model_copy(update={"statement": f"{about.name} is aged {value} {then}."})


def _current(about: Entity, detail: str | None, evidence: Evidence) -> Situation | None:
    situations = evidence.snapshot.situations.values()
    return next(
        (known for known in situations if known.true and (known.about, known.detail) == (about.id, detail)), None
    )


def _is_long_past(situation: Situation, evidence: Evidence) -> bool:
    """Whether it was last shown in a flashback, or a year or more ago. Much about a person can change in that time."""
    snapshot, now = evidence.snapshot, evidence.passage.minute
    shown = max(
        (step for step in snapshot.every(StoredStep) if step.verb == "witness" and situation.key in step.changes),
        key=lambda step: step.sequence,
        default=None,
    )
    if not shown or now is None:
        return False
    scene = snapshot.records.get(f"scene:{shown.scene}")
    other_time = isinstance(scene, Scene) and scene.flashback != evidence.passage.flashback
    return other_time or now - minute_of(shown.sequence) >= YEAR
