"""Options that several commands share."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from untold.schema.errors import UntoldError

if TYPE_CHECKING:
    from untold.engine.api import Models

F = TypeVar("F", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)
COUNT = click.IntRange(1, 10**6)


def _world_names(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    """For a shell's completion, which mustn't start a server or show an error."""
    from untold.engine.api import Untold

    with suppress(UntoldError), Untold() as untold:
        if untold.services.status().running:
            return [info.name for info in untold.worlds() if info.name.startswith(typed)]
    return []


def _note_json(context: click.Context, parameter: click.Parameter, given: bool) -> bool:
    """So that an error is printed as JSON too."""
    context.meta["as_json"] = given
    return given


world_option = click.option(
    "--world", "world_name", metavar="NAME", shell_complete=_world_names, help="The world, if not the current one."
)
json_option = click.option("--json", "as_json", is_flag=True, callback=_note_json, help="Print the result as JSON.")
label_option = click.option("--label", help="A name for this moment, to use with --at.")
at_option = click.option("--at", metavar="WHEN", help="As it was after a tick, a label, STORY:SCENE or a date.")
as_option = click.option(
    "--as", "seen_by", metavar="NAME", help="Only what this character, or all of this group, holds."
)
force_option = click.option("--force", is_flag=True, help="Overwrite a file that isn't as Untold left it.")
yes_option = click.option("-y", "--yes", is_flag=True, help="Take back your own words without asking.")
note_option = click.option("--note", help="Steer what is written.")


def model_options(command: F) -> F:
    for option in (
        click.option("--max-tokens", type=click.IntRange(1), help="Stop cleanly before spending more than this."),
        click.option("--planner-model", metavar="NAME", help="A model for treatments, cards and critics."),
        click.option("--reader-model", metavar="NAME", help="A cheaper model for reading."),
        click.option("--model", metavar="NAME", help="A model at OPENAI_BASE_URL, not the local one."),
    ):
        command = option(command)
    return command


def models_of(given: dict[str, Any]) -> "Models":
    from untold.engine.api import Models

    return Models(given.pop("model"), given.pop("reader_model"), given.pop("max_tokens"), given.pop("planner_model"))


def names(listed: str | None) -> list[str]:
    return [name.strip() for name in (listed or "").split(",") if name.strip()]
