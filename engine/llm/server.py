"""A model behind any OpenAI-compatible server."""

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai

from untold.engine.llm.model import Reply, Request
from untold.engine.world.text.words import tokens
from untold.schema.errors import ModelError, ReplyError

RETRIES = 3


class ServerModel:
    """Servers differ in what they accept. Each option that one refuses is given up once, for the rest of the run."""

    def __init__(self, name: str, base_url: str, key: str, timeout: float) -> None:
        self.name = name
        self._key = key
        try:
            address = urlsplit(base_url or "https://api.openai.com/v1")
        except ValueError:
            address = urlsplit("")
        if address.scheme not in ("http", "https") or not address.hostname:
            raise ModelError("OPENAI_BASE_URL isn't an address. It should look like http://localhost:11434/v1.")
        if not key.isascii() or not key.isprintable():
            raise ModelError("OPENAI_API_KEY holds a character that no key has. Copy it again.")
        self.host = address.netloc.rpartition("@")[2]
        local = address.hostname in ("127.0.0.1", "localhost", "::1")
        self._client = openai.OpenAI(
            base_url=address.geturl(),
            api_key=key or "none",
            timeout=timeout,
            max_retries=RETRIES,
            http_client=openai.DefaultHttpxClient(trust_env=not local),  # A proxy must not see a local story.
        )
        self._formats = ["json_schema", "json_object"]
        self._refused: set[str] = set()

    def complete(self, request: Request) -> Reply:
        while True:  # Each turn gives up an option, and there are only so many.
            options = self._options(request)
            try:
                return self._checked(request, self._send(request, options))
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                if not self._give_up(options, str(error)):
                    raise self._failure(f"refused the request: {_cause(error)}") from error
            except (openai.AuthenticationError, openai.PermissionDeniedError) as error:
                advice = (
                    "Check OPENAI_API_KEY."
                    if self._key
                    else "Set OPENAI_API_KEY, or OPENAI_BASE_URL for another server."
                )
                raise self._failure(f"refused the key. {advice}") from error
            except openai.NotFoundError as error:
                raise self._failure(f'has no model "{self.name}". Check its name and OPENAI_BASE_URL.') from error
            except openai.APIStatusError as error:
                raise self._failure(f"kept answering {error.status_code}: {_cause(error)}. Try again later.") from error
            except openai.APITimeoutError as error:
                raise self._failure("didn't answer in time. UNTOLD_TIMEOUT sets the wait, in seconds.") from error
            except openai.APIConnectionError as error:
                raise self._failure("can't be reached. Is it running, and is OPENAI_BASE_URL right?") from error
            except (openai.APIError, httpx2.HTTPError, ValueError, AttributeError, TypeError) as error:
                raise ReplyError(self._hidden(f"the reply broke off or was malformed ({_cause(error)})")) from error

    def ping(self) -> None:
        """Check the address and the key, at no cost."""
        try:
            self._client.with_options(timeout=15, max_retries=0).models.list()
        except openai.AuthenticationError as error:
            raise self._failure("refused the key. Check OPENAI_API_KEY.") from error
        except openai.APIConnectionError as error:
            raise self._failure("can't be reached. Is it running, and is OPENAI_BASE_URL right?") from error
        except openai.APIError:
            pass  # It answered. Not every server lists its models.

    def _options(self, request: Request) -> dict[str, Any]:
        options: dict[str, Any] = {"temperature": request.temperature, "seed": request.seed}
        limit_option = "max_completion_tokens" if "max_tokens" in self._refused else "max_tokens"
        options[limit_option] = request.max_tokens
        if request.on_text and "stream" not in self._refused:
            options |= {"stream": True, "stream_options": {"include_usage": True}}
        if request.schema and self._formats:
            options["response_format"] = {"type": self._formats[0]}
            if self._formats[0] == "json_schema":
                options["response_format"]["json_schema"] = {"name": "reply", "strict": True, "schema": request.schema}
        return {name: value for name, value in options.items() if name not in self._refused}

    def _give_up(self, options: dict[str, Any], complaint: str) -> bool:
        for name in ("max_tokens", "temperature", "seed", "stream_options", "stream"):
            if name in options and re.search(rf"\b{name}\b", complaint):
                self._refused.add(name)
                return True
        if "response_format" in options:
            self._formats.pop(0)
            return True
        return False

    def _send(self, request: Request, options: dict[str, Any]) -> Reply:
        messages: Any = [{"role": "system", "content": request.system}, {"role": "user", "content": request.user}]
        answer = self._client.chat.completions.create(model=self.name, messages=messages, **options)
        streamed = "stream" in options
        if streamed and "json" in answer.response.headers.get("content-type", ""):
            self._refused.add("stream")
            raise ValueError("the server doesn't stream")
        parts: Iterable[Any] = answer if streamed else [answer]
        text, refusal, finish, usage = "", "", None, None
        for part in parts:
            usage = part.usage or usage
            if not part.choices and (error := getattr(part, "error", None)):
                raise ValueError(error)
            for choice in part.choices or ():
                message = choice.delta if streamed else choice.message
                if message and message.content:
                    text += message.content
                if message and message.refusal:
                    refusal += message.refusal
                finish = choice.finish_reason or finish
                if request.on_text and text:
                    request.on_text(text)
        if not refusal and finish == "content_filter":
            refusal = "its content filter stopped the reply"
        return Reply(
            text=text,
            prompt_tokens=(usage and usage.prompt_tokens) or request.size,
            completion_tokens=(usage and usage.completion_tokens) or tokens(text),
            cut_off=finish == "length" or (streamed and finish is None),
            refusal=refusal or None,
        )

    def _checked(self, request: Request, reply: Reply) -> Reply:
        """Ollama cuts a prompt that is too long for its window, and says nothing."""
        filled_a_window = any(abs(reply.prompt_tokens - window) <= 8 for window in (2048, 4096, 8192))
        if filled_a_window and reply.prompt_tokens < request.size * 0.8:
            raise self._failure(
                f"read only {reply.prompt_tokens:,} of about {request.size:,} tokens. "
                "Give it a longer context window (for Ollama, OLLAMA_CONTEXT_LENGTH)."
            )
        return reply

    def _failure(self, what: str) -> ModelError:
        return ModelError(self._hidden(f"The model server at {self.host} {what}"))

    def _hidden(self, text: str) -> str:
        return text.replace(self._key, "[key]") if self._key else text


def _cause(error: Exception) -> str:
    body = getattr(error, "body", None)
    cause = str(body.get("message", body) if isinstance(body, dict) else error)
    return " ".join(cause.split(" ")[:40]).rstrip(".")
