"""A check's report."""

from difflib import SequenceMatcher
from itertools import groupby

from untold.engine.exporting.pages.rendering import render
from untold.engine.world.text.safety import plain
from untold.schema.continuity import Finding
from untold.schema.results import Checked


def findings_page(title: str, checked: Checked) -> bytes:
    chapters = [(chapter, list(found)) for chapter, found in groupby(checked.findings, lambda found: found.chapter)]
    return plain(render("findings.html", title=title, checked=checked, chapters=chapters, changes=_changes)).encode()


def _changes(finding: Finding) -> list[tuple[str, str, bool]]:
    """The sentence and its mend in pieces: the old words, the new ones, and whether they differ."""
    old, new = finding.quote.split(), finding.mend.split()
    return [
        (" ".join(old[start:end]), " ".join(new[new_start:new_end]), how != "equal")
        for how, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    ]
