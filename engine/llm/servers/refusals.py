"""Reads why a server refused a request, from whichever shape it says that in."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

LONGEST_WAIT = 300  # A limit that lifts only after this many seconds counts as spent.

Kind = Literal["key", "quota", "rate", "busy", "moderation", "window", "missing", "address", "request"]

_SPENT = re.compile(
    r"insufficient_quota|per[ _-]?day|\blimit: 0\b|credit balance|insufficient (?:credit|balance)", re.I
)
_KEY = re.compile(r"api[ _-]?key|authenticat|unauthori[sz]ed", re.I)
_MODERATION = re.compile(r"moderation|flagged|guardrail|content[ _](?:filter|policy|management)", re.I)
_WINDOW = re.compile(r"context[ _](?:length|size|window)|prompt is too long", re.I)
_TOKENS = re.compile(r"(?:context length (?:is|of)(?: only)?|context size \(|n_ctx\W+|tokens >) ?(\d{3,})")
_WAIT = re.compile(r"""(?:(?:retry|try again) in |retryDelay\W+)(?:(\d+)m(?!s))?(\d+(?:\.\d+)?)(m?s)""", re.I)


@dataclass
class RefusedError(Exception):
    kind: Kind
    status: int
    reason: str  # The server's own words.
    wait: float | None = None  # The seconds that it asks for.
    window: int | None = None  # The model's, in tokens, if it says.


def refusal_of(status: int, body: str, headers: Mapping[str, str]) -> RefusedError:
    reason = " ".join(": ".join(dict.fromkeys(_reasons(body))).split())
    is_page = body.lstrip().startswith("<")
    wait = _wait(body, headers)
    kind = _kind(status, reason, body, wait)
    if is_page and status < 500 and kind not in ("rate", "key"):
        kind = "address"
    window = _TOKENS.search(body) if kind == "window" else None
    return RefusedError(kind, status, "a web page" if is_page else reason, wait, int(window[1]) if window else None)


def _kind(status: int, reason: str, body: str, wait: float | None) -> Kind:
    if status in (400, 402, 403, 429) and (_SPENT.search(body) or (status == 402 and wait is None)):
        return "quota"
    if status in (402, 429):
        return "quota" if wait and wait > LONGEST_WAIT else "rate"
    if _WINDOW.search(reason):
        return "window"
    if status in (400, 403) and _MODERATION.search(reason):
        return "moderation"
    if status == 401 or (status in (400, 403) and _KEY.search(reason)):
        return "key"
    if status == 408 or (status >= 500 and status != 501):
        return "busy"
    if status in (404, 405, 501):
        return "missing" if "model" in reason.lower() else "address"
    return "request"


def _reasons(value: object) -> Iterator[str]:
    """Its messages, and never the request that it echoes. A provider's own error may be JSON inside a string."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            if value.lstrip().startswith(("{", "[")):
                value = json.loads(value)
    match value:
        case str() if value.strip():
            yield value
        case list():
            for item in value:
                yield from _reasons(item)
        case {"loc": list(place), "msg": message}:
            yield f"{'.'.join(map(str, place))}: {message}"
        case dict():
            for key in ("error", "message", "param", "detail", "metadata", "raw", "reasons"):
                yield from _reasons(value.get(key))


def _wait(body: str, headers: Mapping[str, str]) -> float | None:
    for header, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d+(?:\.\d+)?", seconds := headers.get(header, "")):
            return float(seconds) * unit
    if said := _WAIT.search(body):
        return int(said[1] or 0) * 60 + float(said[2]) * (0.001 if said[3] == "ms" else 1)
    return None
