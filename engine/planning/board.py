"""What the planner is working on, numbered so that a model can point at things."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from untold.engine.context import Context
from untold.engine.planning.check import situations_of
from untold.engine.planning.inventions import admit_complication
from untold.engine.reading.gate.evidence import items
from untold.engine.sight.texts import with_drawn_description
from untold.engine.store.view import View
from untold.engine.world.from_file import opening
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import one_line
from untold.schema.errors import ReplyError
from untold.schema.plots import Plot, ProposedBeat
from untold.schema.proposals import ProposedSecret
from untold.schema.records import Beat, Ids, Situation, Story
from untold.schema.screening import Screening

PEOPLE, THREADS, COMMON_FACTS, PLACES = 8, 8, 6, 8


@dataclass
class Board:
    """`snapshot` is a working copy, which gathers what the planner adds: ties, twists and backstory."""

    story: Story
    context: Context
    snapshot: Snapshot
    plot: Plot
    people: Ids
    secrets: list[str]
    so_far: str
    screenings: Mapping[str, Screening]
    calls: int = field(default=0)

    @classmethod
    def of(cls, view: View, story: Story, plot: Plot, context: Context) -> "Board":
        threads = view.threads(context.rules, story.cast, THREADS)
        at_stake = [thread.id for thread in threads if any(gap.stake for gap in thread.gaps)]
        secrets = list(dict.fromkeys((*at_stake, *sorted(situations_of(plot)))))
        # A name that is nobody's holds only what is common knowledge.
        common = [known.id for known in view.knowledge("") if known.public][:COMMON_FACTS]
        snapshot = view.snapshot([*secrets, *common], None)
        lies = [rival.id for id in secrets[:2] for rival in snapshot.rivals(id)[:1] if rival.truth == "false"]
        people = _people(story, plot, secrets, snapshot)
        for note in view.notes(list(people)):
            snapshot.load(note)
        secrets = list(dict.fromkeys((*secrets, *lies)))
        return cls(story, context, snapshot, plot, people, secrets, _so_far(view, story), view.screenings())

    @property
    def seed(self) -> int:
        """A new one each time it is read, so that no two requests share a seed."""
        self.calls += 1
        return self.story.seed + self.snapshot.tick * 1000 + self.calls

    def inputs(self, beats: tuple[Beat, ...] = ()) -> dict[str, Any]:
        """The fields of `PlanInputs`."""
        snapshot = self.snapshot
        return {
            "story": self.story,
            "plot": self.plot,
            "so_far": self.so_far,
            "people": [with_drawn_description(snapshot.entities[id], snapshot, self.screenings) for id in self.people],
            "places": [place.name for place in snapshot.of_kind("location")][:PLACES],
            "common": [situation.statement for situation in snapshot.situations.values() if situation.common],
            "secrets": [self._secret(snapshot.situations[id]) for id in self.secrets],
            "beats": [self._shown(beat) for beat in beats],
        }

    def beat(self, proposed: ProposedBeat, taken: Ids = ()) -> Beat:
        """A number that points at nothing is left out."""
        discloses = items(self.secrets, proposed.discloses)[:2]
        return self.plot.new_beat(
            taken,
            stage="rising",
            description=one_line(proposed.what, 400),
            characters=items(self.people, proposed.people)[: self.context.rules.scene_cast] or self.people[:2],
            feels=one_line(proposed.feels, 80),
            opens=items(self.secrets, proposed.opens),
            discloses=discloses,
            relies=tuple(id for id in items(self.secrets, proposed.relies) if id not in discloses),
            elements=items(self.plot.elements, proposed.elements),
        )

    def add_secret(self, proposed: ProposedSecret) -> str:
        """It stays open, not true: only a scene makes a fact."""
        if not self.story.invent:
            raise ReplyError("this story may invent nothing")
        invention = admit_complication(proposed, self.people, self.snapshot, False, self.context.weak_writer)
        file = invention.novel_in(self.snapshot)
        for record in opening(file, self.snapshot, self.context.rules).values():
            undecided = isinstance(record, Situation) and record.true
            self.snapshot.put(record.model_copy(update={"truth": "open"}) if undecided else record)
        id = file.situations[0].id
        assert id, "An admitted complication has an id."
        self.secrets.append(id)
        return id

    def _secret(self, situation: Situation) -> str:
        holders = [self.snapshot.name(id) for id in self.people if self.snapshot.holds(id, situation.id)]
        truth = {"false": "A lie. ", "later": "It hasn't happened yet. "}.get(situation.truth, "")
        return f"{situation.statement} ({truth}Held by {', '.join(holders) or 'nobody'}.)"

    def _shown(self, beat: Beat) -> str:
        def numbers(ids: Ids, among: Ids | list[str]) -> list[int]:
            return [among.index(id) + 1 for id in ids if id in among]

        fields = {
            "people": numbers(beat.characters, self.people),
            "opens": numbers(beat.opens, self.secrets),
            "discloses": numbers(beat.discloses, self.secrets),
            "relies": numbers(beat.relies, self.secrets),
            "elements": numbers(beat.elements, self.plot.elements),
            "foreshadows": [self.plot.beat(name).number for name in beat.foreshadows],
            "builds_suspense": [self.plot.beat(name).number for name in beat.builds_suspense],
        }
        facts = " ".join(f"{name}={value}".replace(" ", "") for name, value in fields.items() if value)
        stage = "written" if beat.number <= self.plot.written else beat.stage
        feels = f"Feels: {beat.feels}. " if beat.feels else ""
        return f"{beat.number}. ({stage}) {beat.description} {feels}{facts}"


def _people(story: Story, plot: Plot, secrets: list[str], snapshot: Snapshot) -> Ids:
    """Whom the plan may use: the lead, those already in it, those with a stake in a secret, and then the rest."""
    planned = [id for beat in plot.beats for id in beat.characters]
    situations = [snapshot.situations[id] for id in secrets]
    staked = [id for situation in situations for id in (*situation.concerns, *situation.involves)]
    cast = story.cast or snapshot.living()
    ranked = [
        snapshot.entities[id] for id in dict.fromkeys((story.lead, *planned, *staked, *cast)) if id and id in cast
    ]
    return tuple(person.id for person in ranked if person.living and not person.player and not person.extra)[:PEOPLE]


def _so_far(view: View, story: Story) -> str:
    """The last few scenes' summaries, and how the last one ends."""
    recent = view.scenes(story.id, 4)
    if not recent:
        return ""
    summaries = " ".join(scene.summary for scene in recent)
    return f"{summaries} …{recent[-1].text[-600:]}".strip()
