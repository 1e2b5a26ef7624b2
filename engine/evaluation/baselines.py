"""The usual ways to have a model write a story. They are told all that Untold's world holds, and who knows what."""

from collections.abc import Iterator
from typing import Any

from pydantic import create_model

from untold.engine.evaluation.trials import Trial
from untold.engine.llm.asking import Asker, prose_tokens
from untold.engine.world.text.sentences import joined, sentences
from untold.schema.names import listed
from untold.schema.options import StoryOptions
from untold.schema.proposals import Proposed


def one_prompt(trial: Trial, options: StoryOptions, writer: Asker) -> Iterator[str]:
    yield _prose(trial, options, writer, options.target, outline=())


def outlined(trial: Trial, options: StoryOptions, writer: Asker) -> Iterator[str]:
    """An outline, then each scene from it and from a rolling summary."""

    # A key for each scene, since a weak model can't count the items of a list.
    keys: dict[str, Any] = {f"scene_{number}": (str, ...) for number in range(1, options.target + 1)}
    shape = create_model("Outline", __base__=Proposed, **keys)

    def outline(attempt: int) -> list[str]:
        inputs = {"trial": trial, "secrets": _secrets(trial), "scenes": options.target}
        found = writer.proposal("baseline_outline", shape, 100 * options.target, 0.6, options.seed + attempt, **inputs)
        return list(found.model_dump().values())

    scenes, summary, text = writer.insist("outline the story", outline), "", ""
    for number in range(1, options.target + 1):
        summary = _summary(writer, summary, text, options.seed) if text else ""
        ending = joined(sentences(text)[-2:])
        yield (text := _prose(trial, options, writer, 1, outline=scenes, number=number, summary=summary, ending=ending))


def _prose(trial: Trial, options: StoryOptions, writer: Asker, scenes: int, **inputs: object) -> str:
    """With the warmth and the room that Untold's writer has, and like it, cut back to a whole sentence."""
    inputs |= {"trial": trial, "secrets": _secrets(trial), "scenes": scenes, "words": options.scene_words}
    size, seed = prose_tokens(options.scene_words[1]) * scenes, options.seed + len(str(inputs))
    reply = writer.insist("write", lambda attempt: writer.text("baseline_prose", size, 0.7, seed + attempt, **inputs))
    lines = sentences(reply.text)
    return joined(lines[:-1] if reply.cut_off and lines[1:] and not lines[-1].whole else lines)


def _summary(writer: Asker, summary: str, text: str, seed: int) -> str:
    size = min(90 + 2 * len(summary.split()), 320)
    return writer.insist(
        "summarise",
        lambda attempt: writer.text("baseline_summary", size, 0.3, seed + attempt, summary=summary, text=text),
    ).text


def _secrets(trial: Trial) -> list[str]:
    snapshot = trial.snapshot

    def holders(id: str) -> str:
        if snapshot.situations[id].public:
            return "Everyone knows."
        if not snapshot.situations[id].true:
            return "Untrue: a cover story."
        return f"Secret, known only to {listed(snapshot.name(each.character) for each in snapshot.stances_on(id))}."

    return [f"{each.statement} ({holders(id)})" for id, each in snapshot.situations.items()]
