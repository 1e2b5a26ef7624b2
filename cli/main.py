"""The `untold` command. The engine is imported only once a command runs, which keeps --help quick."""

import gc
import io
import sys
from typing import Any

import click

from untold.cli import (
    checking,
    drafts,
    editing,
    editors,
    history,
    manuscripts,
    measuring,
    plans,
    questions,
    servers,
    sight,
    stories,
    table,
    views,
    worlds,
)
from untold.cli.advice import explained
from untold.cli.output import out_json, plain
from untold.schema.errors import UntoldError

SECTIONS = {
    "Stories": stories.COMMANDS + drafts.COMMANDS + plans.COMMANDS,
    "Your own text": [*manuscripts.COMMANDS, *checking.COMMANDS],
    "Who knows what": questions.COMMANDS + sight.COMMANDS,
    "Seeing a world": views.COMMANDS,
    "At the table": table.COMMANDS,
    "Changing a world": editing.COMMANDS,
    "Worlds": worlds.COMMANDS,
    "History": history.COMMANDS,
    "Measuring and teaching": measuring.COMMANDS,
    "Setting up": servers.COMMANDS + editors.COMMANDS,
}


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError, EOFError):
            raise
        except UntoldError as error:
            if ctx.meta.get("as_json"):
                from untold.engine.api import failure_of

                out_json({"error": failure_of(error)})
            raise click.ClickException(plain(explained(error))) from error
        except OSError as error:
            raise click.ClickException(plain(str(error))) from error
        except Exception as error:
            from untold.cli.bugs import report_bug

            raise click.ClickException(report_bug(error)) from error

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{command.name:10}", command.get_short_help_str(66)) for command in commands])


@click.group(
    cls=Commands,
    commands=[command for commands in SECTIONS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="untold")
def untold() -> None:
    """A story-world engine that knows who knows what.

    Start with: untold write "A PREMISE" --scenes 4
    """


def main() -> None:
    gc.set_threshold(50_000)  # Imports and big worlds make many objects and little garbage.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    untold()
