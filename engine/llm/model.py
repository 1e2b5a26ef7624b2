"""What the engine asks of a model, and the meter on it."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from threading import RLock
from typing import Any, ClassVar, Protocol

from untold.engine.world.text.words import tokens
from untold.schema.errors import BudgetError
from untold.schema.records import Frozen
from untold.schema.results import Usage


class Inputs(Frozen):
    """What a prompt's template is filled in from. Each template has a subclass, whose fields are its variables."""

    template: ClassVar[str]


@dataclass(frozen=True)
class Request:
    template: str
    system: str
    user: str
    max_tokens: int
    temperature: float
    seed: int = 0
    schema: dict[str, Any] | None = None
    on_text: Callable[[str], None] | None = field(default=None, compare=False)
    inputs: Inputs | None = field(default=None, compare=False)  # What its two messages were made from.

    @property
    def size(self) -> int:
        return tokens(self.system) + tokens(self.user)


@dataclass(frozen=True)
class Reply:
    text: str
    prompt_tokens: int
    completion_tokens: int
    cut_off: bool = False
    refusal: str | None = None
    thought: bool = False  # Some of its tokens went on reasoning that isn't in the text.


class Model(Protocol):
    @property
    def name(self) -> str: ...

    def complete(self, request: Request) -> Reply:
        """One reply. A request with `on_text` is also told the whole text so far, as it grows."""


@dataclass
class Meter:
    """Counts a run's calls and tokens, and refuses a call that could pass the limit."""

    limit: int | None = None
    usage: Usage = field(default_factory=Usage)
    _turn: RLock = field(default_factory=RLock)

    def call(self, model: Model, request: Request) -> Reply:
        """Under a limit, calls go one at a time, since each must know what the last one cost."""
        with nullcontext() if self.limit is None else self._turn:
            spent = self.usage.prompt_tokens + self.usage.completion_tokens
            if self.limit is not None and spent + request.size * 1.2 + request.max_tokens > self.limit:
                raise BudgetError(f"The next call could pass the limit of {self.limit:,} tokens.")
            reply = model.complete(request)
            cost = Usage(calls=1, prompt_tokens=reply.prompt_tokens, completion_tokens=reply.completion_tokens)
            with self._turn:
                self.usage += cost
        return reply
