"""What the planner is working on, numbered so that a model can point at things."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from untold.engine.context import Context
from untold.engine.planning.check import situations_of, unpaid
from untold.engine.planning.inventions import admit_complication
from untold.engine.sight.texts import with_drawn_description
from untold.engine.store.view import View
from untold.engine.world.snapshot import Snapshot
from untold.schema.errors import ReplyError
from untold.schema.plots import Plot
from untold.schema.proposals import ProposedSecret
from untold.schema.records import Beat, Ids, Scene, Situation, Story
from untold.schema.screening import Screening

PEOPLE, THREADS, COMMON_FACTS, PLACES = 12, 8, 12, 12
SCENES, BEATS_BACK, LAST_PAGE_CHARACTERS = 40, 12, 2000


@dataclass
class Board:
    """`snapshot` is a working copy, which gathers what the planner adds: people, places, ties, twists and backstory."""

    story: Story
    context: Context
    snapshot: Snapshot
    plot: Plot
    people: Ids = ()
    secrets: list[str] = field(default_factory=list)
    scenes: tuple[Scene, ...] = ()
    screenings: Mapping[str, Screening] = field(default_factory=dict)
    stored: tuple[Beat, ...] = ()  # The beats that the world has, which a commit replaces.
    story_changes: dict[str, Any] = field(default_factory=dict)  # Those that are still to be committed.
    calls: int = 0

    @classmethod
    def of(cls, view: View, story: Story, plot: Plot, context: Context) -> "Board":
        """It has the heaviest threads as they now stand, and whatever the plan rests on."""
        threads = view.threads(context.rules, story.cast, THREADS)
        at_stake = [thread.id for thread in threads if any(gap.stake for gap in thread.gaps)]
        near = plot.model_copy(update={"beats": plot.beats[-len(plot.ahead) - BEATS_BACK :]})
        # A name that is nobody's holds only what is common knowledge.
        common = [known.id for known in view.knowledge("") if known.public][:COMMON_FACTS]
        snapshot = view.snapshot([*at_stake, *plot.facts, *situations_of(plot), *common], None)
        own = [id for id in plot.facts if id in snapshot.situations and not snapshot.situations[id].common]
        secrets = list(dict.fromkeys((*own, *at_stake, *sorted(situations_of(near)))))
        lies = [rival.id for id in secrets[:2] for rival in snapshot.rivals(id)[:1] if rival.truth == "false"]
        people = _people(story, plot, secrets, snapshot)
        for note in view.notes(list(people)):
            snapshot.load(note)
        secrets, scenes = list(dict.fromkeys((*secrets, *lies))), tuple(view.scenes(story.id, SCENES))
        return cls(
            story, context, snapshot, plot, people, secrets, scenes, view.screenings(), view.plot(story.id).beats
        )

    @property
    def seed(self) -> int:
        """A new one each time it is read, so that no two requests share a seed."""
        self.calls += 1
        return self.story.seed + self.snapshot.tick * 1000 + self.calls

    def change_story(self, **fields: Any) -> None:
        self.story_changes |= {name: value for name, value in fields.items() if value != getattr(self.story, name)}
        self.story = self.story.model_copy(update=fields)

    def inputs(self, beats: tuple[Beat, ...] = ()) -> dict[str, Any]:
        """The fields of `PlanInputs`."""
        snapshot, plot, terse = self.snapshot, self.plot, self.context.weak_planner
        scenes = self.scenes[-4:] if terse else self.scenes
        return {
            "story": self.story,
            "plot": plot,
            "terse": terse,
            "so_far": [f"{scene.heading}: {scene.summary}" for scene in scenes if scene.summary],
            "last_page": scenes[-1].text[-(600 if terse else LAST_PAGE_CHARACTERS) :] if scenes else "",
            "people": [with_drawn_description(snapshot.entities[id], snapshot, self.screenings) for id in self.people],
            "viewpoints": [snapshot.name(id) for id in plot.viewpoints if id in snapshot.entities],
            "places": self._places(),
            "common": [situation.statement for situation in snapshot.situations.values() if situation.common],
            "secrets": [self._secret(snapshot.situations[id]) for id in self.secrets],
            "unpaid": [text for _, text in unpaid([beat for beat in plot.beats if beat.number <= plot.written])],
            "beats": [self._shown(beat) for beat in beats],
        }

    def add_secret(self, proposed: ProposedSecret) -> str:
        """It stays open, not true: only a scene makes a fact."""
        if not self.story.invent:
            raise ReplyError("this story may invent nothing")
        invention = admit_complication(proposed, self.people, self.snapshot, False, self.context.weak_planner)
        replace(invention, undecided=True).put_into(self.snapshot, self.context.rules)
        id = invention.file.situations[0].id
        assert id, "An admitted complication has an id."
        self.secrets.append(id)
        return id

    def _places(self) -> list[str]:
        """Those that the story has used come first."""
        used = [*(beat.location for beat in reversed(self.plot.beats)), *(scene.location for scene in self.scenes)]
        every = {place.id: place.name for place in self.snapshot.of_kind("location")}
        return [every[id] for id in dict.fromkeys((*used, *every)) if id in every][:PLACES]

    def _secret(self, situation: Situation) -> str:
        snapshot, holders = self.snapshot, []
        for id in self.people:
            if (stance := snapshot.stance(id, situation.id)) and stance.holds:
                holders.append(
                    f"{snapshot.name(id)} (a suspicion)" if stance.stance == "suspects" else snapshot.name(id)
                )
        truth = {"false": "A lie. ", "later": "It hasn't happened yet. "}.get(situation.truth, "")
        reader = " The reader has been told." if snapshot.holds(self.story.reader, situation.id) else ""
        return f"{situation.statement} ({truth}Held by {', '.join(holders) or 'nobody'}.{reader})"

    def _shown(self, beat: Beat) -> str:
        def numbers(ids: Ids, among: Ids | list[str]) -> list[int]:
            return [among.index(id) + 1 for id in ids if id in among]

        fields = {
            "people": numbers(beat.characters, self.people),
            **{key: numbers(getattr(beat, key), self.secrets) for key in ("opens", "discloses", "learns", "relies")},
            "elements": numbers(beat.elements, self.plot.elements),
            "foreshadows": [self.plot.beat(name).number for name in beat.foreshadows],
            "builds_suspense": [self.plot.beat(name).number for name in beat.builds_suspense],
            "plants": list(beat.plants),
            "deadlines": list(beat.deadlines),
            "pays_off": list(beat.pays_off),
            "words": beat.words,
        }
        place = self.snapshot.name(beat.location) if beat.location in self.snapshot.entities else ""
        notes = [
            "written" if beat.number <= self.plot.written else beat.stage,
            "the author's own" if beat.authored else "",
            "in summary" if beat.in_summary else "",
            beat.when,
            place,
        ]
        texts = {"": beat.description, "Outcome: ": beat.outcome, "Feels: ": beat.feels}
        said = " ".join(f"{label}{text}" for label, text in texts.items() if text)
        facts = " ".join(f"{name}={value}" for name, value in fields.items() if value)
        return f"{beat.number}. ({'; '.join(filter(None, notes))}) {said} {facts}"


def _people(story: Story, plot: Plot, secrets: list[str], snapshot: Snapshot) -> Ids:
    """Whom the plan may use: the lead, those already in it, those with a stake in a secret, and then the rest."""
    planned = [id for beat in reversed(plot.beats) for id in beat.characters]
    situations = [snapshot.situations[id] for id in secrets]
    staked = [id for situation in situations for id in (*situation.concerns, *situation.involves, *situation.by)]
    cast = story.cast or snapshot.living()
    named = snapshot.names.people_in(plot.treatment)
    ranked = dict.fromkeys((story.lead, *plot.viewpoints, *planned, *named, *staked, *cast))
    people = [snapshot.entities[id] for id in ranked if id and id in cast]
    return tuple(
        person.id
        for person in people
        if person.living and not person.player and (person.id in planned or not person.extra)
    )[:PEOPLE]
