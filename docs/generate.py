"""Writes the pages that come from the code: python docs/generate.py"""

import json
from collections.abc import Iterator
from pathlib import Path

import click

from untold.cli.main import SECTIONS, untold
from untold.schema.worldfile import json_schema


def entries(command: click.Command, parent: click.Context) -> Iterator[str]:
    context = click.Context(command, parent, command.name, terminal_width=116, max_content_width=116)
    yield f"### {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    for inner in command.commands.values() if isinstance(command, click.Group) else ():
        yield from entries(inner, context)


def pages() -> dict[str, str]:
    root = click.Context(untold, info_name="untold", help_option_names=[])
    lines = ["# Commands\n\n<!-- Made by docs/generate.py. -->\n"]
    for title, commands in SECTIONS.items():
        lines += [f"## {title}\n", *(entry for command in commands for entry in entries(command, root))]
    return {"commands.md": "\n".join(lines), "world-file.schema.json": json.dumps(json_schema(), indent=1) + "\n"}


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8")
