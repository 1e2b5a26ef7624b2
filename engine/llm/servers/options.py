"""The options of a request. Servers differ in what they accept, so one that is refused is given up for the run."""

import re
from typing import Any

from untold.engine.llm.model import Request

_OPTIONAL = ("max_tokens", "max_completion_tokens", "temperature", "seed", "stream_options", "stream")
_FORMAT = re.compile(r"response[_ ]?format|json[_ ](?:schema|object|mode)|schema|structured output|grammar", re.I)


class Options:
    def __init__(self) -> None:
        self._formats = ["json_schema", "json_object"]
        self._refused: set[str] = set()

    def of(self, request: Request) -> dict[str, Any]:
        options: dict[str, Any] = {"temperature": request.temperature, "seed": request.seed}
        options["max_completion_tokens" if "max_tokens" in self._refused else "max_tokens"] = request.max_tokens
        if request.on_text and "stream" not in self._refused:
            options |= {"stream": True, "stream_options": {"include_usage": True}}
        if request.schema and self._formats:
            options["response_format"] = {"type": self._formats[0]}
            if self._formats[0] == "json_schema":
                options["response_format"]["json_schema"] = {"name": "reply", "strict": True, "schema": request.schema}
        return {name: value for name, value in options.items() if name not in self._refused}

    def give_up_named(self, sent: dict[str, Any], reason: str) -> bool:
        """Whatever a server's reason names. False if it names nothing that was sent."""
        if named := {name for name in _OPTIONAL if name in sent and re.search(rf"\b{name}\b", reason)}:
            self._refused |= named
            return True
        if "response_format" in sent and _FORMAT.search(reason):
            self.give_up_format()
            return True
        return False

    def give_up_format(self) -> None:
        del self._formats[:1]
