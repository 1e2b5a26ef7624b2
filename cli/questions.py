"""Commands that ask who knows what."""

import json

import click

from untold.cli import options as shared
from untold.cli import phrasing
from untold.cli.options import at_option, json_option, world_option
from untold.cli.output import (
    columns,
    out,
    out_json,
    report,
    warn,
)
from untold.cli.session import open_world

reader_option = click.option("--story", help="Whose Reader, in a world with several stories.")


@click.command()
@click.option("--story", help="Weigh them for this story's cast.")
@click.option("--for", "about", metavar="NAME", help="Only where this character, or a member of this group, has a gap.")
@click.option("--limit", type=shared.COUNT, default=10, help="How many threads (10).")
@at_option
@world_option
@json_option
def gaps(
    story: str | None, about: str | None, limit: int, at: str | None, world_name: str | None, as_json: bool
) -> None:
    """Show where knowledge differs, heaviest thread first."""
    report(open_world(world_name).gaps(story, [about] if about else [], limit, at), as_json, phrasing.threads)


@click.command()
@click.argument("character")
@click.option("--thinks", multiple=True, metavar="OTHER", help="What they think another holds. Repeat it to go deeper.")
@reader_option
@at_option
@world_option
@json_option
def knows(
    character: str, thinks: tuple[str, ...], story: str | None, at: str | None, world_name: str | None, as_json: bool
) -> None:
    """Show what a character, a group or the Reader holds."""
    found = open_world(world_name).knows(character, thinks, at, story, given_up=True)
    report(found, as_json, lambda found: phrasing.knowledge(found, " thinks ".join((character, *thinks))))


@click.command()
@click.argument("character")
@click.argument("situation")
@reader_option
@at_option
@world_option
@json_option
def why(
    character: str, situation: str, story: str | None, at: str | None, world_name: str | None, as_json: bool
) -> None:
    """Trace a belief from mouth to mouth, back to its origin."""
    report(open_world(world_name).why(character, situation, at, story), as_json, phrasing.provenance)


@click.command()
@click.argument("character", required=False)
@reader_option
@at_option
@world_option
@json_option
def relations(character: str | None, story: str | None, at: str | None, world_name: str | None, as_json: bool) -> None:
    """Show who is what to whom, truly or as a character sees it."""
    report(open_world(world_name).relations(character, at, story), as_json, phrasing.relations)


thinks_option = click.option("--as", "seen_by", metavar="NAME", help="As this character thinks it is.")


@click.command()
@click.argument("situation")
@thinks_option
@at_option
@world_option
@json_option
def who(situation: str, seen_by: str | None, at: str | None, world_name: str | None, as_json: bool) -> None:
    """Show who knows, believes, suspects or rejects a fact."""
    report(open_world(world_name).who(situation, at, seen_by), as_json, phrasing.holders)


@click.command()
@click.argument("thing")
@thinks_option
@at_option
@world_option
@json_option
def where(thing: str, seen_by: str | None, at: str | None, world_name: str | None, as_json: bool) -> None:
    """Show who has a thing, or where it or someone is."""
    report(open_world(world_name).where(thing, at, seen_by), as_json, lambda found: [phrasing.located(found, seen_by)])


def _cell(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


@click.command()
@click.argument("cypher")
@click.option("--limit", type=shared.COUNT, default=1000, help="The most rows (1,000).")
@click.option("--timeout", type=click.FloatRange(0.1, 60), default=10, help="The most seconds (10).")
@world_option
@json_option
def query(cypher: str, limit: int, timeout: float, world_name: str | None, as_json: bool) -> None:
    """Run read-only Cypher. $world is the world's name."""
    found = open_world(world_name).query(cypher, limit, timeout)
    if as_json:
        out_json(found.rows)
    else:
        cells = [map(_cell, row.values()) for row in found.rows]
        out("\n".join(columns([found.columns, *cells])))
    if found.truncated:
        advice = "--limit shows more" if len(found.rows) == limit else "More would pass the limit on an answer's size"
        warn(f"Only the first {len(found.rows):,} rows are shown. {advice}.")


COMMANDS = [gaps, knows, why, who, where, relations, query]
