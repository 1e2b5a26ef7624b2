"""What the planner is working on, numbered so that a model can point at things."""

from dataclasses import dataclass, field

from untold.engine.beliefs.opening import opening
from untold.engine.gate.disclosures import item
from untold.engine.gate.inventions import admit_complication, one_line
from untold.engine.plot.rehearsal import situations_of
from untold.engine.store.view import View
from untold.engine.story.crew import Crew
from untold.schema.errors import ReplyError
from untold.schema.plots import Plot, ProposedBeat
from untold.schema.proposals import ProposedSecret
from untold.schema.records import Beat, Ids, Situation, Story
from untold.schema.snapshot import Snapshot

PEOPLE, THREADS = 8, 8


@dataclass
class Board:
    """`world` is a working copy, which gathers what the planner adds: ties, twists and backstory."""

    story: Story
    crew: Crew
    world: Snapshot
    plot: Plot
    people: Ids
    secrets: list[str]
    so_far: str = ""
    calls: int = field(default=0)

    @classmethod
    def of(cls, view: View, story: Story, plot: Plot, crew: Crew) -> "Board":
        threads = [
            each for each in view.threads(crew.rules, story.cast, THREADS) if any(gap.stake for gap in each.gaps)
        ]
        ids = list(dict.fromkeys((*(each.id for each in threads), *sorted(situations_of(plot)))))
        common = [each.id for each in view.knowledge("") if each.public][:6]
        world = view.snapshot([*ids, *common], None)
        lies = [rival.id for id in ids[:2] for rival in world.rivals(id)[:1] if rival.truth == "false"]
        staked = [id for each in ids for id in (*world.situations[each].concerns, *world.situations[each].involves)]
        planned = [id for beat in plot.beats for id in beat.characters]
        cast = story.cast or world.living()
        people = [id for id in dict.fromkeys((story.lead, *planned, *staked, *cast)) if id in cast]
        people = [id for id in people if (each := world.entities[id]).living and not each.player and not each.extra]
        recent = view.scenes(story.id, 4)
        so_far = " ".join(
            [*(each.summary for each in recent), *(f"…{each.text[-600:]}" for each in recent[-1:])]
        ).strip()
        return cls(story, crew, world, plot, tuple(people[:PEOPLE]), list(dict.fromkeys((*ids, *lies))), so_far)

    @property
    def seed(self) -> int:
        self.calls += 1
        return self.story.seed + self.world.tick * 1000 + self.calls

    def inputs(self, beats: tuple[Beat, ...] = ()) -> dict[str, object]:
        """What every planning template is shown. The planner may see everything."""
        world = self.world
        return {
            "story": self.story,
            "plot": self.plot,
            "so_far": self.so_far,
            "people": [world.entities[id] for id in self.people],
            "places": [each.name for each in world.of_kind("location")][:8],
            "common": [each.statement for each in world.situations.values() if each.common],
            "secrets": [self._secret(world.situations[id]) for id in self.secrets],
            "beats": [self._shown(beat) for beat in beats],
        }

    def beat(self, proposed: ProposedBeat, taken: Ids = ()) -> Beat:
        """A number that points at nothing is left out."""

        def ids(numbers: tuple[int, ...], among: Ids) -> Ids:
            return tuple(dict.fromkeys(filter(None, (item(among, number) for number in numbers))))

        secrets = tuple(self.secrets)
        discloses = ids(proposed.discloses, secrets)[:2]
        return self.plot.new_beat(
            taken,
            stage="rising",
            description=one_line(proposed.what, 400),
            characters=ids(proposed.people, self.people)[: self.crew.rules.scene_cast] or self.people[:2],
            feels=one_line(proposed.feels, 80),
            opens=ids(proposed.opens, secrets),
            discloses=discloses,
            relies=tuple(id for id in ids(proposed.relies, secrets) if id not in discloses),
            elements=ids(proposed.elements, self.plot.elements),
        )

    def add_secret(self, proposed: ProposedSecret) -> str:
        """It stays open, not true: only a scene makes a fact."""
        if not self.story.invent:
            raise ReplyError("this story may invent nothing")
        file = admit_complication(proposed, self.people, self.world, major=False).novel_in(self.world)
        for record in opening(file, self.world, self.crew.rules).values():
            undecided = isinstance(record, Situation) and record.true
            self.world.put(record.model_copy(update={"truth": "open"}) if undecided else record)
        self.secrets.append(id := file.situations[0].id or "")
        return id

    def _secret(self, situation: Situation) -> str:
        holders = [self.world.name(id) for id in self.people if self.world.holds(id, situation.id)]
        truth = {"false": "A lie. ", "later": "It hasn't happened yet. "}.get(situation.truth, "")
        return f"{situation.statement} ({truth}Held by {', '.join(holders) or 'nobody'}.)"

    def _shown(self, beat: Beat) -> str:
        def numbers(ids: Ids, among: Ids | list[str]) -> list[int]:
            return [among.index(id) + 1 for id in ids if id in among]

        fields = {
            "people": numbers(beat.characters, self.people),
            **{name: numbers(getattr(beat, name), self.secrets) for name in ("opens", "discloses", "relies")},
            "elements": numbers(beat.elements, self.plot.elements),
            **{
                name: [self.plot.beat(each).number for each in getattr(beat, name)]
                for name in ("foreshadows", "builds_suspense")
            },
        }
        facts = " ".join(f"{name}={value}".replace(" ", "") for name, value in fields.items() if value)
        state = "written" if beat.number <= self.plot.written else beat.stage
        return f"{beat.number}. ({state}) {beat.description} {f'Feels: {beat.feels}. ' if beat.feels else ''}{facts}"
