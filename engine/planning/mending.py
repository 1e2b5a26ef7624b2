"""Mends the faults that the check finds in a plan, each in the smallest way. No model is needed."""

from typing import NamedTuple

from untold.engine.planning.check import GONE, NEVER_OUT, NO_PAYOFF, TOO_SOON, UNPAID, cast_of, faults, kept_from
from untold.engine.world.snapshot import Snapshot
from untold.schema.plots import Issue, Plot
from untold.schema.records import Beat
from untold.schema.settings import Rules


class _Mend(NamedTuple):
    beat: Beat
    note: str


def mended(plot: Plot, snapshot: Snapshot, rules: Rules, leave_open: bool = False) -> tuple[Plot, list[str]]:
    """The mended plan, and a note on each mend."""
    # One mend can cause another fault, so the plan is checked afresh each time, up to a limit.
    most = sum(
        2 + 2 * len((*beat.opens, *beat.relies, *beat.foreshadows, *beat.characters, *beat.plants))
        for beat in plot.beats
    )
    notes: list[str] = []
    for _ in range(most):
        mends = (_mend(plot, fault, snapshot) for fault in faults(plot, snapshot, rules, leave_open))
        mend = next(filter(None, mends), None)
        if mend is None:
            break
        plot = plot.with_beat(mend.beat)
        notes.append(f"{mend.beat.name}: {mend.note}")
    return plot, notes


def _mend(plot: Plot, fault: Issue, snapshot: Snapshot) -> _Mend | None:
    beat = plot.beat(fault.beat)
    if fault.kind == GONE:
        return _recast(beat, snapshot)
    if fault.kind == NO_PAYOFF:
        return _Mend(_without(beat, "foreshadows", fault.situation), f'no longer foreshadows "{fault.situation}"')
    if fault.kind == TOO_SOON:
        return _learn_in_time(plot, beat, fault.situation, snapshot)
    if fault.kind == NEVER_OUT:
        return _bring_out(plot, beat, fault.situation, snapshot)
    if fault.kind == UNPAID and beat.number > plot.written and not beat.authored:
        return _Mend(_without(beat, "plants", fault.situation), f'no longer plants "{fault.situation}"')
    return None


def _recast(beat: Beat, snapshot: Snapshot) -> _Mend | None:
    stand_ins = tuple(id for id in snapshot.living() if not snapshot.entities[id].player)
    cast = cast_of(beat, snapshot) or stand_ins[:1]
    update = {"characters": cast, "viewpoint": beat.viewpoint if beat.viewpoint in cast else None}
    return _Mend(beat.model_copy(update=update), "goes on without them") if cast else None


def _learn_in_time(plot: Plot, beat: Beat, situation: str, snapshot: Snapshot) -> _Mend:
    """The actor learns it in their previous beat, unless that would spoil a disclosure that is planned for later."""
    actor = cast_of(beat, snapshot)[0]
    earlier = [other for other in plot.ahead if other.number < beat.number and actor in other.characters]
    saved = any(situation in other.discloses for other in plot.ahead if other.number >= beat.number)
    if earlier and not saved and _can_take(earlier[-1], situation) and earlier[-1].stage != "beginning":
        return _disclosing(earlier[-1], situation, actor, snapshot)
    return _Mend(_without(beat, "relies", situation), f"no longer relies on {situation}")


def _bring_out(plot: Plot, beat: Beat, situation: str, snapshot: Snapshot) -> _Mend | None:
    """A weighty secret comes out at a climax, and late. Any other comes out in the first beat that has least to do."""
    later = [other for other in plot.ahead if other.number >= beat.number and _can_take(other, situation)]
    if not later and any(other.outcome for other in plot.ahead):
        return None  # It is left for an editor, and the check goes on showing it.
    if not later:
        return _Mend(_without(beat, "opens", situation), f"leaves {situation} open")
    weighty = snapshot.situations[situation].importance >= 0.8
    target = min(
        later,
        key=lambda other: (
            other.stage in ("beginning", "ending"),
            weighty and other.stage != "climax",
            len(other.discloses),
            other is beat,
            -other.number if weighty else other.number,
        ),
    )
    return _disclosing(target, situation, kept_from(snapshot, situation, plot)[0], snapshot)


def _can_take(beat: Beat, situation: str) -> bool:
    """A full card says all that happens in its scene, so code adds no disclosure to one."""
    return situation not in beat.discloses and not beat.outcome and not beat.dictated


def _without(beat: Beat, field: str, unwanted: str) -> Beat:
    return beat.model_copy(update={field: tuple(id for id in getattr(beat, field) if id != unwanted)})


def _disclosing(beat: Beat, situation: str, learner: str, snapshot: Snapshot) -> _Mend:
    update = {
        "discloses": tuple(dict.fromkeys((*beat.discloses, situation))),
        "characters": tuple(dict.fromkeys((*beat.characters, learner))),
    }
    note = f"{snapshot.name(learner)} now learns here that {snapshot.situations[situation].statement}"
    return _Mend(beat.model_copy(update=update), note)
