"""Where in story time something goes. Its place is a text that sorts in story order, and never changes by itself.

A place is MINUTE|TICK.N, so ties go by tick. What is put straight after a moment has MOMENT/TICK.N.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

from untold.engine.world.time.dates import FIRST_DAY, Span, after_waiting, span_of
from untold.schema.records import Scene, StoredStep

END = "~"
HALF_A_DAY = 12 * 60


def _at(minute: int) -> str:
    return f"{minute:012}|"


OPENING = _at(0)


def minute_of(sequence: str) -> int:
    return int(sequence[:12]) or FIRST_DAY


def end_of(sequence: str) -> str:
    """The moment just after a step and all that was recorded with it."""
    return f"{sequence.rpartition('.')[0]}.99999"


def just_before(sequence: str) -> str:
    """A moment after all that comes before a step."""
    start, _, number = sequence.rpartition(".")
    return f"{start}.{int(number) - 1:05}{END}"


@dataclass(frozen=True)
class Spot:
    """A place for the steps of one change."""

    prefix: str = _at(FIRST_DAY)
    date: str = ""
    flashback: bool = False
    behind: bool = False  # The world had gone on past it by the time that it was recorded.

    @classmethod
    def of(cls, scene: Scene) -> "Spot":
        return cls(_prefix_of(scene.sequence), scene.date, scene.flashback, scene.behind)

    @property
    def minute(self) -> int:
        return minute_of(self.prefix)

    def start(self, tick: int) -> str:
        """The moment just before them."""
        return f"{self.prefix}{tick:09}"

    def sequence(self, tick: int, number: int) -> str:
        return f"{self.start(tick)}.{number:05}"


def _prefix_of(sequence: str) -> str:
    return sequence[: -len(Spot("").sequence(0, 0))]


def at_tick(step: StoredStep, tick: int) -> StoredStep:
    """The same step in the same place, as part of another change."""
    spot = Spot(_prefix_of(step.sequence))
    return step.model_copy(update={"id": f"{tick}.{step.number}", "sequence": spot.sequence(tick, step.number)})


@dataclass(frozen=True)
class Timing:
    """What a text says of when it is set."""

    date: str | None = None
    flashback: bool = False
    continues: bool = False  # It goes straight on from the scene before, even if that is a flashback.


class Order(ABC):
    """Finds places among a world's steps, whether those are stored or in memory."""

    @abstractmethod
    def last_before(self, moment: str) -> StoredStep | None: ...

    @abstractmethod
    def scenes(self) -> list[Scene]:
        """Of every story, in reading order. Their text may be left out."""

    def latest(self) -> Spot:
        last = self.last_before(END)
        return Spot(_at(minute_of(last.sequence)), last.date) if last else Spot()

    def after(self, moment: str) -> Spot:
        last = self.last_before(f"{moment}/")
        return Spot(f"{moment}/", last.date if last else "")

    def on(self, date: str, insist: bool = False, now: Spot | None = None) -> Spot:
        return self._within(span_of(date, (now or self.latest()).minute, insist))

    def waited(self, duration: str) -> Spot:
        return self._within(after_waiting(duration, self.latest().minute))

    def until(self, date: str) -> tuple[int, str]:
        """A date's first minute, and the moment at its end."""
        span = span_of(date, self.latest().minute)
        return span.start, _at(span.end)

    def for_scene(self, story: str, timing: Timing | None = None) -> Spot:
        """It follows its story's last scene that is no flashback, unless it says otherwise."""
        timing, latest = timing or Timing(), self.latest()
        if latest == Spot() and timing == Timing():  # An undated world has only one moment to follow.
            return latest
        scenes = self.scenes()
        own = [scene for scene in scenes if scene.story == story]
        now = self._present(own, scenes, latest)
        if own and own[-1].flashback and (timing.continues or timing.flashback):
            base = replace(Spot.of(own[-1]), flashback=True)
        else:
            base = now
        spot = self.on(timing.date, insist=True, now=base) if timing.date else base
        back = now.minute - spot.minute
        if not timing.flashback and not base.flashback and back < HALF_A_DAY:
            spot = now if back > 0 else spot  # "Morning" is no flashback at ten.
            return replace(spot, behind=spot.minute < latest.minute)
        if back > 0 or not own:
            return Spot(spot.prefix, spot.date, flashback=bool(own), behind=spot.minute < latest.minute)
        if base.flashback:
            return replace(base, date=spot.date)
        # No date puts it in the past, so it goes just before its story's first scene.
        first = min(scene.sequence for scene in own if not scene.flashback or scene is own[0])
        earlier = self.last_before(first.rpartition(".")[0])
        return Spot(f"{end_of(earlier.sequence) if earlier else OPENING}/", spot.date if timing.date else "", True)

    def _present(self, own: list[Scene], scenes: list[Scene], latest: Spot) -> Spot:
        """A story keeps up with what is recorded between its scenes, unless it is set earlier or has been overtaken."""
        last = next((scene for scene in reversed(own) if not scene.flashback), None)
        if last and (last.behind or any(minute_of(other.sequence) > minute_of(last.sequence) for other in scenes)):
            return Spot(_at(minute_of(last.sequence)), last.date)
        return latest

    def _within(self, span: Span) -> Spot:
        """After whatever else that day or month has."""
        last = self.last_before(_at(span.end))
        return Spot(_at(max(span.start, int(last.sequence[:12]) if last else 0)), span.date)
