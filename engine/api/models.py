"""The models of one sitting, and what they may spend."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from untold.engine.api.services import Services
from untold.engine.context import Context
from untold.engine.hosting.model import FALLBACK
from untold.engine.llm.asking import Asker
from untold.engine.llm.memory import Memory
from untold.engine.llm.model import Meter, Model
from untold.engine.reading.reader import Reader
from untold.engine.reading.weak.reader import WeakReader
from untold.engine.sight.screening import Screener
from untold.schema.progress import Listener


@dataclass(frozen=True)
class Models:
    """Each is a name on the OpenAI-compatible server of the settings, or a `Model` of your own.

    With none, the settings choose, and failing that Untold's local model is used.
    """

    writer: str | Model | None = None
    reader: str | Model | None = None
    max_tokens: int | None = None
    planner: str | Model | None = None


class ModelPool:
    """No model is started until it is asked for."""

    def __init__(self, services: Services, models: Models | None) -> None:
        models, settings = models or Models(), services.settings
        self._services = services
        self._writer = models.writer or settings.untold_model
        self._reader = models.reader or settings.untold_reader_model
        self._planner = models.planner or settings.untold_planner_model
        self.meter = Meter(models.max_tokens)

    @property
    def local(self) -> bool:
        """Whether the local model is the one that reads."""
        return not (self._writer or self._reader)

    @cached_property
    def writer(self) -> Asker:
        return self.asker(self._writer)

    @cached_property
    def memory(self) -> Memory:
        """The answers about writers' own texts that have been paid for."""
        settings = self._services.settings
        scope = "" if self.local else settings.openai_base_url
        return Memory(settings.untold_home / "readings.sqlite", scope, self._services.listen)

    def reader(self, memory: Memory | None = None) -> Reader:
        """With a memory, for a writer's own text, nothing is asked twice."""
        asker, listen = self.asker(self._reader or self.writer.model, memory), self._services.listen
        # The small fallback falls for the decoys, and finding that out again takes minutes on a CPU.
        hopeless = self.local and asker.model.name == FALLBACK.name
        entailment = memory.around("entailment", self._services.entailment) if memory and self.local else None
        return Reader(asker, listen, WeakReader(None if hopeless else asker, listen, entailment), hopeless, memory)

    def context(self, listen: Listener, keep: Callable[[str, str], Path], label: str | None = None) -> Context:
        reader, rules = self.reader(), self._services.settings.rules
        screener = screener_for(reader, listen)
        planner = self.asker(self._planner) if self._planner else self.writer
        return Context(self.writer, planner, reader, screener, rules, listen, keep, label or "", not self._writer)

    def asker(self, model: str | Model | None, memory: Memory | None = None) -> Asker:
        """With no model and no name, the local one."""
        services = self._services
        if model is None or isinstance(model, str):
            model = services.model(model)
        return Asker(model, self.meter, services.settings.untold_home / "prompts", services.listen, memory)


def screener_for(reader: Reader, listen: Listener) -> Screener:
    return Screener(reader.asker, listen, lambda: reader.given_up)
