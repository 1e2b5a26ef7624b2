"""The questions that can be asked of one world, inside one transaction."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter

from untold.engine.store.connection import Transaction
from untold.engine.store.cypher_text import ALL, SURE, thread_parameters
from untold.engine.store.graph import Row, change_key, record_of, version_of
from untold.engine.world.names import slug
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.words import plain_words, words
from untold.schema.changes import Change, History, Version
from untold.schema.continuity import Finding
from untold.schema.errors import InputError
from untold.schema.names import fold, unknown
from untold.schema.plots import Plot, Round
from untold.schema.records import (
    Account,
    Beat,
    Correction,
    Entity,
    Frozen,
    Note,
    Plan,
    Record,
    Scene,
    Situation,
    Source,
    StoredStep,
    Story,
    Treatment,
)
from untold.schema.results import Knowledge, Lead, StoryInfo, Thread
from untold.schema.screening import Screening
from untold.schema.settings import Rules

M = TypeVar("M", bound=Frozen)


@cache
def _knowledge() -> TypeAdapter[list[Knowledge]]:
    return TypeAdapter(list[Knowledge])


@dataclass(frozen=True)
class Known(Generic[M]):
    """Some of a world's records by id, as of one committed change."""

    tick: int = 0
    write: str | None = None
    records: dict[str, M] = field(default_factory=dict)


@dataclass
class Cache:
    """What is needed whole at every scene, kept so that only what has changed since is fetched."""

    entities: Known[Entity] = field(default_factory=Known)
    situations: Known[Situation] = field(default_factory=Known)
    screenings: dict[str, Screening] = field(default_factory=dict)
    last_screening: int = 0
    log: list[Change] = field(default_factory=list)


