"""A model behind any OpenAI-compatible server."""

from dataclasses import replace
from functools import cached_property
from time import sleep
from typing import Any

import httpx2

from untold.engine.llm.model import Reply, Request
from untold.engine.llm.servers.address import Address
from untold.engine.llm.servers.options import Options
from untold.engine.llm.servers.refusals import LONGEST_WAIT, Kind, RefusedError
from untold.engine.llm.servers.replies import reply_of
from untold.engine.llm.servers.window import listing, window_of
from untold.schema.errors import ModelError
from untold.schema.names import listed
from untold.schema.progress import Listener, Notice, ignore_progress
from untold.schema.settings import without_secret

# The seconds to wait before each further try, if the server names none. A limit by the minute has lifted by the last.
WAITS: dict[Kind, tuple[float, ...]] = {"rate": (5, 15, 30, 60, 60, 60), "busy": (1, 3, 9)}
LEAST_WINDOW = 2048  # No server holds less, so a smaller request needn't ask.
LEAST_REPLY = 256

AT_ONCE = 4

_MORE_ROOM = "Give it a longer context window (for Ollama, OLLAMA_CONTEXT_LENGTH), or use another model."
_FAILURES: dict[Kind, str] = {
    "key": "refused the key ({reason}). Check OPENAI_API_KEY, or set OPENAI_BASE_URL for another server.",
    "quota": "says that your quota or credit is spent ({reason}). Add to it there, or use another model.",
    "rate": "is still limiting requests ({reason}). Try again later.",
    "busy": "kept failing ({reason}). Try again later.",
    "window": f"can't hold the request ({{reason}}). {_MORE_ROOM}",
    "missing": 'has no model "{name}" ({reason}). Check its name.',
    "address": "has no chat API at that path ({reason}). Check OPENAI_BASE_URL, which usually ends in /v1.",
    "request": "refused the request ({reason}).",
}


