"""Plays a plan through the belief rules, to find its faults before any prose is written; and mends them."""

from collections.abc import Iterator

from untold.engine.world.beliefs.events import Events
from untold.engine.world.snapshot import Snapshot
from untold.schema.plots import Issue, Plot
from untold.schema.records import Beat, Ids
from untold.schema.settings import Rules
from untold.schema.steps import Disclosing, Discover, Tell, Witness

TOO_SOON, NEVER_OUT, NO_PAYOFF, GONE = "acts too soon", "never comes out", "no payoff", "cannot be staged"


def situations_of(plot: Plot) -> set[str]:
    return {id for beat in plot.beats for id in (*beat.opens, *beat.discloses, *beat.relies)}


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
            stances = {each: snapshot.stance(each, id) for each in present}
            sure = [each for each, stance in stances.items() if stance and stance.holds and stance.stance != "suspects"]
            if situation.truth == "false":  # A lie, told by someone who knows better, or a rumour.
                sure = [
                    each for each in present if any(rival.stance == "knows" for rival in snapshot.held_rivals(each, id))
                ] or sure
            speaker = min(sure, key=lambda each: each not in situation.by, default="")
            to = tuple(each for each in present if each != speaker and each not in sure)
            if to:
                told = Tell(tell=id, speaker=speaker, to=to, proof=situation.true) if speaker else None
                steps.append(told or Discover(discover=id, by=to))
    return steps


def faults(plot: Plot, snapshot: Snapshot, rules: Rules) -> list[Issue]:
    """The world is as it stands after the beats already written."""
    return list(_faults(plot, snapshot.copy(), rules))


def _faults(plot: Plot, snapshot: Snapshot, rules: Rules) -> Iterator[Issue]:
    def issue(kind: str, beat: Beat, message: str, situation: str = "") -> Issue:
        return Issue(critic="check", kind=kind, beat=beat.name, message=message, situation=situation)

    events, fruitful, out = Events(snapshot, rules), set(), set()
    for beat in plot.ahead:
        present = cast_of(beat, snapshot)
        for id in set(beat.characters) - set(present):
            yield issue(GONE, beat, f"{snapshot.name(id) if id in snapshot.entities else id} is dead or gone by then.")
        steps = steps_of(beat, snapshot, present)
        for id in beat.relies if present else ():
            if not _aware(snapshot, present[0], id):
                statement = snapshot.situations[id].statement
                yield issue(
                    TOO_SOON, beat, f"{snapshot.name(present[0])} acts on what they can't know yet: {statement}", id
                )
        events.play(steps)
        out |= {step.situation for step in steps if not isinstance(step, Witness)}
        if steps or beat.relies or beat.twist or beat.stage in ("climax", "ending"):
            fruitful.add(beat.name)
    seen = set(out)
    for beat in plot.beats:
        for id in beat.opens:
            if id not in seen and kept_from(snapshot, id, plot):
                yield issue(
                    NEVER_OUT, beat, f"It opens a secret that never comes out: {snapshot.situations[id].statement}", id
                )
            seen.add(id)
        for name in beat.foreshadows:
            if plot.beat(name).number > plot.written and name not in fruitful:
                yield issue(
                    NO_PAYOFF, beat, f'It foreshadows "{name}", where nothing comes out, happens or is acted on.', name
                )


def _aware(snapshot: Snapshot, character: str, id: str) -> bool:
    """A liar acts on a lie as much as a dupe does."""
    lying = snapshot.situations[id].truth == "false" and (
        snapshot.stance(character, id) or snapshot.held_rivals(character, id)
    )
    return snapshot.holds(character, id) or bool(lying)


def kept_from(snapshot: Snapshot, id: str, plot: Plot) -> list[str]:
    """Those whom a secret should reach and hasn't: the people with a stake, or if it has none, everyone in the plan."""
    situation = snapshot.situations[id]
    people = dict.fromkeys(each for beat in plot.beats for each in cast_of(beat, snapshot))
    staked = [
        each for each in (*situation.concerns, *situation.involves) if each in people and each not in situation.by
    ]
    lacking = [each for each in staked or people if not snapshot.holds(each, id)]
    if not situation.true or len(lacking) < len(staked or people) - (0 if staked else len(snapshot.stances_on(id))):
        return []
    told = any(stance.via and stance.holds and stance.character in people for stance in snapshot.stances_on(id))
    return [] if told else lacking


def mended(plot: Plot, snapshot: Snapshot, rules: Rules) -> tuple[Plot, list[str]]:
    """The plan with each fault mended in the smallest way, and what was done. No model is needed."""
    done: list[str] = []
    for _ in range(
        sum(2 + 2 * len(beat.opens + beat.relies + beat.foreshadows + beat.characters) for beat in plot.beats)
    ):
        mends = (mend for fault in faults(plot, snapshot, rules) if (mend := _mend(plot, fault, snapshot)))
        if not (mend := next(mends, None)):
            break
        plot = plot.with_beat(mend[0])
        done.append(f"{mend[0].name}: {mend[1]}")
    return plot, done


def _mend(plot: Plot, fault: Issue, snapshot: Snapshot) -> tuple[Beat, str] | None:
    beat, id = plot.beat(fault.beat), fault.situation

    def without(field: str) -> Beat:
        return beat.model_copy(update={field: tuple(each for each in getattr(beat, field) if each != id)})

    def disclosing(target: Beat, to: str) -> tuple[Beat, str]:
        update = {"discloses": (*target.discloses, id), "characters": (*target.characters, to)}
        changed = target.model_copy(update={field: tuple(dict.fromkeys(ids)) for field, ids in update.items()})
        return changed, f"{snapshot.name(to)} now learns here that {snapshot.situations[id].statement}"

    if fault.kind == GONE:
        cast = (
            cast_of(beat, snapshot)
            or tuple(each for each in snapshot.living() if not snapshot.entities[each].player)[:1]
        )
        return (beat.model_copy(update={"characters": cast}), "goes on without them") if cast else None
    if fault.kind == NO_PAYOFF:
        return without("foreshadows"), f'no longer foreshadows "{id}"'
    if fault.kind == TOO_SOON:
        actor = cast_of(beat, snapshot)[0]
        earlier = [each for each in plot.ahead if each.number < beat.number and actor in each.characters]
        saved = any(id in each.discloses for each in plot.ahead if each.number >= beat.number)
        if earlier and not saved and id not in earlier[-1].discloses and earlier[-1].stage != "beginning":
            return disclosing(earlier[-1], actor)
        return without("relies"), f"no longer relies on {id}"
    later = [each for each in plot.ahead if each.number >= beat.number and id not in each.discloses]
    if not later:
        return without("opens"), f"leaves {id} open"
    weighty = snapshot.situations[id].importance >= 0.8
    target = min(
        later,
        key=lambda each: (
            each.stage in ("beginning", "ending"),
            weighty and each.stage != "climax",
            len(each.discloses),
            each is beat,
            -each.number if weighty else each.number,
        ),
    )
    return disclosing(target, kept_from(snapshot, id, plot)[0])
