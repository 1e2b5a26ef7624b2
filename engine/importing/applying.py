"""Makes a world from a file, or applies what has changed in the file since it was last imported."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from untold.engine.files.worldfiles import Loaded, placed
from untold.engine.importing.fitting import fitted
from untold.engine.importing.marks import check_marks
from untold.engine.importing.merging import Statement, merge
from untold.engine.store.bulk import uncollected
from untold.engine.store.catalogue import Catalogue
from untold.engine.store.migration import mended_export
from untold.engine.store.view import View
from untold.engine.world.from_file import stated_by
from untold.engine.world.phrases import describe
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.time.absorbing import take_in
from untold.engine.world.time.chronicle import Chronicle, step_of
from untold.engine.world.time.resolving import play_written
from untold.engine.world.to_file import state_file
from untold.schema.changes import Pending
from untold.schema.errors import InputError
from untold.schema.names import fold
from untold.schema.records import Source, StoredStep
from untold.schema.results import Imported
from untold.schema.settings import Rules
from untold.schema.steps import Mark
from untold.schema.worldfile import KINDS, WorldFile, at

PRIVATE_PROSE = (
    "Imported prose is kept as private notes, which no character sees. To make a part public, start its paragraph "
    'with "Public:". In a Markdown note, a section headed "Public" or a `description` in the front matter does too.'
)


def import_files(catalogue: Catalogue, world_name: str, files: list[Loaded], rules: Rules, label: str = "") -> Imported:
    """All of the files go in, or none does."""
    made: list[Pending] = []
    remarks: list[str] = []

    def changes(snapshot: Snapshot, view: View | None) -> list[Pending]:
        made.clear()  # A commit may be run again.
        remarks.clear()
        for given in files:
            loaded = fitted(_made_whole(given, snapshot), snapshot, rules)
            if loaded.partial:  # An entry may have been skipped only now.
                loaded = fitted(_made_whole(loaded, snapshot), snapshot, rules)
            said = list(dict.fromkeys(loaded.remarks))
            made.extend(_changes(loaded, snapshot, view, rules, label, said))
            remarks.extend(f"{loaded.path.name}: {remark}" if len(files) > 1 else remark for remark in said)
        return made

    with uncollected():
        if store := catalogue.find(world_name):
            store.commit(lambda editor: [editor.apply(change) for change in changes(editor.whole(), editor)])
        else:
            catalogue.begin(world_name, changes(Snapshot(), None))
    if any(loaded.has_prose for loaded in files):
        remarks.append(PRIVATE_PROSE)
    openings = [change for change in made if change.summary.startswith("Imported ")]
    edited = [record for change in openings for record in (*change.edits.put, *change.edits.drop)]
    return Imported(
        world=store.name if store else world_name,
        created=not store,
        changed=len([record for record in edited if not isinstance(record, Source | StoredStep)]),
        steps=len(made) - len(openings),
        remarks=tuple(remarks),
    )


def _changes(
    loaded: Loaded, snapshot: Snapshot, view: View | None, rules: Rules, label: str, remarks: list[str]
) -> Iterator[Pending]:
    file = mended_export(loaded.file, snapshot)
    sources = [record for record in snapshot.records.values() if isinstance(record, Source)]
    other_files = {source.id: WorldFile.model_validate_json(source.file) for source in sources}
    last_import = other_files.pop(loaded.source, None)
    # A new export saved over the file is no edit of what stood there, and has none of its history.
    overwritten = last_import is not None and last_import.exported != file.exported
    with placed(loaded.path, loaded.origin):
        if last_import and not overwritten:
            before: WorldFile | None = last_import
            played, history = _played(file, [last_import], snapshot), max(file.history, last_import.history, key=len)
        else:
            before = _exported(file, view) or last_import
            played, history = 0 if overwritten else _played(file, list(other_files.values()), snapshot), file.history
        speaks_for_all = bool(file.exported and before)
        others = [] if speaks_for_all else [_stated(other, snapshot, rules) for other in other_files.values()]
        remarks += merge(
            snapshot, stated_by(file, snapshot, rules), _stated(before, snapshot, rules) if before else {}, others
        )
        check_marks(file, snapshot)
        remembered = file.model_copy(update={"history": history})
        if remembered != last_import:
            snapshot.put(Source(id=loaded.source, file=remembered.model_dump_json(exclude_unset=True)))
        # A label names a moment, so what comes in under one happens then.
        now = Chronicle(snapshot, rules).latest() if label and snapshot.tick else None
        chronicle = take_in(snapshot, rules, now)
        if file.date and not chronicle.steps:
            with at("date"):
                chronicle.add(step_of(Mark(mark="The world opens"), chronicle.on(file.date), snapshot.tick + 1, 1))
            chronicle.go_to()
        if edits := snapshot.take():
            amends = (
                any(step.tick < snapshot.tick for step in chronicle.steps)
                and not now
                and any(not isinstance(record, Source) for record in (*edits.put, *edits.drop))
            )
            yield Pending(
                "import", f"Imported {loaded.path.name}", edits, label, relied=chronicle.relied, retroactive=amends
            )
        else:
            snapshot.tick -= 1  # Nothing changed, so the tick that `take` counted isn't used.
        for index, step in enumerate(file.history[played:], played):
            with at("history", index):
                summary = describe(step, snapshot)
                chronicle.begin_change()
                play_written(chronicle, step)
            step_label = step.mark if isinstance(step, Mark) else label
            yield Pending(
                "import",
                f"History: {summary}",
                snapshot.take(),
                step_label,
                relied=chronicle.relied,
                retroactive=bool(chronicle.rewound),
            )


def _stated(file: WorldFile, snapshot: Snapshot, rules: Rules) -> Statement:
    with suppress(InputError):  # It names something that has since been removed, so it no longer says anything.
        return stated_by(file, snapshot, rules)
    return {}


def _made_whole(loaded: Loaded, snapshot: Snapshot) -> Loaded:
    """If a note couldn't be read, what the last import had and this one lacks is kept, since it may be in that note."""
    source = snapshot.records.get(f"source:{loaded.source}")
    if not loaded.partial or not isinstance(source, Source):
        return loaded
    file, before = loaded.file, WorldFile.model_validate_json(source.file)
    names = {fold(entry.name) for _, entry in file.entities}
    ids, ties = {entry.id for entry in file.situations}, {(entry.who, entry.of) for entry in file.relations}
    missing: dict[str, list[object]] = {
        f"{kind}s": [entry for entry in getattr(before, f"{kind}s") if fold(entry.name) not in names] for kind in KINDS
    }
    missing["situations"] = [entry for entry in before.situations if entry.id not in ids]
    missing["relations"] = [entry for entry in before.relations if (entry.who, entry.of) not in ties]
    whole = {key: (*getattr(file, key), *entries) for key, entries in missing.items()}
    return replace(loaded, file=file.model_copy(update=whole))


