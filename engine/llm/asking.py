"""Turns a template into a request, and the reply into prose or a proposal."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any, TypeVar

import jinja2
from pydantic import BaseModel, ValidationError

from untold.engine.files.documents import read_text
from untold.engine.llm.memory import Memory
from untold.engine.llm.model import Inputs, Meter, Model, Reply, Request
from untold.engine.llm.prose import ProseInputs
from untold.engine.world.text.words import tokens
from untold.schema.errors import InputError, NoUsableReplyError, ReplyError
from untold.schema.names import listed
from untold.schema.progress import Listener, Notice
from untold.schema.records import Prompt

P = TypeVar("P", bound=BaseModel)
Q = TypeVar("Q")
T = TypeVar("T")

PROMPTS = Path(__file__).parent / "prompts"
TRIES = 3
THINKING_ROOM = (4_096, 16_384, 32_768)  # The further tokens that a model which thinks is given, in turn.
MOST_STRETCH = 4

_THINKING = re.compile(r"<think(?:ing)?>.*?(?:</think(?:ing)?>|\Z)|\A.*?</think>", re.S)


def visible(text: str) -> str:
    return _THINKING.sub("", text).strip()


class Asker:
    """One model, with the run's meter and the prompts. A file in `overrides` replaces the template of its name.

    With a memory, no proposal is asked for twice.
    """

    def __init__(
        self, model: Model, meter: Meter, overrides: Path, listen: Listener, memory: Memory | None = None
    ) -> None:
        self.model = model
        self._memory = memory
        self.meter = meter
        self._listen = listen
        self._thinking_room = 0
        self._stretch = 1  # Grows for a model whose replies are longer than was allowed for.

        def overridden(name: str) -> str | None:
            path = overrides / name
            return read_text(path, lambda remark: listen(Notice(remark))) if path.is_file() else None

        self._templates = jinja2.Environment(
            loader=jinja2.ChoiceLoader([jinja2.FunctionLoader(overridden), jinja2.FileSystemLoader(PROMPTS)]),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.filters["listed"] = listed

    @property
    def window(self) -> int | None:
        """How many tokens the model holds, if it tells. A `Model` of a user's own needn't."""
        return getattr(self.model, "window", None)

    def each(self, ask: Callable[[Q], T], questions: Sequence[Q]) -> Iterator[T]:
        """In order, and several at once if the model says that it takes them so.

        After an error no more is begun, and what was under way is still given before the error is raised.
        """
        workers, errors = min(getattr(self.model, "at_once", 1), len(questions)), list[Exception]()
        if workers <= 1:
            yield from map(ask, questions)
            return

        def guarded(question: Q) -> list[T]:
            try:
                return [] if errors else [ask(question)]
            except Exception as error:
                errors.append(error)
                return []

        with ThreadPool(workers) as pool:  # Unlike an executor's, its threads don't hold up Ctrl-C.
            yield from chain.from_iterable(pool.imap(guarded, questions))
        if errors:
            raise errors[0]

    def prose(self, inputs: ProseInputs, seed: int, on_text: Callable[[str], None]) -> Reply:
        """The way to ask for a story's prose, or a character's speech."""
        request = self._request(inputs, inputs.max_tokens, inputs.temperature, seed)
        return self._call(replace(request, on_text=lambda text: on_text(visible(text))))

    def prompt(self, inputs: Inputs) -> Prompt:
        """A template sees each of the inputs' fields, and all of them as `inputs`."""
        try:
            template = self._templates.get_template(f"{inputs.template}.jinja")
            variables = {**dict(inputs), "inputs": inputs}
            parts = (template.blocks[part](template.new_context(variables)) for part in Prompt._fields)
            return Prompt(*("".join(part).strip() for part in parts))
        except (jinja2.TemplateError, KeyError) as error:
            raise InputError(
                f"The prompt {inputs.template}.jinja is broken, or lacks a system or user block: {error}"
            ) from error

    def text(self, inputs: Inputs, max_tokens: int, temperature: float, seed: int) -> Reply:
        """Free text that never reaches a story: a baseline's, a planner's sketch, or the answer to a small question."""
        return self._call(self._request(inputs, max_tokens, temperature, seed))

    def proposal(
        self,
        inputs: Inputs,
        shape: type[P],
        max_tokens: int,
        temperature: float,
        seed: int,
        trusted: Callable[[P], bool] = lambda _: True,
    ) -> P:
        """One that isn't `trusted` is given all the same, but is not remembered."""
        request = self._request(inputs, max_tokens, temperature, seed)
        question = (self.model.name, request.system, request.user)
        if self._memory and (known := self._memory.recall(question)):
            return shape.model_validate_json(known)
        reply = self._call(replace(request, schema=_strict(shape.model_json_schema())))
        try:
            found, _ = json.JSONDecoder(strict=False).raw_decode(reply.text, max(reply.text.find("{"), 0))
            proposal = shape.model_validate(found)
        except (json.JSONDecodeError, RecursionError, ValidationError) as error:
            if reply.cut_off:
                self.allow_longer()
            raise ReplyError(f"the reply was {'cut off' if reply.cut_off else 'not the JSON asked for'}") from error
        if self._memory and trusted(proposal):
            self._memory.keep(question, proposal.model_dump_json(exclude_defaults=True))
        return proposal

    def allow_longer(self) -> None:
        self._stretch = min(self._stretch * 2, MOST_STRETCH)

    def insist(self, purpose: str, attempt: Callable[[int], T], tries: int = TRIES) -> T:
        """Try a few times for a usable reply, saying what was wrong with each."""
        for number in range(tries):
            try:
                return attempt(number)
            except ReplyError as error:
                cause = error
                self._listen(Notice(f"Couldn't {purpose}: {error}."))
        raise NoUsableReplyError(
            f"{self.model.name} couldn't {purpose} in {tries} tries: {cause}. Try again, or another model."
        )

    def _request(self, inputs: Inputs, max_tokens: int, temperature: float, seed: int) -> Request:
        return Request(inputs.template, *self.prompt(inputs), max_tokens, temperature, seed % 2**31, inputs=inputs)

    def _call(self, request: Request) -> Reply:
        """A model that runs out of tokens in thinking hasn't failed. It is asked again, with room to."""
        while True:  # Each turn takes a larger room, and there are only so many.
            allowed = request.max_tokens * self._stretch + self._thinking_room
            reply = self.meter.call(self.model, replace(request, max_tokens=allowed))
            text = visible(reply.text)
            larger = next((room for room in THINKING_ROOM if room > self._thinking_room), None)
            if not (larger and reply.cut_off and _spent_in_thought(reply, text, self._thinking_room)):
                break
            self._thinking_room = larger
            self._listen(Notice(f"{self.model.name} thinks before it answers, so it gets {larger:,} tokens for that."))
        if reply.refusal:
            raise ReplyError(f"the model refused ({reply.refusal[:200]})")
        if not text:
            raise ReplyError(f"the reply was {'cut off before it began' if reply.cut_off else 'empty'}")
        return replace(reply, text=text)


def _spent_in_thought(reply: Reply, text: str, room: int) -> bool:
    """Whether its thinking took more than the room for it. Some servers show thinking only by what it costs."""
    unseen = reply.completion_tokens - tokens(text)
    thinks = reply.thought or text != reply.text.strip() or unseen > 2 * tokens(text) + 20
    return not text or (thinks and unseen > room)


def _strict(schema: dict[str, Any], definitions: dict[str, Any] | None = None) -> dict[str, Any]:
    """The form of a schema that every server takes: no references, and every key required."""
    definitions = schema.get("$defs", {}) if definitions is None else definitions
    if "$ref" in schema:
        return _strict(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    plain: dict[str, Any] = {key: schema[key] for key in ("type", "enum", "maxItems") if key in schema}
    if "items" in schema:
        plain["items"] = _strict(schema["items"], definitions)
    if "properties" in schema:
        properties = {name: _strict(field, definitions) for name, field in schema["properties"].items()}
        plain |= {"properties": properties, "required": list(properties), "additionalProperties": False}
    return plain
