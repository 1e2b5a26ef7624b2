"""Puts a reply together from a server's answer, whether that is streamed or whole."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from untold.engine.llm.model import Reply, Request
from untold.engine.llm.servers.refusals import RefusedError, refusal_of
from untold.engine.world.text.words import tokens

_BROKEN = 502  # What a failure counts as when it comes after the status has said that all is well.


def reply_of(lines: Iterable[str], request: Request) -> Reply:
    """One that has no proper end is no reply."""
    text = refusal = thinking = ""
    finish, ended, usage = None, False, dict[str, Any]()
    try:
        for part in _parts(iter(lines)):
            if part is None:
                ended = True
                break
            _raise_if_error(part)
            usage = part.get("usage") or usage
            for choice in part.get("choices") or ():
                _raise_if_error(choice)
                message = choice.get("delta") or choice.get("message") or {}
                said = _text_of(message.get("content"))
                text += said
                refusal += message.get("refusal") or ""
                thinking += message.get("reasoning") or message.get("reasoning_content") or ""
                finish = choice.get("finish_reason") or finish
                if request.on_text and said:
                    request.on_text(text)
        prompt_tokens = usage.get("prompt_tokens") or request.size
        counted = usage.get("completion_tokens") or tokens(thinking + text)
        uncounted = (usage.get("total_tokens") or 0) - prompt_tokens - counted  # Gemini's thinking is only there.
        reasoning = (usage.get("completion_tokens_details") or {}).get("reasoning_tokens") or 0
    except (ValueError, AttributeError, TypeError, RecursionError) as error:
        raise RefusedError("busy", _BROKEN, "the reply was malformed") from error
    if finish == "error" or not (finish or ended):
        raise RefusedError("busy", _BROKEN, "the reply broke off before its end")
    if not refusal and finish == "content_filter":
        refusal = "its content filter stopped the reply"
    return Reply(
        text=text,
        prompt_tokens=prompt_tokens,
        completion_tokens=counted + max(uncounted, 0),
        cut_off=finish in ("length", "model_length"),
        refusal=refusal or None,
        thought=bool(thinking or reasoning or uncounted > 0),
    )


def _parts(lines: Iterator[str]) -> Iterator[Any]:
    """Each object that it sent, and then None if it said that it was done. A server may ignore a wish to stream."""
    first = next((line for line in lines if line.strip()), "")
    if first.lstrip().startswith("<"):
        raise RefusedError("address", 200, "a web page")
    if first.lstrip().startswith(("{", "[")):
        yield json.loads("\n".join([first, *lines]))
        yield None
        return
    for line in chain([first], lines):
        field, _, data = line.partition(":")
        if field == "error":
            yield {"error": json.loads(data)}
        elif field == "data" and data.strip():
            yield None if data.strip() == "[DONE]" else json.loads(data)


def _raise_if_error(part: Any) -> None:
    holder = part[0] if isinstance(part, list) and part else part
    if error := holder.get("error"):
        code = error.get("code") if isinstance(error, dict) else None
        is_unknown_path = isinstance(error, str) and "endpoint" in error  # LM Studio answers that with a 200.
        status = code if isinstance(code, int) and code >= 400 else 404 if is_unknown_path else _BROKEN
        raise refusal_of(status, json.dumps({"error": error}), {})


def _text_of(content: Any) -> str:
    if isinstance(content, list):
        return "".join(piece.get("text", "") for piece in content if piece.get("type") == "text")
    return content or ""
