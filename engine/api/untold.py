"""The way in: one database and its worlds."""

import hashlib
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import TracebackType
from typing import Self

from untold.engine.api.checking import Checking, check_output, marked_up, world_for
from untold.engine.api.editing import When
from untold.engine.api.evaluating import evaluate
from untold.engine.api.marks import Marks
from untold.engine.api.models import Models
from untold.engine.api.reading import ManuscriptReader
from untold.engine.api.services import Services
from untold.engine.api.settings import load_settings
from untold.engine.api.wiring import Wiring
from untold.engine.api.world import World
from untold.engine.api.writing import StoryRunner
from untold.engine.exporting.formats import check_format
from untold.engine.files.worldfiles import Loaded
from untold.engine.files.writing import Files
from untold.engine.importing.applying import import_files
from untold.engine.importing.sources import by_world, read_source
from untold.engine.llm.model import Model
from untold.engine.manuscript.cutting.opening import open_manuscript
from untold.engine.manuscript.preview import omissions, preview
from untold.engine.store.archive import unpack
from untold.engine.store.catalogue import Catalogue
from untold.engine.store.stored import StoredWorld
from untold.engine.store.view import View
from untold.engine.world.names import slug
from untold.schema.changes import History
from untold.schema.continuity import Finding, FindingMark
from untold.schema.errors import InputError
from untold.schema.evaluations import EvalOptions, Evaluation
from untold.schema.manuscripts import IfChanged, Manuscript, Preview
from untold.schema.options import StoryOptions
from untold.schema.plots import PlanOptions
from untold.schema.progress import Listener, Notice, ignore_progress
from untold.schema.results import Checked, Imported, Read, Run, WorldInfo
from untold.schema.settings import Settings

Text = Path | str | Manuscript  # A file's path, or what `typed_manuscript` makes of a string.


def _manuscript(text: Text) -> Manuscript:
    return text if isinstance(text, Manuscript) else open_manuscript(Path(text))


