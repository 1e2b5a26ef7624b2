"""The models of one sitting, what they may spend, and how the sitting ended."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from untold.engine.api.services import Services
from untold.engine.hosting.model import FALLBACK
from untold.engine.llm.asking import Asker
from untold.engine.llm.memory import Memory
from untold.engine.llm.model import Meter, Model
from untold.engine.reading.reader import Reader
from untold.schema.errors import BudgetError


@dataclass(frozen=True)
class Models:
    """Each is a name on the OpenAI-compatible server of the settings, or a `Model` of your own."""

    writer: str | Model = ""
    reader: str | Model = ""
    max_tokens: int | None = None


class ModelPool:
    """No model is started until it is asked for."""

    def __init__(self, services: Services, models: Models | None) -> None:
        models, settings = models or Models(), services.settings
        self._services = services
        self._writer = models.writer or settings.untold_model
        self._reader = models.reader or settings.untold_reader_model
        self.meter = Meter(models.max_tokens)

    @property
    def local(self) -> bool:
        """Whether the local model is the one that reads."""
        return not (self._writer or self._reader)

    @cached_property
    def writer(self) -> Asker:
        return self.asker(self._writer)

    def reader(self, memory: Memory | None = None) -> Reader:
        asker = self.asker(self._reader or self.writer.model, memory)
        # The small fallback falls for the decoys, and finding that out again takes minutes on a CPU.
        return Reader(asker, self._services.listen, hopeless=self.local and asker.model.name == FALLBACK.name)

    def asker(self, model: str | Model, memory: Memory | None = None) -> Asker:
        services = self._services
        model = services.model(model) if isinstance(model, str) else model
        return Asker(model, self.meter, services.settings.untold_home / "prompts", services.listen, memory)


def stop_of(error: BaseException | None) -> dict[str, Any]:
    """The fields of a result that say why it ended early."""
    if isinstance(error, KeyboardInterrupt):
        return {"stopped": "Interrupted.", "cause": "interrupt"}
    return {"stopped": str(error), "cause": "budget" if isinstance(error, BudgetError) else "failure"} if error else {}