class View:
    """A world standing still: it holds the world's lock for as long as its transaction lasts."""

    def __init__(self, transaction: Transaction, world_name: str, tick: int, cache: Cache) -> None:
        self.transaction = transaction
        self.cache = cache
        self._committed = tick
        self.world_name = world_name
        self.tick = tick

    def run(self, name: str, /, **parameters: Any) -> list[Row]:
        return self.transaction.run(name, world=self.world_name, **parameters)

    def snapshot(self, situations: Iterable[str] = (), people: Sequence[str] | None = ()) -> Snapshot:
        """Every entity and guise; these situations with their rivals and stances; the ties of `people` (None: all)."""
        known = self.cache.entities
        asked = {"keys": [f"situation:{id}" for id in situations], "people": people, "last_key": change_key(self.tick)}
        (row,) = self.run("read/snapshot", known_key=change_key(known.tick), known_write=known.write, **asked)
        entities = {fields["id"]: Entity(**fields) for fields in row["entities"]}
        if len(entities) < row["count"]:  # Only those that have changed since were sent.
            entities = known.records | entities
        if len(entities) > row["count"]:  # Some in the cache have been removed, so all are fetched again.
            (row,) = self.run("read/snapshot", known_key="", known_write=None, **asked)
            entities = {fields["id"]: Entity(**fields) for fields in row["entities"]}
        if self.tick == self._committed:
            self.cache.entities = Known(self.tick, row["write"], entities)
        return Snapshot([*map(record_of, row["records"]), *(entities[id] for id in sorted(entities))], self.tick)

    def situations(self) -> dict[str, Situation]:
        """Every situation that there is now, without its stances."""
        known = self.cache.situations
        keys = {"known_key": change_key(known.tick), "last_key": change_key(self.tick)}
        (row,) = self.run("read/situations", known_write=known.write, **keys)
        situations = dict(known.records) if row["touched"] is not None else {}
        for key in row["touched"] or ():
            situations.pop(key.removeprefix("situation:"), None)
        situations |= {fields["id"]: Situation(**fields) for fields in row["situations"]}
        if self.tick == self._committed:
            self.cache.situations = Known(self.tick, row["write"], situations)
        return situations

    def screenings(self) -> Mapping[str, Screening]:
        """By key. It goes on showing whatever is kept later through the same store."""
        for row in self.run("read/screenings", after=self.cache.last_screening):
            screening = Screening.model_validate_json(row["json"])
            self.cache.screenings[screening.key] = screening
            self.cache.last_screening = row["serial"]
        return self.cache.screenings

    def familiar(self, character: str, at: int | None = None) -> frozenset[str]:
        """The situations that someone has a stance on, had one on until the story ended it, or has said or heard."""
        (row,) = self.run("read/familiar", character=character, at=self.tick if at is None else at)
        return frozenset(row["ids"])

    def once_common(self, ended: Iterable[str]) -> frozenset[str]:
        """Of some situations that have ended, those that everyone knew until then."""
        keys = [f"situation:{id}" for id in ended]
        records = (version.record for version in self.versions(keys)) if keys else ()
        last_true = {record.id: record for record in records if isinstance(record, Situation) and record.true}
        return frozenset(id for id, situation in last_true.items() if situation.public)

    def notes(self, entities: Iterable[str]) -> list[Note]:
        return [Note(**row["record"]) for row in self.run("read/nodes", keys=[f"note:{id}" for id in entities])]

    def attended(
        self, character: str | None, story: str | None, last: int, before: str | None = None
    ) -> list[tuple[Scene, Account | None]]:
        """The last scenes that someone was in, oldest first. Those from before format 3 have no account."""
        rows = self.run("read/attended", character=character, story=story, limit=last, before=before)
        return [
            (Scene(**row["scene"]), Account(**row["account"]) if row["account"] else None) for row in reversed(rows)
        ]

    def whole(self, at: int | None = None) -> Snapshot:
        at = self.tick if at is None else at
        return Snapshot((version.record for version in self.versions(at=at)), at)

    def versions(
        self, subjects: Iterable[str] | None = None, at: int | None = None, changed: Sequence[int] | None = None
    ) -> list[Version]:
        """Records past and present, narrowed to some subjects, to one tick, or to those that some ticks changed."""
        subjects = None if subjects is None else sorted(set(subjects))
        return [
            version_of(row["version"]) for row in self.run("read/versions", subjects=subjects, at=at, changed=changed)
        ]

    def history(self) -> History:
        changes, screenings = self._prefixed(Change, "change:"), self.screenings().values()
        versions, findings = tuple(self.versions()), tuple(self.findings())
        return History(changes=tuple(changes), versions=versions, screenings=tuple(screenings), findings=findings)

    def findings(self) -> list[Finding]:
        return [Finding(**row["finding"]) for row in self.run("read/findings")]

    def log(self) -> list[Change]:
        """Every change, without its subjects."""
        known = self.cache.log
        keys = {"known_key": change_key(len(known)), "last_key": change_key(self.tick)}
        (row,) = self.run("read/log", known_write=known[-1].write if known else None, **keys)
        log = [*(known if row["continues"] else ()), *(Change(**change) for change in row["changes"])]
        self.cache.log = log[: self._committed]
        return log

    def write(self, id: str) -> list[Change]:
        return [Change(**row["change"]) for row in self.run("read/write", write=id)]

    def sources(self) -> list[Source]:
        return self._prefixed(Source, "source:")

    def corrections(self) -> list[Correction]:
        """In the order in which they were first made."""
        return self._prefixed(Correction, "correction:")

    def steps(self) -> list[StoredStep]:
        return sorted(self._prefixed(StoredStep, "step:"), key=lambda step: step.sequence)

    def about(self, entities: Collection[str]) -> list[str]:
        """The situations that give these entities' whereabouts, lives and details."""
        return [row["id"] for row in self.run("read/about", entities=sorted(entities))] if entities else []

    def steps_of(self, tick: int) -> list[StoredStep]:
        return sorted(self._prefixed(StoredStep, f"step:{tick}."), key=lambda step: step.number)

    def records(self, keys: Iterable[str]) -> list[Record]:
        """Those of these nodes that there are now."""
        return [record_of(row["record"]) for row in self.run("read/nodes", keys=sorted(keys))]

    def story(self, name: str | None) -> Story:
        """By id or title. No name is needed in a world with one story."""
        stories = self._prefixed(Story, "story:")
        if not name:
            if len(stories) == 1:
                return stories[0]
            choices = ", ".join(story.id for story in stories) or "this world has none yet"
            raise InputError(f"Say which story: {choices}.")
        by_id = [story for story in stories if fold(story.id) == fold(name)]
        by_title = [story for story in stories if fold(story.title) == fold(name)]
        if found := by_id or by_title:
            return found[0]
        raise unknown("story", name, (story.id for story in stories))

    def story_titled(self, title: str) -> Story | None:
        """The story that a new one of this title would clash with."""
        stories = self._prefixed(Story, "story:")
        alike = [story for story in stories if fold(story.title) == fold(title) or story.id == slug(title)]
        return min(alike, key=lambda story: story.id != slug(title), default=None)

    def stories(self) -> list[StoryInfo]:
        return [StoryInfo(**row) for row in self.run("read/stories")]

    def scenes(self, story: str, last: int = ALL) -> list[Scene]:
        return self._prefixed(Scene, f"scene:{story}:", last)

    def last_scene(self, story: str) -> Scene | None:
        return next(iter(self.scenes(story, 1)), None)

    def written(self, story: str) -> int:
        """How many scenes it has so far, a closing aside."""
        last = self.last_scene(story)
        return last.number if last else 0

    def plan_records(self, story: str) -> list[Record]:
        return [version.record for version in self.versions([f"plan:{story}"], self.tick)]

    def plot(self, story: str, required: bool = False) -> Plot:
        records = self.plan_records(story)
        plan = next((record for record in records if isinstance(record, Plan)), None)
        if not plan:
            if required:
                raise InputError(f'"{story}" has no plan.', "make_plan", story=story)
            return Plot(story=story, written=self.written(story))
        beats = sorted((record for record in records if isinstance(record, Beat)), key=lambda beat: beat.number)
        return Plot(
            **plan.model_dump(include=set(Treatment.model_fields)),
            story=story,
            beats=tuple(beats),
            written=self.written(story),
            rounds=tuple(map(Round.model_validate_json, plan.rounds)),
        )

    def stagings(self, story: str, threads: Iterable[str]) -> list[Scene]:
        """The story's scenes on these threads, without their text."""
        rows = self.run("read/stagings", story=story, keys=[f"situation:{id}" for id in threads])
        return [Scene(**row["record"]) for row in rows]

    def threads(
        self,
        rules: Rules,
        cast: Sequence[str] = (),
        limit: int = ALL,
        about: Sequence[str] = (),
        only: Sequence[str] | None = None,
        unsettled: bool = False,
    ) -> list[Thread]:
        """The heaviest threads, exactly, without scoring them all.

        A sample is scored first. No thread whose ceiling is below the lightest of those can make the list.
        """
        asked = thread_parameters(rules) | {"cast": cast or None, "about": about, "only": only, "limit": limit}

        def scored(**narrowing: object) -> list[Thread]:
            return [Thread(**row) for row in self.run("questions/threads", **asked | narrowing)]

        bounded = only is None and limit < ALL and rules.sure <= SURE
        sample = scored(sample=min(2 * limit, ALL), unsettled=True) if bounded else []
        least = sample[-1].weight - 1e-6 if len(sample) == limit else 0.0  # Weights are rounded.
        return scored(least=least, unsettled=unsettled)

    def knowledge(self, character: str, at: int | None = None, given_up: bool = False) -> list[Knowledge]:
        """With `given_up`, also what they have no stance on, but once held or made up, and know better than."""
        (row,) = self.run(
            "questions/knowledge", character=character, at=self.tick if at is None else at, given_up=given_up
        )
        return _knowledge().validate_python([*row["held"], *row["given_up"]])

    def relations(self, at: int) -> list[Situation]:
        return [Situation(**row) for row in self.run("questions/relations", at=at)]

    def recall(self, character: str, cue: str, around: Iterable[str], limit: int) -> list[str]:
        """The ids of the situations that come to a character's mind, likeliest first."""
        # Only lower-case letters and digits reach Lucene, so nothing in a text can be read as its syntax.
        terms = " ".join(plain_words(cue)[:40]) or "nothing"
        search = f'+world:"{" ".join(words(self.world_name))}" +statement:({terms})'
        rows = self.run(
            "questions/recall", character=character, search=search, around=list(around), tick=self.tick, limit=limit
        )
        return [row["id"] for row in rows]

    def latent(self, cast: Sequence[str], recent: Iterable[str]) -> list[Lead]:
        return [Lead(**row["lead"]) for row in self.run("questions/latent", cast=cast or None, recent=list(recent))]

    def _prefixed(self, model: type[M], prefix: str, last: int = ALL) -> list[M]:
        return [model(**row["record"]) for row in reversed(self.run("read/prefixed", prefix=prefix, limit=last))]
