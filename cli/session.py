"""Opens the API for one command. It is imported only then, which keeps --help quick."""

from typing import TYPE_CHECKING

import click

from untold.cli.output import note

if TYPE_CHECKING:
    from untold.engine.api import Untold, World


def open_untold(quiet: bool = False) -> "Untold":
    """It is closed when the command ends. With `quiet`, scenes aren't printed as they are committed."""
    from untold.cli.display import Display
    from untold.engine.api import Untold

    context, display = click.get_current_context(), Display(quiet)
    context.call_on_close(display.wipe)
    return context.with_resource(Untold(listen=display))


def open_world(world_name: str | None, quiet: bool = False) -> "World":
    world = open_untold(quiet).world(world_name)
    if not world_name:
        note(f"World: {world.name}")
    return world
