"""The one rule that brings a world of format 1 or 2 to format 3, whether it is stored or in an archive.

Format 2 made the opening of a note, a lorebook entry or a card into a public description, a personality into traits,
and an event's note into its statement. Every version of every record is mended to what an import gives now. No word
is lost, since the entity's Note has the whole text.

A world doesn't record which tool a file came from. That is told from each Source: its file's name, and what it said.
"""

import hashlib
import json
import re
from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import Any, Literal, TypeVar

from untold.engine.world.snapshot import Snapshot
from untold.schema.changes import History
from untold.schema.names import fold
from untold.schema.records import Entity, Note, Record, Situation, Source
from untold.schema.worldfile import KINDS, EntityEntry, SituationEntry, WorldFile

PRIVATE_PROSE_FORMAT = 3

Tool = Literal["vault", "lore"]
Field = Literal["description", "trait", "notes", "statement"]
Value = tuple[str, Field, str]  # The subject that it is about, its field, and a digest of its text.
E = TypeVar("E", bound=EntityEntry)

_NEVER_PROSE = (".yaml", ".yml", ".txt", ".csv", ".tsv", ".xlsx")
_LEFT_OUT = re.compile(r"%%.*?%%|<!--.*?-->|```.*?```", re.S)  # Of a description, by format 2.
_LONG_LINE = 200  # Format 2 cut a description at 300 characters, which it counted before it tidied the spacing.
# All that the importers of format 2 could say of an entity, and `imported`, in case this rule has run before.
_LORE_KEYS = {"name", "aliases", "description", "traits", "notes", "imported"}
_VAULT_KEYS = {*_LORE_KEYS, "links", "goal", "at", "status", "player", "members"}


