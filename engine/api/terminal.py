"""Makes a world's text safe to print. A control character in it could otherwise act on the terminal."""

import json

from untold.engine.world.text.safety import UNSAFE, plain


def terminal_text(text: str) -> str:
    """Without its control characters."""
    return plain(text)


def terminal_json(result: object) -> str:
    """A result as JSON, with its control characters escaped."""
    text = json.dumps(result, indent=2, ensure_ascii=False, default=lambda model: model.model_dump(mode="json"))
    return UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