class ServerModel:
    """`window` is the model's, in tokens, if the settings give it."""

    def __init__(
        self,
        name: str,
        base_url: str,
        key: str,
        timeout: float,
        window: int | None = None,
        listen: Listener = ignore_progress,
    ) -> None:
        self.name = name
        self._address = Address(base_url, key)
        self._key = key
        self._timeout = timeout
        self._listen = listen
        self._options = Options()
        self._told = window
        self._density = 1.1  # The server's count of a prompt's tokens, for each of our own.
        self._has_answered = False

    @cached_property
    def _asked_window(self) -> int | None:
        return window_of(self._address, self.name, self._timeout)

    @property
    def window(self) -> int | None:
        return self._told or self._asked_window

    @property
    def at_once(self) -> int:
        """How many requests it is sent together. Where a server holds a model of its own, the rest would only queue."""
        return 1 if self._address.self_hosted and self.window else AT_ONCE

    def complete(self, request: Request) -> Reply:
        waits = {kind: iter(seconds) for kind, seconds in WAITS.items()}
        while True:  # Each turn uses up a wait, gives up an option or learns the window, and there are only so many.
            fitted = self._fitted(request)
            options = self._options.of(fitted)
            try:
                return self._checked(request, fitted, self._send(fitted, options))
            except RefusedError as refusal:
                if refusal.kind == "moderation":
                    return Reply("", request.size, 0, refusal=self._shown(refusal.reason))
                if refusal.kind == "window" and refusal.window and refusal.window != self._told:
                    self._told = min(refusal.window, self._told or refusal.window)
                    if self._fitted(request) != fitted:
                        continue
                if refusal.kind == "request" and self._options.give_up_named(options, refusal.reason):
                    continue
                if refusal.kind == "request" and (reply := self._without_format(fitted, options)):
                    return self._checked(request, fitted, reply)
                if (usual := next(waits.get(refusal.kind, iter(())), None)) is None:
                    raise self._refused(refusal) from refusal
                self._wait(refusal, usual)

    def check(self) -> str:
        """Make a real, tiny request, and say what answered."""
        self.complete(Request("check", "Reply with one word.", "Are you there?", 16, 0.0))
        names, wanted = listing(self._address), self.name.removeprefix("models/").partition(":")[0]
        if names and not any(name.startswith(wanted.removesuffix("-latest")) for name in names):
            raise self._failure(
                f'answers, but lists no model "{self.name}", so may be using another. It has {listed(names, 6)}.'
            )
        window = f"a window of {self.window:,} tokens" if self.window else "a window that it doesn't tell"
        return f"{self.name} answers at {self._address.host}, with {window}"

    def _send(self, request: Request, options: dict[str, Any]) -> Reply:
        messages = [{"role": "system", "content": request.system}, {"role": "user", "content": request.user}]
        body = {"model": self.name, "messages": messages, **options}
        try:
            reply = reply_of(self._address.lines(body, self._timeout), request)
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
            if self._has_answered:
                raise RefusedError("busy", 0, "it can't be reached") from error
            raise self._failure(f"can't be reached ({error}). Is it running, and is OPENAI_BASE_URL right?") from error
        except httpx2.TimeoutException as error:
            raise self._failure(f"didn't finish in {self._timeout:g} s. UNTOLD_TIMEOUT sets the wait.") from error
        except httpx2.HTTPError as error:
            raise RefusedError("busy", 0, "the connection broke") from error
        self._has_answered = True
        return reply

    def _without_format(self, request: Request, options: dict[str, Any]) -> Reply | None:
        """Some servers refuse a schema without saying so. It is given up only if that proves to be the cause."""
        if "response_format" not in options:
            return None
        try:
            reply = self._send(request, {key: value for key, value in options.items() if key != "response_format"})
        except RefusedError:
            return None
        self._options.give_up_format()
        return reply

    def _fitted(self, request: Request) -> Request:
        """Ollama and others drop the start of what is too long, and say nothing. So nothing too long is sent."""
        prompt = round(request.size * self._density)
        window = self.window if self._told or prompt + request.max_tokens > LEAST_WINDOW else None
        if not window:
            return request
        if window - prompt < min(request.max_tokens, LEAST_REPLY):
            raise self._failure(f"holds {window:,} tokens, and the prompt alone takes about {prompt:,}. {_MORE_ROOM}")
        return replace(request, max_tokens=min(request.max_tokens, window - prompt))

    def _checked(self, request: Request, fitted: Request, reply: Reply) -> Reply:
        if reply.cut_off and fitted.max_tokens < request.max_tokens / 2:
            raise self._failure(f"holds {self.window:,} tokens, which left no room to finish a reply. {_MORE_ROOM}")
        if self._address.self_hosted and request.size > LEAST_WINDOW / 2:
            windows = (
                [self.window] if self.window else [size for size in (2048, 4096, 8192) if size < request.size * 1.5]
            )
            full = any(0 <= size - reply.prompt_tokens <= 8 for size in windows) and reply.prompt_tokens != request.size
            if full and self._counts_no_more(fitted, reply.prompt_tokens):
                raise self._failure(f"read only the last {reply.prompt_tokens:,} tokens of the prompt. {_MORE_ROOM}")
        if request.size > 300:
            self._density = max(self._density, min(reply.prompt_tokens / request.size, 2.0))
        return reply

    def _counts_no_more(self, request: Request, counted: int) -> bool:
        """A prompt can be a window's size by chance. Only a server that cuts it counts a longer one the same."""
        longer = replace(request, user=request.user + " and" * 40, max_tokens=1, schema=None, on_text=None)
        return self._send(longer, self._options.of(longer)).prompt_tokens <= counted + 8

    def _wait(self, refusal: RefusedError, usual: float) -> None:
        seconds = usual if refusal.wait is None else min(refusal.wait, LONGEST_WAIT)
        trouble = "is limiting requests" if refusal.kind == "rate" else "failed"
        reason = self._shown(refusal.reason) or refusal.status
        self._listen(Notice(f"The model server {trouble} ({reason}). Waiting {seconds:.0f} s to try again."))
        sleep(seconds)

    def _refused(self, refusal: RefusedError) -> ModelError:
        reason = self._shown(refusal.reason) or f"status {refusal.status}"
        return self._failure(_FAILURES[refusal.kind].format(reason=reason, name=self.name))

    def _failure(self, what: str) -> ModelError:
        return ModelError(f"The model server at {self._address.host} {what}")

    def _shown(self, reason: str) -> str:
        return without_secret(reason, self._key)[:400].rstrip(".")
