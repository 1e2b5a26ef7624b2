"""The usual ways to have a model write a story. All but `alone` are told all that Untold's world holds."""

from collections.abc import Iterator
from typing import Any, ClassVar

from pydantic import create_model

from untold.engine.evaluation.trials import Trial
from untold.engine.llm.asking import Asker
from untold.engine.llm.model import Inputs
from untold.engine.llm.prose import ProseInputs, prose_tokens
from untold.engine.world.text.sentences import excerpt, sentences
from untold.schema.names import listed
from untold.schema.options import StoryOptions
from untold.schema.proposals import Proposed
from untold.schema.records import Ids


class OutlineInputs(Inputs):
    template: ClassVar[str] = "baseline_outline"
    trial: Trial
    secrets: Ids
    scenes: int


class BaselineInputs(OutlineInputs):
    """For a whole story, or with an outline, for its scene `number`."""

    template: ClassVar[str] = "baseline_prose"
    words: tuple[int, int]
    outline: Ids = ()
    number: int = 0
    summary: str = ""
    ending: str = ""


class SummaryInputs(Inputs):
    template: ClassVar[str] = "baseline_summary"
    summary: str
    text: str


class AloneInputs(Inputs):
    template: ClassVar[str] = "baseline_alone"
    premise: str
    words: int


def alone(trial: Trial, options: StoryOptions, writer: Asker) -> Iterator[str]:
    """The model with only the premise and the length, and with room to run over."""
    words = options.words or options.target * sum(options.scene_words) // 2
    yield _prose(AloneInputs(premise=trial.premise, words=words), prose_tokens(words * 3 // 2), writer, options.seed)


def one_prompt(trial: Trial, options: StoryOptions, writer: Asker) -> Iterator[str]:
    inputs = BaselineInputs(trial=trial, secrets=_secrets(trial), scenes=options.target, words=options.scene_words)
    yield _prose(inputs, prose_tokens(inputs.words[1]) * inputs.scenes, writer, options.seed)


def outlined(trial: Trial, options: StoryOptions, writer: Asker) -> Iterator[str]:
    """An outline, then each scene from it and from a rolling summary."""
    # A key for each scene, since a weak model can't count the items of a list.
    keys: dict[str, Any] = {f"scene_{number}": (str, ...) for number in range(1, options.target + 1)}
    shape = create_model("Outline", __base__=Proposed, **keys)
    whole = OutlineInputs(trial=trial, secrets=_secrets(trial), scenes=options.target)
    outline = writer.insist(
        "outline the story",
        lambda attempt: writer.proposal(whole, shape, 100 * options.target, 0.6, options.seed + attempt),
    )
    summary, text = "", ""
    for number in range(1, options.target + 1):
        summary = _summary(writer, SummaryInputs(summary=summary, text=text), options.seed) if text else ""
        inputs = BaselineInputs(
            trial=trial,
            secrets=whole.secrets,
            scenes=1,
            words=options.scene_words,
            outline=tuple(outline.model_dump().values()),
            number=number,
            summary=summary,
            ending=excerpt(text, sentences(text)[-2:]),
        )
        text = _prose(inputs, prose_tokens(inputs.words[1]), writer, options.seed + 10 * number)
        yield text


def _prose(inputs: Inputs, size: int, writer: Asker, seed: int) -> str:
    """It has the temperature of Untold's writer, and is cut back to a whole sentence likewise."""
    reply = writer.insist("write", lambda attempt: writer.text(inputs, size, ProseInputs.temperature, seed + attempt))
    lines = sentences(reply.text)
    ragged = reply.cut_off and len(lines) > 1 and not lines[-1].whole
    return excerpt(reply.text, lines[:-1] if ragged else lines)


def _summary(writer: Asker, inputs: SummaryInputs, seed: int) -> str:
    size = min(90 + 2 * len(inputs.summary.split()), 320)
    return writer.insist("summarise", lambda attempt: writer.text(inputs, size, 0.3, seed + attempt)).text


def _secrets(trial: Trial) -> Ids:
    snapshot = trial.snapshot

    def holders(id: str) -> str:
        if snapshot.situations[id].public:
            return "Everyone knows."
        if not snapshot.situations[id].true:
            return "Untrue: a cover story."
        return f"Secret, known only to {listed(snapshot.name(stance.character) for stance in snapshot.stances_on(id))}."

    return tuple(f"{situation.statement} ({holders(id)})" for id, situation in snapshot.situations.items())
