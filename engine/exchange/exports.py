"""Chooses an export's format by its extension."""

from untold.engine.exchange.archive import pack
from untold.engine.exchange.fountain import fountain
from untold.engine.exchange.markdown import markdown
from untold.engine.exchange.state import as_file, state_file
from untold.engine.history.timeline import moment, story_text
from untold.engine.store.view import View
from untold.schema.errors import InputError

STORY_FORMATS = (".md", ".fountain")
WORLD_FORMATS = (".zip", ".yaml", ".yml", ".json")


def check_format(suffix: str, story: bool) -> None:
    if suffix.lower() not in STORY_FORMATS + (() if story else WORLD_FORMATS):
        raise InputError(
            f'Can\'t export {"a story " if story else ""}to "{suffix}". A story can go to {", ".join(STORY_FORMATS)}, '
            f"and a world to {', '.join(WORLD_FORMATS)}."
        )


def export(view: View, suffix: str, story: str, at: str | int | None) -> bytes:
    check_format(suffix := suffix.lower(), bool(story))
    if suffix in STORY_FORMATS:
        return (markdown if suffix == ".md" else fountain)(story_text(view, story, at)).encode()
    tick = moment(view, at)
    if suffix == ".zip":
        return pack(view.world, view.history().up_to(tick))
    file = state_file(view.whole(tick), view.world, f"{view.log()[tick - 1].write}-{tick}" if tick else None)
    return as_file(file, suffix)
