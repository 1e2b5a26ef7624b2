"""Makes a world from a file, or applies what has changed in the file since it was last imported."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from untold.engine.files.worldfiles import Loaded, placed
from untold.engine.importing.merging import merge
from untold.engine.importing.sources import fitted
from untold.engine.store.catalogue import Catalogue
from untold.engine.store.view import View
from untold.engine.world.beliefs.events import Events
from untold.engine.world.from_file import opening
from untold.engine.world.phrases import describe
from untold.engine.world.snapshot import Snapshot
from untold.engine.world.to_file import state_file
from untold.schema.changes import Pending
from untold.schema.errors import InputError
from untold.schema.records import Record, Source
from untold.schema.results import Imported
from untold.schema.settings import Rules
from untold.schema.steps import Mark
from untold.schema.worldfile import WorldFile, at


def import_files(catalogue: Catalogue, name: str, files: list[Loaded], rules: Rules, label: str = "") -> Imported:
    """All of the files go in, or none does."""
    made: list[Pending] = []
    remarks: list[str] = []

    def changes(state: Snapshot, view: View | None) -> list[Pending]:
        made[:], remarks[:] = [], []
        for loaded in (fitted(each, state) for each in files):
            made.extend(_changes(loaded, state, view, rules, label))
            remarks.extend(f"{loaded.path.name}: {each}" if files[1:] else each for each in loaded.remarks)
        return made

    with _uncollected():
        if world := catalogue.find(name):
            world.commit(lambda editor: [editor.apply(change) for change in changes(editor.whole(), editor)])
        else:
            catalogue.begin(name, changes(Snapshot(), None))
    openings = [change for change in made if change.summary.startswith("Imported ")]
    changed = sum(
        not isinstance(each, Source) for change in openings for each in (*change.edits.put, *change.edits.drop)
    )
    return Imported(
        world=world.name if world else name,
        created=not world,
        changed=changed,
        steps=len(made) - len(openings),
        remarks=tuple(remarks),
    )


@contextmanager
def _uncollected() -> Iterator[None]:
    """A big import makes millions of objects and no cycles, which the collector would look through again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _changes(loaded: Loaded, state: Snapshot, view: View | None, rules: Rules, label: str) -> Iterator[Pending]:
    file = loaded.file
    sources = {
        each.id: WorldFile.model_validate_json(each.file) for each in state.records.values() if isinstance(each, Source)
    }
    own = sources.pop(loaded.source, None)
    exported = own and own.exported != file.exported
    with placed(loaded.path, loaded.origin):
        before = (None if own and not exported else _exported(file, view)) or own
        others = {key: record for each in sources.values() for key, record in _stated(each, state, rules).items()}
        played = 0 if exported else _played(file, [own] if own else list(sources.values()))
        stated = opening(file, state, rules)
        merge(state, file, stated, _stated(before, state, rules) if before else {}, others)
        history = max(file.history, own.history if own and not exported else (), key=len)
        state.put(
            Source(
                id=loaded.source,
                file=file.model_copy(update={"history": history}).model_dump_json(exclude_defaults=True),
            )
        )
        if edits := state.take():
            yield Pending("import", f"Imported {loaded.path.name}", edits, label)
        else:
            state.tick -= 1
        for index, step in enumerate(file.history[played:], played):
            with at("history", index):
                summary = describe(step, state)
                Events(state, rules).play([step])
            yield Pending("import", f"History: {summary}", state.take(), step.mark if isinstance(step, Mark) else label)


def _stated(file: WorldFile, state: Snapshot, rules: Rules) -> dict[str, Record]:
    with suppress(InputError):  # It names something that has since been removed, so it no longer says anything.
        return opening(file, state, rules)
    return {}


def _exported(file: WorldFile, view: View | None) -> WorldFile | None:
    """The file as Untold exported it, before its owner edited it."""
    ticks = (
        [change.tick for change in view.log() if f"{change.write}-{change.tick}" == file.exported]
        if view and file.exported
        else []
    )
    return state_file(view.whole(ticks[-1])) if view and ticks else None


def _played(file: WorldFile, earlier: list[WorldFile]) -> int:
    """How many of its steps an earlier import has played. Steps can be added at the end, and no others changed."""
    related = [each.history for each in earlier if any(step in file.history for step in each.history)]
    if not related:
        return 0
    history = max(related, key=lambda steps: sum(old == new for old, new in zip(steps, file.history, strict=False)))
    for index, (old, new) in enumerate(zip(history, file.history, strict=False)):
        if old != new:
            with at("history", index):
                raise InputError(
                    "Another step was played here by an earlier import, and history is never replayed. "
                    "Add new steps at the end, or import into a new world.",
                    "new_world",
                )
    return len(history)
