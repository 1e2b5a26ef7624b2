"""One server's address and key, and requests to it that end in time."""

import time
from collections.abc import Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Any
from urllib.parse import urlsplit

import httpx2

from untold.engine.llm.servers.refusals import refusal_of
from untold.schema.errors import ModelError

QUICK = 10  # Seconds to connect, or to answer a question about itself.


class Address:
    def __init__(self, base_url: str, key: str) -> None:
        try:
            parts = urlsplit(base_url or "https://api.openai.com/v1")
            self._base = httpx2.URL(f"{parts.geturl().partition('?')[0].rstrip('/')}/")
        except (ValueError, httpx2.InvalidURL):
            parts = urlsplit("")
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ModelError("OPENAI_BASE_URL isn't an address. It should look like http://localhost:11434/v1.")
        if not key.isascii() or not key.isprintable():
            raise ModelError("OPENAI_API_KEY holds a character that no key has. Copy it again.")
        self.host = parts.netloc.rpartition("@")[2]
        is_local = parts.hostname in ("127.0.0.1", "localhost", "::1")
        self.self_hosted = is_local or parts.scheme == "http"
        self._client = httpx2.Client(
            headers={"Authorization": f"Bearer {key or 'none'}"},
            params=parts.query,
            trust_env=not is_local,  # A proxy must not see a local story.
        )

    def about(self, path: str, body: object = None, seconds: float = QUICK) -> dict[str, Any]:
        """What it says of itself at a path. That is nothing if it has no such page."""
        with suppress(httpx2.HTTPError, ValueError):
            answer = self._client.request("POST" if body else "GET", self._base.join(path), json=body, timeout=seconds)
            if answer.is_success and isinstance(found := answer.json(), dict):
                return found
        return {}

    def lines(self, body: dict[str, Any], seconds: float) -> Iterator[str]:
        """A completion's lines as they come. A socket's timeout starts afresh at each byte, so a thread reads them."""
        deadline, arrived, unwanted = time.monotonic() + seconds, SimpleQueue[str | Exception | None](), Event()

        def read() -> None:
            timeout = httpx2.Timeout(seconds, connect=QUICK)
            try:
                with self._client.stream(
                    "POST", self._base.join("chat/completions"), json=body, timeout=timeout
                ) as answer:
                    if not answer.is_success:
                        raise refusal_of(answer.status_code, answer.read().decode(errors="replace"), answer.headers)
                    rest = b""
                    for chunk in answer.iter_bytes():
                        if unwanted.is_set():
                            return
                        *whole, rest = (rest + chunk).split(b"\n")  # A text's own U+2028 ends no line.
                        for line in whole:
                            arrived.put(line.decode(errors="replace"))
                    arrived.put(rest.decode(errors="replace"))
                arrived.put(None)
            except Exception as error:  # It is raised again in the thread that waits.
                arrived.put(error)

        Thread(target=read, daemon=True).start()
        try:
            while (left := deadline - time.monotonic()) > 0:
                with suppress(Empty):  # Short waits let Ctrl-C in on Windows too.
                    item = arrived.get(timeout=min(left, 0.5))
                    if item is None:
                        return
                    if isinstance(item, Exception):
                        raise item
                    yield item
            raise httpx2.ReadTimeout("The whole reply took too long.")
        finally:
            unwanted.set()
