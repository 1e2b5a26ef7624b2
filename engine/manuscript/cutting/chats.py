"""A SillyTavern chat log as blocks: a JSON object on each line, of which the first describes the chat."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from untold.schema.errors import InputError
from untold.schema.manuscripts import Block


def blocks_of_chat(text: str, path: Path) -> Iterator[Block]:
    """Each message starts with its sender's name."""
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            message = json.loads(line)
            if "mes" not in message and {"user_name", "chat_metadata"} & message.keys():
                continue
            said = f"{message['name']}: {message['mes'].strip()}"
            unchosen = [swipe for swipe in message.get("swipes") or () if swipe and swipe != message["mes"]]
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise InputError(f"{path}, line {number}: this is no message of a SillyTavern chat log.") from error
        yield from (Block(number, str(swipe), matter="hidden message") for swipe in unchosen)
        if message.get("is_system"):
            yield Block(number, said, matter="hidden message")
        elif message["mes"].strip():
            yield from (Block(number, " ".join(paragraph.split())) for paragraph in re.split(r"\n\s*", said))
