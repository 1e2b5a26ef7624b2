"""Checks the spoiler marks in a world file."""

from collections.abc import Iterator

from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.marks import read_marks
from untold.schema.errors import InputError
from untold.schema.fields import Place
from untold.schema.names import fold, hint
from untold.schema.worldfile import KINDS, WorldFile, at


def check_marks(file: WorldFile, snapshot: Snapshot) -> None:
    """A mark that named no situation would keep its sentence from everyone. `snapshot` has the file's situations."""
    ids = {fold(id) for id in snapshot.situations}
    for place, text in _marked_texts(file):
        for mark in read_marks(text).marks:
            if mark.situation and fold(mark.situation) not in ids:
                advice = hint(mark.situation, snapshot.situations) or " Give the id of one."
                with at(*place):
                    raise InputError(f'The mark "(spoiler for {mark.situation})" names no situation.{advice}')


def _marked_texts(file: WorldFile) -> Iterator[tuple[Place, str]]:
    """The texts in which marks are read."""
    for kind in KINDS:
        for index, entry in enumerate(getattr(file, f"{kind}s")):
            for key in ("description", "atmosphere", "goal", "mood"):
                if text := getattr(entry, key, None):
                    yield (f"{kind}s", index, key), text
            for number, trait in enumerate(getattr(entry, "traits", ())):
                yield (f"{kind}s", index, "traits", number), trait