class Untold:
    """Use it as a context manager. Neo4j is started, if need be, by the first call that needs it.

    An argument called `world` is a world's name. Left out, it is the current world.
    """

    def __init__(self, settings: Settings | None = None, listen: Listener = ignore_progress) -> None:
        self.settings = settings or load_settings()
        self.services = Services(self.settings, listen)
        self.files = Files(self.settings.untold_home)
        self._listen = listen

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()

    def close(self) -> None:
        self.services.entailment.close()
        if wiring := vars(self).pop("_wiring", None):
            wiring.catalogue.connection.close()

    def worlds(self) -> list[WorldInfo]:
        catalogue = self._wiring.catalogue
        return [catalogue.sized(info) for info in catalogue.worlds()]

    @property
    def current(self) -> str | None:
        """The name of the world last made, imported or chosen, or of the only one. None if there is no such world."""
        names = [info.name for info in self._wiring.catalogue.worlds()]
        chosen = self._choice.read_text(encoding="utf-8") if self._choice.exists() else None
        if chosen in names:
            return chosen
        return names[0] if len(names) == 1 else None

    def world(self, name: str | None = None) -> World:
        return World(self._wiring, self._open(name))

    def use(self, name: str) -> World:
        world = self.world(name)
        self._choose(world.name)
        return world

    def delete(self, name: str) -> None:
        """Delete a world, with its stories and history, for good."""
        store = self._wiring.catalogue.open(name)
        self._wiring.catalogue.delete(store)
        self.services.stop_serving(store.name)

    def import_files(
        self,
        paths: Iterable[Path | str],
        world: str | None = None,
        label: str | None = None,
        extract: Models | None = None,
    ) -> list[Imported]:
        """Make or update worlds from world files, lorebooks, cards, notes and tables, and restore archives.

        Every file is read before any is written. With `extract`, its model then draws situations out of the notes,
        and screens the world as `World.screen` does.
        """
        given = list(map(Path, paths))
        archives = [unpack(path) for path in given if path.suffix.lower() == ".zip"]
        groups = by_world([read_source(path) for path in given if path.suffix.lower() != ".zip"], world)
        catalogue = self._wiring.catalogue
        results = [self._restore(world or archived_name, history) for archived_name, history in archives]
        for world_name, sources in groups.items():
            results.append(self._import(world_name, sources, label or "", named=bool(world)))
        if results:
            self._choose(results[-1].world)
        if extract:
            reader = ManuscriptReader(self._wiring, extract, label)
            for index, imported in enumerate(results):
                results[index] = reader.extract(catalogue.open(imported.world), imported)
                if results[index].cause == "interrupt":
                    break
        return results

    def read(
        self,
        text: Text,
        world: str | None = None,
        story: str | None = None,
        models: Models | None = None,
        label: str | None = None,
        if_changed: IfChanged = "ask",
    ) -> Read:
        """Read a manuscript into a world as a story, or on from where that stopped. A world is made if need be.

        A revised text is read again from its first change. If that would lose words or an edit, `if_changed` decides.
        """
        book, catalogue = self._opened(text), self._wiring.catalogue
        world_name = self._name_or_current(world) or slug(book.title)
        reader = ManuscriptReader(self._wiring, models, label)
        if store := catalogue.find(world_name):
            return reader.read(store, book, story, if_changed)
        store = catalogue.begin(world_name, [])
        try:
            return reader.read(store, book, story, if_changed)
        finally:
            if store.read(lambda view: view.tick):
                self._choose(store.name)
            else:
                catalogue.delete(store)

    def preview(self, text: Text) -> Preview:
        """How `read` would cut a manuscript, and what it would leave out. It needs no model and no database."""
        book = _manuscript(text)
        for remark in book.remarks:
            self._listen(Notice(remark))
        return preview(book)

    def propose(
        self, text: Text, path: Path | str, world: str | None = None, models: Models | None = None, force: bool = False
    ) -> Read:
        """Write what `read` would add as a world file, and change nothing."""
        path = Path(path)
        if path.suffix.lower() not in (".yaml", ".yml", ".json"):
            raise InputError(f"A proposal is a world file, so {path.name} should end in .yaml or .json.")
        self.files.check(path, force)
        book = self._opened(text)
        world_name = self._name_or_current(world) or slug(book.title)
        store = self._wiring.catalogue.find(world_name)
        return ManuscriptReader(self._wiring, models).propose(store, world_name, book, path, force)

    def check(
        self,
        text: Text,
        world: str | None = None,
        at: When = None,
        ignore: Iterable[str] = (),
        models: Models | None = None,
        *,
        meant: Iterable[str] = (),
        alone: bool = False,
        output: Path | str | None = None,
        force: bool = False,
        dry_run: bool = False,
    ) -> Checked:
        """Find a manuscript's slips. `ignore` and `meant` hold from then on. `output` is a .docx or .html to write.

        With no `world`, the current one counts only if the text was read into it or shares its people, and not if
        it is to be checked `alone`. A dry run gives only what the check is `expected` to cost.
        """
        if alone and (world or at is not None):
            raise InputError("A text that is checked alone has no world, and no moment of one.")
        if output:
            check_output(Path(output))
            self.files.check(Path(output), force)
        book = self._opened(text)
        if world or at is not None:
            store: StoredWorld | None = self._open(self._name_or_current(world))
        else:
            store = world_for(book, None if alone or not self.current else self._open(None), self._listen)
        sitting = Checking(self._wiring, models, store, book)
        if dry_run:
            return sitting.estimate(at)
        checked = sitting.check(at, {**dict.fromkeys(ignore, "ignored"), **dict.fromkeys(meant, "meant")})
        if output:
            self.files.write(Path(output), marked_up(book, checked, Path(output).suffix.lower()), force)
        return checked

    def findings(self, world: str | None = None) -> list[Finding]:
        """What the checks against a world last found, with whatever has been ignored or marked as meant."""
        return self._open(world).read(View.findings)

    def mark(self, ids: Iterable[str], mark: FindingMark, world: str | None = None) -> None:
        """Ignore some findings, mark them as meant, or make them "open" again."""
        marks = dict.fromkeys(ids, mark)
        if wrong := [id for id in marks if not re.fullmatch(r"[0-9a-f]{8}", id.strip().lower())]:
            raise InputError(f'"{wrong[0]}" is no finding\'s id. That has eight letters and digits, as in 0a1b2c3d.')
        Marks(self._wiring, self._open(world) if world or self.current else None).set(marks)

    def write(
        self, options: StoryOptions, world: str | None = None, models: Models | None = None, label: str | None = None
    ) -> Run:
        """Write a new story. A premise makes a new world, unless `world` names one that exists."""
        return self._begin(options, world, StoryRunner(self._wiring, models, label), prose=True)

    def plan(
        self, options: StoryOptions, world: str | None = None, models: Models | None = None, label: str | None = None
    ) -> Run:
        """Begin a story as `write` does, and stop once it is planned. `World.resume` then writes it."""
        if options.no_plan:
            raise InputError("A story with no plan can't be planned.")
        options = options.model_copy(update={"plan": options.plan or PlanOptions()})
        return self._begin(options, world, StoryRunner(self._wiring, models, label), prose=False)

    def evaluate(
        self,
        folder: Path | str,
        options: EvalOptions | None = None,
        models: Models | None = None,
        judge: str | Model | None = None,
        force: bool = False,
    ) -> Evaluation:
        """Write the same premises in several ways, and measure them. It goes on with what the folder already holds.

        `judge` is a model, a model's name, or "local" for Untold's own.
        """
        return evaluate(self.services, Path(folder), options or EvalOptions(), models, judge, force)

    def check_story_path(self, path: Path | str, force: bool = False) -> None:
        """Raise now what exporting a story to this path would, so that no tokens are spent first."""
        check_format(Path(path).suffix, "story")
        self.files.check(Path(path), force)

    def _begin(self, options: StoryOptions, world_name: str | None, runner: StoryRunner, prose: bool) -> Run:
        if options.opening and not options.premise and not world_name:
            options = options.model_copy(update={"premise": f"A story that begins: {options.opening[:3000]}"})
        if options.premise:
            store = self._wiring.catalogue.find(world_name) if world_name else None
        else:
            store = self._open(world_name)
        return runner.write(store, world_name, options, prose)

    def _opened(self, text: Text) -> Manuscript:
        book = _manuscript(text)
        for remark in (*book.remarks, *omissions(book)):
            self._listen(Notice(remark))
        return book

    def _import(self, world_name: str, sources: list[Loaded], label: str, named: bool) -> Imported:
        """Files that name no world, and mean nothing without the current one's people or places, go into that."""
        catalogue, rules = self._wiring.catalogue, self.settings.rules
        try:
            return import_files(catalogue, world_name, sources, rules, label)
        except InputError as error:
            named = named or any(source.file.name for source in sources) or bool(catalogue.find(world_name))
            if not named and "suggestion" in error.details and (current := self.current):
                with suppress(InputError):
                    return import_files(catalogue, current, sources, rules, label)
            raise

    def _restore(self, world_name: str, history: History) -> Imported:
        if self._wiring.catalogue.find(world_name):
            raise InputError(
                f'There is already a world "{world_name}". Restore the archive beside it, under another name.',
                "new_world",
                world=world_name,
            )
        self._wiring.catalogue.create(world_name, history)
        return Imported(world=world_name, created=True, changed=len(history.versions))

    def _open(self, world_name: str | None) -> StoredWorld:
        world_name = world_name or self.current
        if world_name:
            return self._wiring.catalogue.open(world_name)
        if self._wiring.catalogue.worlds():
            raise InputError("No world is chosen.", "choose_world")
        raise InputError("There is no world yet.", "make_world")

    def _name_or_current(self, world_name: str | None) -> str | None:
        if world_name:
            return world_name
        current = self.current
        if current:
            self._listen(Notice(f"World: {current}"))
        return current

    @cached_property
    def _wiring(self) -> Wiring:
        catalogue = Catalogue(self.services.connect())
        catalogue.sweep()
        return Wiring(self.settings, self.services, catalogue, self.files, self._listen, self._choose)

    @property
    def _choice(self) -> Path:
        database = f"{self.settings.neo4j_uri} {self.settings.neo4j_database}"
        return self.settings.untold_home / f"current-{hashlib.sha256(database.encode()).hexdigest()[:8]}"

    def _choose(self, name: str) -> None:
        self._choice.parent.mkdir(parents=True, exist_ok=True)
        self.files.write(self._choice, name.encode(), force=True)
