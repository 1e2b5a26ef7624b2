"""What every edit works with: the world, and the meaning of the names, steps and moments that it is given."""

from collections.abc import Callable
from dataclasses import dataclass, field

from untold.engine.store.history.moments import Moments
from untold.engine.store.view import View
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import content, negated
from untold.engine.world.things import named_situation
from untold.engine.world.time.cells import situations_in, taking_part
from untold.engine.world.time.chronicle import Chronicle
from untold.engine.world.time.order import Spot
from untold.engine.world.time.resolving import spot_for
from untold.schema.edits import Anchors, StepAnchor
from untold.schema.errors import InputError, UnknownNameError
from untold.schema.happenings import happening_of
from untold.schema.names import fold
from untold.schema.records import Entity, Situation, StoredStep, as_typed
from untold.schema.settings import Rules
from untold.schema.steps import Mark, Set, Step, Wait

ALIKE = 0.6  # The share of their words that two statements must have in common to be one fact, read twice.


@dataclass
class Made:
    """An edit, played in a chronicle whose snapshot was `before` at first."""

    summary: str
    before: Snapshot
    chronicle: Chronicle
    steps: list[StoredStep] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    name: str | None = None
    prose: list[str] = field(default_factory=list)


class Desk:
    """With `earlier`, the edit is being made again after a new reading."""

    def __init__(self, view: View, rules: Rules, remark: Callable[[str], None], earlier: Anchors | None) -> None:
        self.view = view
        self.rules = rules
        self.tick = view.tick + 1
        self.anchors = Anchors()
        self._earlier = earlier
        self._moments = Moments(view, rules, remark)
        self.order = self._moments.order

    @property
    def has_read_a_text(self) -> bool:
        return any(scene.source for scene in self.order.scenes())

    def whole(self) -> tuple[Snapshot, Chronicle]:
        """Today's world, and a chronicle on a copy of it."""
        before = self.view.whole()
        return before, Chronicle(before.copy(), self.rules)

    def situation(self, name: str) -> Situation:
        """By id, by statement, or by a few of its words."""
        wanted = self._earlier.statements.get(name) if self._earlier else None
        by_id = [found for found in self.view.records([f"situation:{name}"]) if isinstance(found, Situation)]
        if wanted and self._earlier:
            candidates = (*by_id, *self.view.situations().values())
            others = set(self._earlier.lookalikes) - {wanted}
            alike = [
                other for other in candidates if _likeness(wanted, other.statement) and other.statement not in others
            ]
            if not alike:
                raise InputError(f"The world no longer has this: {wanted}")
            found = max(alike, key=lambda other: _likeness(wanted, other.statement))
        else:
            found = by_id[0] if by_id else named_situation(self.view.situations(), name)
        self.anchors.statements[name] = found.statement
        if self.has_read_a_text:
            statements = (other.statement for other in self.view.situations().values() if other.id != found.id)
            self.anchors.lookalikes += tuple(other for other in statements if _likeness(found.statement, other))
        return found

    def subject(self, name: str, snapshot: Snapshot) -> Entity | Situation:
        """A name means an entity before it means a fact. A guise's name means the guise, and not its wearer."""
        if guise := guise_called(name, snapshot):
            return snapshot.situations[guise]
        is_fact = name in snapshot.situations and fold(name) not in snapshot.entities
        if not is_fact and not (self._earlier and name in self._earlier.statements) and snapshot.names.candidates(name):
            return snapshot.entity(name)
        try:
            return snapshot.situations[self.situation(name).id]
        except UnknownNameError:
            if len(name.split()) > 3:
                raise
            return snapshot.entity(name)

    def step(self, id: str) -> StoredStep:
        wanted = self._earlier.step if self._earlier else None
        if not wanted:
            found = self._moments.step(id)
        else:
            alike = [step for step in self.view.steps() if (step.scene, step.verb) == (wanted.scene, wanted.verb)]
            alike = [step for step in alike if _is_like(self._anchor(step), wanted)]
            if not alike:
                raise InputError("The text no longer has that step.")
            found = max(
                alike, key=lambda step: (len(set(self._anchor(step).people) & set(wanted.people)), step.id == id)
            )
        self.anchors.step = self._anchor(found)
        return found

    def spot(self, step: Step, after: str | None, insist: bool = False) -> Spot:
        """Where a step goes. Made again, it follows the same scene, even if the book has grown since."""
        scenes = sorted(self.order.scenes(), key=lambda scene: scene.sequence)
        by_number = after is None or after.replace(".", "").isdecimal()
        if self._earlier and self._earlier.scene and by_number and not getattr(step, "date", None):
            followed = next((scene for scene in scenes if scene.id == self._earlier.scene), None)
            if not followed and after is not None:
                raise InputError("The scene that it followed is gone.")
            overtaken = followed and followed is not scenes[-1] and not isinstance(step, Wait)
            after = as_typed(followed.id) if followed and overtaken else None
        spot = spot_for(step, self.order, None if after is None else self._moments.in_story(after), insist)
        self.anchors.scene = next(
            (scene.id for scene in reversed(scenes) if scene.sequence < spot.start(self.tick)), None
        )
        return spot

    def spot_if_given(self, after: str | None, date: str | None, insist: bool = False) -> Spot | None:
        return self.spot(Mark(mark="here", date=date), after, insist) if after is not None or date else None

    def _anchor(self, step: StoredStep) -> StepAnchor:
        happening = happening_of(step)
        keys = [f"situation:{id}" for id in (*situations_in(happening), step.situation) if id]
        statements = (
            tuple(found.statement for found in self.view.records(keys) if isinstance(found, Situation)) if keys else ()
        )
        people = (*taking_part(happening), *([happening.set] if isinstance(happening, Set) else []))
        return StepAnchor(scene=step.scene, verb=step.verb, statements=statements, people=people)


def guise_called(name: str, snapshot: Snapshot) -> str | None:
    wanted = fold(name).removeprefix("the ")
    if any(wanted == fold(entity.name).removeprefix("the ") for entity in snapshot.entities.values()):
        return None
    guises = (fact for fact in snapshot.situations.values() if fact.guise)
    return next((fact.id for fact in guises if fold(fact.guise or "").removeprefix("the ") == wanted), None)


def _likeness(one: str, other: str) -> float:
    """0 for statements of different facts."""
    share = len(content(one) & content(other)) / max(len(content(one) | content(other)), 1)
    return 1.0 if one == other else share if share >= ALIKE and negated(one) == negated(other) else 0.0


def _is_like(found: StepAnchor, wanted: StepAnchor) -> bool:
    if wanted.statements:
        return any(_likeness(one, other) for one in found.statements for other in wanted.statements)
    return wanted.verb == "gather" or found.people == wanted.people
