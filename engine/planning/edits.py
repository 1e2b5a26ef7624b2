"""The five operations on a plan, and the splitting of a beat. Each gives a sound plot, or raises."""

from untold.engine.planning.structure import EDGES, BeatError, sound, with_payoffs_matched
from untold.engine.world.text.words import coverage
from untold.schema.plots import Operation, Plot
from untold.schema.records import Beat

_BROUGHT_ABOUT = ("discloses", "learns", "relies", "characters", "viewpoint", "twist")


def edited(plot: Plot, operation: Operation, at: Beat, to: Beat | None, content: Beat) -> Plot:
    """`content` is the beat as revised, or the new one. A bridge or a twist goes in just before `at`."""
    if at.number <= plot.written:
        raise BeatError(at, "has been written already")
    if at.authored and operation not in ("bridge", "twist"):
        raise BeatError(at, "is in the author's own words")
    match operation:
        case "revise":
            return _checked(plot.with_beat(_revised(plot, at, content)))
        case "bridge" | "twist":
            return _checked(_inserted(plot, at, content, operation == "twist"))
        case "suspense" | "foreshadow":
            edge = "foreshadows" if operation == "foreshadow" else "builds_suspense"
            if to is None:
                raise BeatError(at, "is given nothing to lead to")
            planted = _revised(plot, at, content) if content != at else at
            linked = planted.model_copy(update={edge: tuple(dict.fromkeys((*getattr(at, edge), to.name)))})
            return _checked(plot.with_beat(linked))


def _checked(plot: Plot) -> Plot:
    return sound(with_payoffs_matched(plot))


def _revised(plot: Plot, old: Beat, content: Beat) -> Beat:
    if content == old:
        raise BeatError(old, "is given nothing to say")
    elsewhere = {element for beat in plot.beats if beat is not old for element in beat.elements}
    only_here = [element for element in old.elements if element not in elsewhere]
    for element in only_here:
        # A model can keep the tag and lose the thing.
        if coverage(element, old.description) >= 0.5 and not coverage(element, content.description):
            raise BeatError(old, f'would lose "{element}", which the premise asks for')
    return content.model_copy(update={"elements": tuple(dict.fromkeys((*content.elements, *only_here)))})


def _inserted(plot: Plot, before: Beat, content: Beat, twist: bool) -> Plot:
    index = plot.beats.index(before)
    if index == 0:
        raise BeatError(before, "can have nothing before it")
    if not content.description:
        raise BeatError(before, "is given nothing to come before it")
    previous = plot.beats[index - 1]
    stage = "falling" if before.stage in ("falling", "ending") and previous.stage in ("climax", "falling") else "rising"
    new = content.model_copy(update={"stage": stage, "causes": (before.name,), "twist": twist, "title": before.title})
    causes = (*(name for name in previous.causes if name != before.name), new.name)
    beats = [*plot.beats[: index - 1], previous.model_copy(update={"causes": causes}), new, *plot.beats[index:]]
    return plot.with_beats(beats)


def split(plot: Plot, whole: Beat, parts: list[Beat]) -> Plot:
    """The first part sets up what the whole did, and the last brings it about. Each remembers its ancestors."""
    last = len(parts) - 1
    peak = 0 if whole.stage == "beginning" else last
    lesser = "falling" if whole.stage in ("falling", "ending") else "rising"

    def carrier(element: str) -> Beat:
        return max(parts, key=lambda part: coverage(element, part.description))

    made = []
    for index, part in enumerate(parts):
        needs_whole_cast = index in (0, last) and (whole.discloses or whole.opens)
        update = {
            "stage": whole.stage if index == peak else lesser,
            "ancestors": (*whole.ancestors, whole.description)[-3:],
            "elements": tuple(element for element in whole.elements if carrier(element) is part),
            "characters": whole.characters if needs_whole_cast or not part.characters else part.characters,
            "viewpoint": whole.viewpoint if needs_whole_cast or not part.characters else part.viewpoint,
            "opens": whole.opens if index == 0 else (),
            "relies": (),
            "discloses": (),
            "learns": (),
            "title": whole.title,
            "plants": whole.plants if index == 0 else (),
            "deadlines": whole.deadlines if index == 0 else (),
            "pays_off": whole.pays_off if index == last else (),
            "words": whole.words,
            "causes": (parts[index + 1].name,) if index < last else (),
        }
        if index == last:  # It keeps the whole's name, so what foreshadowed that still finds its payoff.
            update |= whole.model_dump(include={"id", "name", *_BROUGHT_ABOUT, *EDGES})
        elif index == last - 1:
            update["causes"] = (whole.name,)
        made.append(part.model_copy(update=update))
    at = plot.beats.index(whole)
    earlier = [
        beat.model_copy(update={"causes": tuple(made[0].name if name == whole.name else name for name in beat.causes)})
        for beat in plot.beats[:at]
    ]
    return sound(plot.with_beats([*earlier, *made, *plot.beats[at + 1 :]]))