class Prose:
    """Which of a world's texts came from imported prose. It keeps digests only, so it is small beside the world."""

    def __init__(self) -> None:
        self._taken: set[Value] = set()
        self._authored: set[Value] = set()
        self._event_names: dict[str, str] = {}  # By subject.

    @property
    def subjects(self) -> list[str]:
        """Those that have something to mend."""
        return sorted({subject for subject, _, _ in self._taken})

    def learn(self, source: Source, file_name: str) -> None:
        """Take in one version of a Source. All are needed before anything is mended."""
        file = WorldFile.model_validate_json(source.file)
        if tool := _tool_of(file, file_name):
            self._learn_imported(file, tool)
        elif not file.exported:  # An export only repeats what the world had.
            for _, entry in file.entities:
                self._authored.update(_value(_subject(entry), field, text) for field, text in _public_texts(entry))

    def learn_export(self, file: WorldFile, snapshot: Snapshot) -> None:
        """Take in whatever an old export still has that has been mended in this world."""
        for _, entry in file.entities:
            entity, note = snapshot.entities.get(fold(entry.name)), snapshot.records.get(f"note:{fold(entry.name)}")
            if entity and isinstance(note, Note) and note.imported:
                self._taken.add(_value(entity.key, "notes", note.text))
                prose = f"{_LEFT_OUT.sub('', entry.notes)}\n{note.text}"
                for field, text in _public_texts(entry):
                    if text not in (entity.description, *entity.traits) and _is_quoted(text, prose):
                        self._taken.add(_value(entity.key, field, text))
        for event, name, summary in _events(file):
            note, now = snapshot.records.get(f"note:{fold(name)}"), snapshot.situations.get(event.id or "")
            if isinstance(note, Note) and now and now.statement == _took_place(name) and _is_drawn(summary, note.text):
                self._take_event(event, name)

    def mended(self, record: Record) -> Record:
        match record:
            case Entity():
                return record.model_copy(update=_without_prose(record, record.key, self._is_prose))
            case Note() if _value(record.subject, "notes", record.text) in self._taken:
                return record.model_copy(update={"imported": True})
            case Situation():
                return record.model_copy(update={"statement": self._statement(record.key, record.statement)})
        return record

    def mended_source(self, source: Source, file_name: str) -> Source:
        """The next import compares its file with this, and must find no edit where only the rule has changed."""
        file = WorldFile.model_validate_json(source.file)
        if tool := _tool_of(file, file_name):
            own = Prose()  # Another version of this file may have given the same words as public.
            own._learn_imported(file, tool)
            mended = own.mended_file(file)
        else:
            mended = self.mended_file(file) if file.exported else file
        if mended == file:
            return source
        return source.model_copy(update={"file": mended.model_dump_json(exclude_defaults=True)})

    def mended_file(self, file: WorldFile) -> WorldFile:
        sections: dict[str, Any] = {
            f"{kind}s": tuple(self._mended_entry(entry) for entry in getattr(file, f"{kind}s")) for kind in KINDS
        }
        sections["situations"] = tuple(
            entry.model_copy(update={"statement": self._statement(f"situation:{entry.id}", entry.statement)})
            for entry in file.situations
        )
        return file.model_copy(update=sections)

    def _is_prose(self, value: Value) -> bool:
        """What the author has also given as public, in any file, is kept."""
        return value in self._taken and value not in self._authored

    def _mended_entry(self, entry: E) -> E:
        subject = _subject(entry)
        update = _without_prose(entry, subject, self._is_prose)
        if _value(subject, "notes", entry.notes) in self._taken:
            update["imported"] = True
        return entry.model_copy(update=update)

    def _statement(self, subject: str, statement: str) -> str:
        is_prose = _value(subject, "statement", statement) in self._taken
        return _took_place(self._event_names[subject]) if is_prose else statement

    def _learn_imported(self, file: WorldFile, tool: Tool) -> None:
        notes = {fold(entry.name): entry.notes for _, entry in file.entities}
        for _, entry in file.entities:
            if entry.notes:
                self._taken.add(_value(_subject(entry), "notes", entry.notes))
            for field, text in _public_texts(entry):
                is_authored = tool == "vault" and _is_front_matter(field, text, entry.notes)
                values = self._authored if is_authored else self._taken
                values.add(_value(_subject(entry), field, text))
        for event, name, summary in _events(file):
            if not _is_front_matter("description", summary, notes.get(fold(name), "")):
                self._take_event(event, name)

    def _take_event(self, event: SituationEntry, name: str) -> None:
        self._taken.add(_value(f"situation:{event.id}", "statement", event.statement))
        self._event_names[f"situation:{event.id}"] = name


def file_name(summary: str) -> str:
    """The name of a Source's file, from the summary of the change that first made that Source."""
    return summary.removeprefix("Imported ")


def is_export(source: Source) -> bool:
    return "exported" in json.loads(source.file)


def may_be_prose(file_name: str) -> bool:
    return PurePath(file_name).suffix.lower() not in _NEVER_PROSE


def migrated(history: History) -> History:
    """An archive's history, with every version mended."""
    names: dict[str, str] = {}
    prose = Prose()
    for version in sorted(history.versions, key=lambda version: version.since):
        if isinstance(source := version.record, Source):
            prose.learn(source, names.setdefault(source.id, file_name(history.changes[version.since - 1].summary)))
    if not prose.subjects:
        return history

    def mended(record: Record) -> Record:
        return prose.mended_source(record, names[record.id]) if isinstance(record, Source) else prose.mended(record)

    versions = (version.model_copy(update={"record": mended(version.record)}) for version in history.versions)
    return history.model_copy(update={"versions": tuple(versions)})


def mended_export(file: WorldFile, snapshot: Snapshot) -> WorldFile:
    """A file that was exported before format 3 would bring the prose back, as if its owner had written it in."""
    if not file.exported or (file.format or 0) >= PRIVATE_PROSE_FORMAT:
        return file
    prose = Prose()
    prose.learn_export(file, snapshot)
    return prose.mended_file(file) if prose.subjects else file


