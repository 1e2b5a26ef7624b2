"""What has been withheld, and why, in a writer's words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from untold.schema.names import listed

if TYPE_CHECKING:
    from untold.schema.progress import Withholding
    from untold.schema.sight import Reason, Withheld

_SPOILING_SOURCES = {"guise": "a description", "guarded": "what they wouldn't say"}

REASONS: "dict[Reason, str]" = {
    "restated": "It says a secret outright.",
    "screened": "A model found that it gives a secret away.",
    "marked": "You marked it as giving a secret away.",
    "unscreened": "It might give a secret away, and waits for a model to screen it.",
    "private": "You marked it private.",
    "imported": "Imported notes are private. Only a description that a model draws from them is given.",
    "guarded": "They would keep it from this company.",
    "guise": "It would show who is behind a guise.",
    "unknowable": "It has someone say what they can't know.",
}

LONGEST_QUOTE = 200


def withheld_lines(item: "Withheld") -> Iterator[str]:
    quote = " ".join(item.text.split())
    yield f"  {item.source[:1].upper()}{item.source[1:]}. {REASONS[item.reason]}"
    yield f"    | {quote[:LONGEST_QUOTE]}…" if len(quote) > LONGEST_QUOTE else f"    | {quote}"
    yield from (f"    The secret: {statement}" for statement in item.situations)


def withholding_lines(withholding: "Withholding") -> Iterator[str]:
    """Outside a story a player may see the terminal. Then it names only the sources, and not who wears a guise."""
    if withholding.in_story:
        yield f"Withheld from the writer, who sees as {withholding.character} does:"
        for item in withholding.withheld:
            yield from withheld_lines(item)
    else:
        sources = dict.fromkeys(_SPOILING_SOURCES.get(item.reason, item.source) for item in withholding.withheld)
        yield f"Withheld for {withholding.character}: {listed(sources, 3)}. `untold brief` says why."
