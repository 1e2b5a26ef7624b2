"""Where a Word document's text is. By XPath, since the library leaves out tracked insertions, and tables."""

from collections.abc import Iterator
from typing import Any

# A text box is stored twice, and tracked changes count as accepted.
_RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::*[local-name() = 'Fallback'])]"


def paragraphs_of(document: Any) -> Iterator[Any]:
    """Those that have text."""
    for paragraph in document.element.body.xpath(".//w:p[.//w:t][not(ancestor::w:p)]"):
        if any(run.text.strip() for run in runs_of(paragraph)):
            yield paragraph


def runs_of(paragraph: Any) -> list[Any]:
    return list(paragraph.xpath(_RUNS))


def text_of(paragraph: Any) -> str:
    return "".join(run.text for run in runs_of(paragraph))