def _tool_of(file: WorldFile, file_name: str) -> Tool | None:
    """None for a world file or a table. JSON can be either, so it is lore only if all of it looks so."""
    suffix = PurePath(file_name).suffix.lower()
    if not may_be_prose(file_name) or file.name or file.format or file.history:
        return None
    if suffix in (".lorebook", ".png"):
        return "lore"
    entries = [entry for _, entry in file.entities]
    keys = {key for entry in entries for key in entry.model_dump(exclude_defaults=True)}
    if suffix == ".json":
        only_entities = keys <= _LORE_KEYS and not (file.situations or file.relations)
        has_sign = any(entry.imported or _public_texts(entry) for entry in entries)
        return "lore" if only_entities and has_sign and all(map(_looks_like_lore, entries)) else None
    drawn = all(_is_drawn(entry.description, entry.notes) for entry in entries)
    only_events = all(situation.kind == "event" for situation in file.situations)
    return "vault" if keys <= _VAULT_KEYS and drawn and only_events else None


def _looks_like_lore(entry: EntityEntry) -> bool:
    """Its traits are in its notes. So is its description, which runs to the end of a line unless that is a long one."""
    if not all(_is_quoted(trait, entry.notes) for trait in getattr(entry, "traits", ())):
        return False
    description = _squeezed(entry.description)
    return not description or any(
        description in _squeezed(line) if len(line) > _LONG_LINE else _squeezed(line).endswith(description)
        for line in entry.notes.splitlines()
    )


def _events(file: WorldFile) -> Iterator[tuple[SituationEntry, str, str]]:
    """Each situation that is stated as "NAME: SUMMARY", where NAME is the first that it involves."""
    for situation in file.situations:
        if situation.kind == "event" and situation.involves:
            name = situation.involves[0]
            if situation.statement.startswith(f"{name}: "):
                yield situation, name, situation.statement.removeprefix(f"{name}: ")


def _took_place(name: str) -> str:
    return f"{name} took place."


def _without_prose(owner: Entity | EntityEntry, subject: str, is_prose: Callable[[Value], bool]) -> dict[str, Any]:
    """The fields that change."""
    update: dict[str, Any] = {}
    if is_prose(_value(subject, "description", owner.description)):
        update["description"] = ""
    traits = getattr(owner, "traits", ())
    kept = tuple(trait for trait in traits if not is_prose(_value(subject, "trait", trait)))
    if kept != traits:
        update["traits"] = kept
    return update


def _public_texts(entry: EntityEntry) -> list[tuple[Field, str]]:
    texts: list[tuple[Field, str]] = [("description", entry.description)] if entry.description else []
    return texts + [("trait", trait) for trait in getattr(entry, "traits", ())]


def _subject(entry: EntityEntry) -> str:
    return f"entity:{fold(entry.name)}"


def _value(subject: str, field: Field, text: str) -> Value:
    return subject, field, hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


def _is_front_matter(field: Field, text: str, notes: str) -> bool:
    """A vault's notes end with the front matter, as "key: value" lines."""
    if field == "trait":
        return any(_is_quoted(text, line) for line in re.findall(r"^traits: (.*)", notes, re.M))
    starts = (label.end() for label in re.finditer(r"^description: ", notes, re.M))
    return any(_squeezed(notes[start:]).startswith(_squeezed(text)) for start in starts)


def _is_quoted(text: str, notes: str) -> bool:
    return _squeezed(text) in _squeezed(notes)


def _is_drawn(text: str, notes: str) -> bool:
    """Whether it is the notes with parts left out, as comments and callouts were."""
    remaining = iter(_squeezed(notes))
    return all(character in remaining for character in _squeezed(text))


def _squeezed(text: str) -> str:
    """Without what format 2 changed in making a description: spacing, bold, and the mark of a cut."""
    return re.sub(r"[\s*…]+", "", text)
