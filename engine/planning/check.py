"""Plays a plan through the belief rules, to find its faults before any prose is written."""

from collections.abc import Iterator, Sequence

from untold.engine.world.beliefs.events import Events
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import likeness, words
from untold.schema.names import fold
from untold.schema.plots import Issue, Plot
from untold.schema.records import Beat, Ids, Situation
from untold.schema.settings import Rules
from untold.schema.steps import Disclosing, Discover, Tell, Witness

COMPARED = 40  # How far back a repeated beat is looked for.
TOO_SOON, NEVER_OUT, NO_PAYOFF, GONE = "acts too soon", "never comes out", "no payoff", "cannot be staged"
UNPAID, NEVER_DUE, REPEATS, EMPTY = "never brought back", "never comes", "repeats", "empty"


def situations_of(plot: Plot) -> set[str]:
    return {id for beat in plot.beats for id in (*beat.opens, *beat.discloses, *beat.learns, *beat.relies)}


def cast_of(beat: Beat, snapshot: Snapshot) -> Ids:
    return tuple(id for id in beat.characters if id in snapshot.entities and snapshot.entities[id].living)


def steps_of(beat: Beat, snapshot: Snapshot, present: Ids) -> list[Disclosing]:
    """How a beat's disclosures come about, given who is there and what they hold."""
    steps: list[Disclosing] = []
    for id in dict.fromkeys((*beat.opens, *beat.discloses)):
        situation = snapshot.situations.get(id)
        if situation and situation.truth == "later":
            steps.append(Witness(witness=id, by=present))
        elif situation and id in beat.discloses:
            step = _disclosure(situation, snapshot, present)
            if step:
                steps.append(step)
    for id in beat.learns:
        stance = snapshot.stance(present[0], id) if present and id in snapshot.situations else None
        if present and id in snapshot.situations and not (stance and stance.stance == "knows"):
            steps.append(Discover(discover=id, by=present[:1], untrue=snapshot.situations[id].truth == "false"))
    return steps


def unpaid(beats: Sequence[Beat]) -> list[tuple[Beat, str]]:
    """The plants and deadlines that none of these beats brings back, each with the beat that sets it up."""
    waiting: dict[str, tuple[Beat, str]] = {}
    for beat in beats:
        for text in beat.pays_off:
            waiting.pop(fold(text), None)
        waiting |= {fold(text): (beat, text) for text in (*beat.plants, *beat.deadlines)}
    return list(waiting.values())


def _disclosure(situation: Situation, snapshot: Snapshot, present: Ids) -> Disclosing | None:
    """Someone who is sure of it tells the others, its doer for choice. If nobody is, they discover it."""
    stances = [snapshot.stance(person, situation.id) for person in present]
    sure = [stance.character for stance in stances if stance and stance.stance in ("knows", "believes")]
    if situation.truth == "false":  # A lie, told by someone who knows better, or else a rumour.
        liars = [
            person
            for person in present
            if any(rival.stance == "knows" for rival in snapshot.held_rivals(person, situation.id))
        ]
        sure = liars or sure
    learners = tuple(person for person in present if person not in sure)
    if not learners:
        return None
    if not sure:
        return Discover(discover=situation.id, by=learners)
    speaker = min(sure, key=lambda person: person not in situation.by)
    return Tell(tell=situation.id, speaker=speaker, to=learners, proof=situation.true)


def faults(plot: Plot, snapshot: Snapshot, rules: Rules, leave_open: bool = False) -> list[Issue]:
    """The world is as it stands after the beats already written. Only a plan with its ending can have loose ends."""
    return [*_faults(plot, snapshot.copy(), rules, plot.complete and not leave_open), *_idle(plot)]


def _idle(plot: Plot) -> Iterator[Issue]:
    for beat in (beat for beat in plot.ahead if not beat.dictated):
        earlier = [other for other in plot.beats if other.number < beat.number][-COMPARED:]
        if len(words(beat.description)) < 2:
            yield _issue(EMPTY, beat, "It doesn't say what happens.")
        elif same := next((other for other in earlier if _alike(beat.description, other.description)), None):
            yield _issue(REPEATS, beat, f'It repeats "{same.name}".')