def _exported(file: WorldFile, view: View | None) -> WorldFile | None:
    """The file as Untold exported it, before its owner edited it."""
    if not (view and file.exported):
        return None
    ticks = [change.tick for change in view.log() if f"{change.write}-{change.tick}" == file.exported]
    return state_file(view.whole(ticks[-1])) if ticks else None


def _played(file: WorldFile, earlier: list[WorldFile], snapshot: Snapshot) -> int:
    """How many of its steps an earlier import has played. Steps can be added at the end, and no others changed."""
    renamed = any(entity.formerly for entity in snapshot.entities.values())
    steps, *others = (
        [_meant(step.model_dump(), snapshot) if renamed else step for step in given.history]
        for given in (file, *earlier)
    )
    related = [other for other in others if any(step in steps for step in other)]
    if not related:
        return 0

    def likeness(other: list[object]) -> int:
        return len([old for old, new in zip(other, steps, strict=False) if old == new])

    history = max(related, key=likeness)
    for index, (old, new) in enumerate(zip(history, steps, strict=False)):
        if old != new:
            with at("history", index):
                raise InputError(
                    "Another step was played here by an earlier import, and history is never replayed. "
                    "Add new steps at the end, or import into a new world.",
                    "new_world",
                )
    return len(history)


def _meant(written: object, snapshot: Snapshot) -> object:
    """A step's fields with ids for names, so that it is the same step after a rename."""
    if isinstance(written, dict):
        return [(_meant(key, snapshot), _meant(value, snapshot)) for key, value in written.items()]
    if isinstance(written, tuple):
        return [_meant(item, snapshot) for item in written]
    entity = snapshot.names.find(written) if isinstance(written, str) else None
    return entity.id if entity else written
