"""The shape that every plan keeps: no cycle, no stranded beat, and nothing of the premise dropped."""

from graphlib import CycleError, TopologicalSorter

from untold.engine.world.text.words import coverage
from untold.schema.errors import InputError
from untold.schema.names import fold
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
        if (beat.stage == "beginning" and not first) or (beat.stage == "ending" and not last):
            raise BeatError(beat, "is out of place: only the first beat can be the beginning, and the last the ending")
        # Causes run forward, so a beat with a cause and an effect lies on a path from the beginning to the ending.
        if not first and beat.name not in caused:
            raise BeatError(beat, "is stranded: nothing causes it")
        if not last and not beat.causes:
            raise BeatError(beat, "is stranded: it causes nothing")
    planted: set[str] = set()
    for beat in plot.beats:
        for text in beat.pays_off:
            if fold(text) not in planted:
                raise BeatError(beat, f'pays off "{text}", which no earlier beat plants')
        planted.update(map(fold, (*beat.plants, *beat.deadlines)))
    for element in plot.elements if plot.complete else ():
        if not any(element in beat.elements for beat in plot.beats):
            raise InputError(f'No beat carries "{element}", which the premise asks for.')
    return plot


def _leads_to(beat: Beat) -> list[str]:
    return [name for edge in EDGES for name in getattr(beat, edge)]


def with_payoffs_matched(plot: Plot) -> Plot:
    """Each payoff in the words of the earlier plant that it means. One that means none is left out."""
    planted: list[str] = []
    beats = []
    for beat in plot.beats:
        meant = (text if text in planted else _meant(text, planted) for text in beat.pays_off)
        beats.append(beat.model_copy(update={"pays_off": tuple(dict.fromkeys(filter(None, meant)))}))
        planted += [*beat.plants, *beat.deadlines]
    return plot.with_beats(beats)


def _meant(text: str, planted: list[str]) -> str | None:
    shared = {plant: (coverage(text, plant), coverage(plant, text)) for plant in planted}
    best = max(shared, key=lambda plant: sum(shared[plant]), default=None)
    return best if best and max(shared[best]) >= 0.5 else None
