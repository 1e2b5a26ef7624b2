"""Commands that show the author what a character is given, and screen the texts that they might be."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from untold.cli import options as shared
from untold.cli.advice import explained
from untold.cli.options import json_option, model_options, models_of, world_option
from untold.cli.output import counted, exit_after, note, report, spent, warn
from untold.cli.session import open_world
from untold.cli.withholding import withheld_lines
from untold.schema.names import listed

if TYPE_CHECKING:
    from untold.schema.results import Screened
    from untold.schema.sight import BriefReport, Certainty, Figure, Viewpoint

CERTAINTIES: "dict[Certainty, str]" = {"sure": "Is sure", "suspects": "Suspects", "rejects": "Doesn't believe"}


def _figure(figure: "Figure") -> str:
    traits = f"({', '.join(figure.traits)})" if figure.traits else None
    about = " ".join(part for part in (figure.description, traits) if part)
    return f"{figure.name}: {about}" if about else figure.name


def _given(viewpoint: "Viewpoint") -> Iterator[str]:
    mind = viewpoint.mind
    yield f"Given to whoever plays {mind.name}"
    if mind.goal:
        yield f"  Wants: {mind.goal}"
    if mind.mood:
        yield f"  Feels: {mind.mood}"
    for thought in mind.thoughts:
        unknown_to = f" (Unknown to {listed(thought.unknown_to)}.)" if thought.unknown_to else ""
        yield f"  {CERTAINTIES[thought.certainty]}: {thought.statement}{unknown_to}"
    yield from (f"  Would rather not discuss: {topic}" for topic in viewpoint.avoids)
    yield from (f"  Remembers: {scene}" for scene in viewpoint.earlier)
    yield from (f"  Present: {_figure(figure)}" for figure in viewpoint.people)


def _brief(found: "BriefReport") -> Iterator[str]:
    yield from _given(found.given)
    yield "\nWithheld" if found.withheld else "\nNothing is withheld."
    for item in found.withheld:
        yield from withheld_lines(item)
    if found.unscreened:
        yield "\nNot yet screened by a model"
        yield from (f"  {source}" for source in dict.fromkeys(found.unscreened))
        yield "Only a secret said outright is caught in these. `untold screen` has a model look for hints too."


@click.command()
@click.argument("name")
@click.option("--with", "others", metavar="A,B", help="Whom they are among, if not strangers.")
@click.option("--topic", metavar="TEXT", help="What is on their mind.")
@world_option
@json_option
def brief(name: str, others: str | None, topic: str | None, world_name: str | None, as_json: bool) -> None:
    """Show what a character is given, what is withheld, and why.

    This is for the author, and holds spoilers. No model is asked, and nothing is changed.
    """
    report(open_world(world_name).explain_brief(name, shared.names(others), topic), as_json, _brief)


def screening_summary(screened: "Screened") -> Iterator[str]:
    if screened.texts:
        yield f"Screened {counted(screened.texts, 'text')}, of which {screened.spoilers:,} gave a secret away."
    if screened.described:
        yield f"Drew {counted(screened.described, 'description')} from imported notes."
    if screened.failed:
        yield f"The model's reply was of no use for {counted(screened.failed, 'text')}. `untold screen` tries again."
    if not (screened.texts or screened.described or screened.failed or screened.stopped):
        yield "Nothing is waiting to be screened."


@click.command()
@model_options
@world_option
@json_option
def screen(world_name: str | None, as_json: bool, **given: Any) -> None:
    """Have a model find the sentences that give secrets away.

    It also draws a public description from each imported note. What has been screened isn't paid for again.
    """
    screened = open_world(world_name).screen(models_of(given))
    report(screened, as_json, screening_summary)
    if screened.error:
        warn(f"Stopped. {explained(screened.error)} What was screened is kept.")
    note(spent(screened.usage))
    exit_after(screened)


COMMANDS = [brief, screen]
