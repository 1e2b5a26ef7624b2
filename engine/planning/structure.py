"""The shape that every plan keeps: no cycle, no stranded beat, and nothing of the premise dropped."""

from graphlib import CycleError, TopologicalSorter

from untold.schema.errors import InputError
from untold.schema.plots import Plot
from untold.schema.records import Beat

EDGES = ("causes", "foreshadows", "builds_suspense")


class BeatError(InputError):
    def __init__(self, beat: Beat, cause: str) -> None:
        super().__init__(f'The beat "{beat.name}" {cause}.')
        self.beat = beat.name


def sound(plot: Plot) -> Plot:
    """The plot, if it keeps its shape."""
    beats = {beat.name: beat for beat in plot.beats}
    for beat in plot.beats:
        if beats[beat.name] is not beat:
            raise BeatError(beat, "is there twice")
        if not beat.characters:
            raise BeatError(beat, "has nobody in it")
        for other in _leads_to(beat):
            if other not in beats:
                raise BeatError(beat, f'leads to "{other}", which is no beat')
    try:
        TopologicalSorter({name: beat.causes for name, beat in beats.items()}).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        raise BeatError(beats[cycle[0]], f"is in a cycle of causes: {' > '.join(cycle)}") from error
    caused = {name for beat in plot.beats for name in beat.causes}
    for beat in plot.beats:
        for other in _leads_to(beat):
            if beats[other].number <= beat.number:
                raise BeatError(beat, f'leads to "{other}", which doesn\'t come after it')
        first, last = beat is plot.beats[0], beat is plot.beats[-1]
        if (beat.stage == "beginning") != first or (beat.stage == "ending") != last:
            raise BeatError(
                beat, "is out of place: the first beat alone is the beginning, and the last alone the ending"
            )
        # Causes run forward, so a beat with a cause and an effect lies on a path from the beginning to the ending.
        if not first and beat.name not in caused:
            raise BeatError(beat, "is stranded: nothing causes it")
        if not last and not beat.causes:
            raise BeatError(beat, "is stranded: it causes nothing")
    for element in plot.elements:
        if not any(element in beat.elements for beat in plot.beats):
            raise InputError(f'No beat carries "{element}", which the premise asks for.')
    return plot


def _leads_to(beat: Beat) -> list[str]:
    return [name for edge in EDGES for name in getattr(beat, edge)]
