"""Writes each premise in each way. Whatever is finished is on disk, so a run can be taken up again."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar, get_args
from uuid import uuid4

from filelock import FileLock
from pydantic import TypeAdapter, ValidationError

from untold.engine.context import Context
from untold.engine.evaluation.ablations import RandomFocus, WithoutGate, WithoutPerspectives, with_binary_edges
from untold.engine.evaluation.baselines import alone, one_prompt, outlined
from untold.engine.evaluation.trials import Trial, draw
from untold.engine.files.writing import replace_file
from untold.engine.llm.asking import Asker
from untold.engine.store.catalogue import Catalogue
from untold.engine.store.view import View
from untold.engine.story.creating import create_story
from untold.engine.story.loop import Loop
from untold.schema.errors import InputError, NoUsableReplyError, StuckError
from untold.schema.evaluations import Ablation, Entry, EvalOptions, Method
from untold.schema.options import StoryOptions
from untold.schema.progress import Staged
from untold.schema.results import Usage

T = TypeVar("T")

SCENE_BREAK = "\n\n* * *\n\n"

_BASELINES: dict[Method, Callable[[Trial, StoryOptions, Asker], Iterator[str]]] = {
    "alone": alone,
    "one-prompt": one_prompt,
    "outline": outlined,
}
_LOOPS: dict[Method, type[Loop]] = {
    "no-perspectives": WithoutPerspectives,
    "random-focus": RandomFocus,
    "no-gate": WithoutGate,
}


@dataclass(frozen=True)
class EvaluationRunner:
    folder: Path
    options: EvalOptions
    context: Callable[[], Context]  # A fresh one for each story, so that none inherits another's reader.
    catalogue: Callable[[], Catalogue]  # Of a scratch database.

    def run(self) -> None:
        model = self.context().writer.model.name
        terms = {"model": model, **self.options.model_dump(include={"scenes", "words", "seed"})}
        begun = _once(self.folder / "terms.json", dict[str, object], lambda: terms)
        if begun != terms:
            was = ", ".join(f"{key} {value}" for key, value in begun.items() if terms.get(key) != value)
            raise InputError(
                f"The evaluation in {self.folder} was begun with {was}. Keep to that, or use another folder."
            )
        # A secret that only one side has measures nothing.
        plant = not set(self.options.methods) <= {"untold", "alone"}
        for number, premise in enumerate(self.options.premises, 1):
            options = StoryOptions(
                premise=premise,
                scenes=self.options.scenes,
                words=self.options.words,
                seed=self.options.seed + 1000 * number,
            )
            try:
                trial = _once(self._path(number, "world"), Trial, partial(draw, number, options, self.context(), plant))
            except NoUsableReplyError as error:
                self.context().say(f"Premise {number} is left out. {error}")
                continue
            if trial.premise != premise:
                raise InputError(f"The evaluation in {self.folder} has another premise {number}. Use another folder.")
            if plant and not trial.planted:
                self.context().say(f"World {number} was drawn by a run that planted no secret, so it counts no leaks.")
            for method in self._methods(number):
                _once(self._path(number, method), Entry, partial(self._entry, trial, options, method))

    def trials(self) -> dict[int, Trial]:
        paths = {number: self._path(number, "world") for number in range(1, len(self.options.premises) + 1)}
        return {number: _kept(path, Trial) for number, path in paths.items() if path.exists()}

    def entries(self) -> list[Entry]:
        paths = (self._path(number, method) for number in self.trials() for method in self._methods(number))
        return [_kept(path, Entry) for path in paths if path.exists()]

    def _methods(self, number: int) -> list[Method]:
        with_ablations = number <= self.options.ablations
        return [method for method in self.options.methods if with_ablations or method not in get_args(Ablation)]

    def _path(self, number: int, name: str) -> Path:
        return self.folder / "stories" / f"{number:03}-{name}.json"

    def _entry(self, trial: Trial, options: StoryOptions, method: Method) -> Entry:
        context = self.context()
        scenes: list[str] = []
        stopped = None
        context.listen(Staged(f"Premise {trial.number} of {len(self.options.premises)}", f"Method: {method}."))
        before = context.writer.meter.usage
        try:
            scenes.extend(self._scenes(trial, options, method, context))
        except (StuckError, NoUsableReplyError) as error:  # The method's own failure, which counts against it.
            stopped = str(error)
        usage = context.writer.meter.usage - before + (Usage() if method == "alone" else trial.usage)
        return Entry(number=trial.number, method=method, text=SCENE_BREAK.join(scenes), usage=usage, stopped=stopped)

    def _scenes(self, trial: Trial, options: StoryOptions, method: Method, context: Context) -> Iterator[str]:
        if baseline := _BASELINES.get(method):
            yield from baseline(trial, options, context.writer)
            return
        invention = with_binary_edges(trial.invention) if method == "binary-edges" else trial.invention
        plain = method in ("no-plan", "random-focus") or not invention.treatment
        options = options.model_copy(update={"no_plan": plain})
        store, story = create_story(self.catalogue(), None, uuid4().hex, options, context, invention)
        loop = _LOOPS.get(method, Loop)(store, story.id, context)
        while not store.read(View.stories)[0].finished:
            yield loop.step().text


def _once(path: Path, shape: type[T], make: Callable[[], T]) -> T:
    """Several runs can share a folder: each thing is made by whichever comes to it first."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(f".{path.stem}.lock")):
        if not path.exists():
            replace_file(path, TypeAdapter(shape).dump_json(make(), indent=2, exclude_defaults=True))
    return _kept(path, shape)


def _kept(path: Path, shape: type[T]) -> T:
    try:
        return TypeAdapter(shape).validate_json(path.read_bytes())
    except ValidationError as error:
        raise InputError(f"{path} isn't as an evaluation left it. Delete it to have it made again.") from error
