"""A world's history: changes on a clock, and the ticks between which each record held."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from untold.schema.continuity import Finding
from untold.schema.links import references
from untold.schema.records import Frozen, Ids, Record, StoredStep
from untold.schema.screening import Screening

FORMAT = 6

ChangeKind = Literal[
    "import",
    "record",
    "correction",
    "story",
    "complication",
    "scene",
    "edit",
    "rewrite",
    "lock",
    "plan",
    "simulation",
    "undo",
    "redo",
]


def newer_format(what: str, format: int) -> str:
    return f"{what} is in format {format}, and this Untold reads up to format {FORMAT}. Upgrade Untold to open it."


@dataclass(frozen=True)
class Edits:
    put: tuple[Record, ...] = ()
    drop: tuple[Record, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.put or self.drop)

    @property
    def subjects(self) -> set[str]:
        """Also the strands that its steps may change, even where they happened not to."""
        own = {record.subject for record in (*self.put, *self.drop)}
        return own.union(*(step.changes for step in self.steps))

    @property
    def steps(self) -> list[StoredStep]:
        return [record for record in (*self.put, *self.drop) if isinstance(record, StoredStep)]


@dataclass(frozen=True)
class Pending:
    """A change that has no tick yet."""

    kind: ChangeKind
    summary: str
    edits: Edits
    label: str = ""
    scene: str | None = None
    relied: frozenset[str] = field(default_factory=frozenset)
    reverses: str | None = None
    retroactive: bool = False

    def numbered(self, tick: int, write: str, time: str) -> "Change":
        referred_to = {key for record in self.edits.put for key in references(record)}
        touched = self.edits.subjects
        return Change(
            tick=tick,
            write=write,
            time=time,
            kind=self.kind,
            summary=self.summary,
            label=self.label,
            scene=self.scene,
            touched=tuple(sorted(touched)),
            relied=tuple(sorted(self.relied.union(*(step.reads for step in self.edits.steps)))),
            refers=tuple(sorted(referred_to - touched)),
            reverses=self.reverses,
            retroactive=self.retroactive,
        )


class Change(Frozen):
    tick: int
    write: str  # Shared by the changes of one commit, which land together and are undone together.
    time: str
    kind: ChangeKind
    summary: str
    label: str = ""
    scene: str | None = None
    touched: Ids = ()  # The subjects that it changed.
    relied: Ids = ()  # The subjects that it needed to be as they were.
    refers: Ids = ()  # The subjects that it needs only to exist.
    reverses: str | None = None  # The write that an undo takes back, or that a redo brings back.
    retroactive: bool = False  # It changes how the world stood at earlier moments of the story.


class Version(Frozen):
    record: Record
    since: int
    until: int | None = None

    def held_at(self, tick: int) -> bool:
        return self.since <= tick and (self.until is None or tick < self.until)


def by_key(versions: Iterable[Version]) -> dict[str, list[Version]]:
    grouped: dict[str, list[Version]] = {}
    for version in versions:
        grouped.setdefault(version.record.key, []).append(version)
    return grouped


class History(Frozen):
    """All that there is to a world."""

    changes: tuple[Change, ...]
    versions: tuple[Version, ...]
    screenings: tuple[Screening, ...] = ()
    findings: tuple[Finding, ...] = ()

    @classmethod
    def of(cls, pending: list[Pending], write: str, time: str) -> "History":
        """The history of a new world to which these changes were made."""
        current: dict[str, Version] = {}
        closed: list[Version] = []
        for tick, change in enumerate(pending, 1):
            for record in (*change.edits.put, *change.edits.drop):
                if old := current.pop(record.key, None):
                    closed.append(old.model_copy(update={"until": tick}))
            current.update({record.key: Version(record=record, since=tick) for record in change.edits.put})
        changes = tuple(change.numbered(tick, write, time) for tick, change in enumerate(pending, 1))
        return cls(changes=changes, versions=(*closed, *current.values()))

    def up_to(self, tick: int) -> "History":
        return History(
            changes=tuple(change for change in self.changes if change.tick <= tick),
            versions=tuple(
                version.model_copy(update={"until": None}) if version.until and version.until > tick else version
                for version in self.versions
                if version.since <= tick
            ),
            screenings=self.screenings,
            findings=self.findings,
        )
