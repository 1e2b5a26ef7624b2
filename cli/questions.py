"""Commands that ask who knows what."""

import json

import click

from untold.cli import options as shared
from untold.cli import phrasing
from untold.cli.options import at_option, json_option, world_option
from untold.cli.output import columns, note, out, out_json, report

reader_option = click.option("--story", default="", help="Whose Reader, in a world with several stories.")


@click.command()
@click.option("--story", default="", help="Weigh them for this story's cast.")
@click.option("--for", "about", metavar="NAME", help="Only where this character, or a member of this group, has a gap.")
@click.option("--limit", type=shared.COUNT, default=10, help="How many threads (10).")
@at_option
@world_option
@json_option
def gaps(story: str, about: str | None, limit: int, at: str | None, world: str | None, as_json: bool) -> None:
    """Show where knowledge differs, heaviest thread first."""
    report(shared.world_named(world).gaps(story, [about] if about else [], limit, at), as_json, phrasing.threads)


@click.command()
@click.argument("character")
@click.option("--thinks", multiple=True, metavar="OTHER", help="What they think another holds. Repeat it to go deeper.")
@reader_option
@at_option
@world_option
@json_option
def knows(
    character: str, thinks: tuple[str, ...], story: str, at: str | None, world: str | None, as_json: bool
) -> None:
    """Show what a character, or the Reader, holds."""
    found = shared.world_named(world).knows(character, thinks, at, story)
    report(found, as_json, lambda found: phrasing.knowledge(found, " thinks ".join((character, *thinks))))


@click.command()
@click.argument("character")
@click.argument("situation")
@reader_option
@at_option
@world_option
@json_option
def why(character: str, situation: str, story: str, at: str | None, world: str | None, as_json: bool) -> None:
    """Trace a belief from mouth to mouth, back to its origin."""
    report(shared.world_named(world).why(character, situation, at, story), as_json, phrasing.provenance)


@click.command()
@click.argument("character", default="")
@reader_option
@at_option
@world_option
@json_option
def relations(character: str, story: str, at: str | None, world: str | None, as_json: bool) -> None:
    """Show who is what to whom, truly or as a character sees it."""
    report(shared.world_named(world).relations(character, at, story), as_json, phrasing.relations)


@click.command()
@click.argument("cypher")
@click.option("--limit", type=shared.COUNT, default=1000, help="The most rows (1,000).")
@click.option("--timeout", type=click.FloatRange(0.1, 60), default=10, help="The most seconds (10).")
@world_option
@json_option
def query(cypher: str, limit: int, timeout: float, world: str | None, as_json: bool) -> None:
    """Run read-only Cypher. $world is the world's name."""
    found = shared.world_named(world).query(cypher, limit, timeout)
    if as_json:
        out_json(found.rows)
    else:
        cells = [
            [each if isinstance(each, str) else json.dumps(each, ensure_ascii=False) for each in row.values()]
            for row in found.rows
        ]
        out("\n".join(columns([found.columns, *cells])))
    if found.truncated:
        note(f"Only the first {limit:,} rows are shown. --limit shows more.", fg="yellow")


COMMANDS = [gaps, knows, why, relations, query]