def _alike(one: str, other: str) -> bool:
    return fold(one) == fold(other) or likeness(one, other) >= 0.8


def _faults(plot: Plot, snapshot: Snapshot, rules: Rules, ties_up: bool) -> Iterator[Issue]:
    events = Events(snapshot, rules)
    disclosed: set[str] = set()
    payoffs: set[str] = set()
    for beat in plot.ahead:
        present = cast_of(beat, snapshot)
        yield from _staging_faults(beat, present, snapshot)
        steps = steps_of(beat, snapshot, present)
        events.play(steps)
        disclosed |= {step.situation for step in steps if not isinstance(step, Witness)}
        if steps or beat.relies or beat.pays_off or beat.outcome or beat.twist or beat.stage in ("climax", "ending"):
            payoffs.add(beat.name)
    if ties_up:
        yield from _loose_ends(plot, snapshot, disclosed, payoffs)


def _staging_faults(beat: Beat, present: Ids, snapshot: Snapshot) -> Iterator[Issue]:
    """The snapshot is of the moment before the beat."""
    for id in set(beat.characters) - set(present):
        name = snapshot.name(id) if id in snapshot.entities else id
        yield _issue(GONE, beat, f"{name} is dead or gone by then.")
    if not present:
        return
    actor = present[0]
    for id in beat.relies:
        if not _aware(snapshot, actor, id):
            statement = snapshot.situations[id].statement
            yield _issue(TOO_SOON, beat, f"{snapshot.name(actor)} acts on what they can't know yet: {statement}", id)


def _loose_ends(plot: Plot, snapshot: Snapshot, disclosed: set[str], payoffs: set[str]) -> Iterator[Issue]:
    """The snapshot is of the moment after the last beat."""
    dealt_with = set(disclosed)
    for beat in plot.beats:
        for id in beat.opens:
            if id not in dealt_with and kept_from(snapshot, id, plot):
                statement = snapshot.situations[id].statement
                yield _issue(NEVER_OUT, beat, f"It opens a secret that never comes out: {statement}", id)
            dealt_with.add(id)
        for name in beat.foreshadows:
            if plot.beat(name).number > plot.written and name not in payoffs:
                message = f'It foreshadows "{name}", where nothing comes out, happens or is acted on.'
                yield _issue(NO_PAYOFF, beat, message, name)
    for beat, text in unpaid(plot.beats):
        if text in beat.deadlines:
            yield _issue(NEVER_DUE, beat, f"It sets a deadline that never comes: {text}", text)
        else:
            yield _issue(UNPAID, beat, f"It plants what is never brought back: {text}", text)


def _issue(kind: str, beat: Beat, message: str, situation: str = "") -> Issue:
    return Issue(critic="check", kind=kind, beat=beat.name, message=message, situation=situation)


def _aware(snapshot: Snapshot, character: str, id: str) -> bool:
    """A liar acts on a lie as much as a dupe does."""
    if snapshot.holds(character, id):
        return True
    if snapshot.situations[id].truth != "false":
        return False
    return bool(snapshot.stance(character, id) or snapshot.held_rivals(character, id))


def kept_from(snapshot: Snapshot, id: str, plot: Plot) -> list[str]:
    """Those whom a secret should reach and hasn't: the people with a stake, or if it has none, everyone in the plan.

    Empty once it has come out to any of them.
    """
    situation, stances = snapshot.situations[id], snapshot.stances_on(id)
    if not situation.true:
        return []
    people = dict.fromkeys(person for beat in plot.beats for person in cast_of(beat, snapshot))
    staked = [
        person
        for person in (*situation.concerns, *situation.involves)
        if person in people and person not in situation.by
    ]
    audience = staked or list(people)
    lacking = [person for person in audience if not snapshot.holds(person, id)]
    # With no stakes, the audience takes in those who keep the secret, and their holding it proves nothing.
    keepers = 0 if staked else len(stances)
    reached = len(audience) - len(lacking) > keepers
    told = any(stance.via and stance.holds and stance.character in people for stance in stances)
    return [] if reached or told else lacking
