"""Options that stand for the keys of a world file's entries and steps."""

from collections.abc import Callable
from typing import Any

import click

from untold.cli.options import F, json_option, label_option, names, world_option

_HOLDERS = ("believes", "suspects", "disbelieves")


def _all(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _listed(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> list[str] | None:
    return [name for value in given for name in names(value)] if given else None


def _whole(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> list[str] | None:
    return list(given) or None


def _paired(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str] | None:
    if any("=" not in pair for pair in given):
        raise click.BadParameter("It needs the form NAME=VALUE.")
    return {name.strip(): value for name, _, value in (pair.rpartition("=") for pair in given)} or None


def _weighed(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, Any] | None:
    holders = (name.partition("=") for name in _listed(context, parameter, given) or ())
    return {name.strip(): confidence or None for name, _, confidence in holders} or None


def _list(flag: str, help: str) -> Callable[[F], F]:
    return click.option(flag, metavar="A,B", multiple=True, callback=_listed, help=help)


def _each(flag: str, metavar: str, help: str) -> Callable[[F], F]:
    return click.option(flag, metavar=metavar, multiple=True, callback=_whole, help=help)


def _pairs(*flags: str, metavar: str, help: str) -> Callable[[F], F]:
    return click.option(*flags, metavar=metavar, multiple=True, callback=_paired, help=help)


def _flag(flag: str, help: str) -> Callable[[F], F]:
    return click.option(flag, is_flag=True, default=None, help=help)


def given_fields(given: dict[str, Any]) -> dict[str, Any]:
    """Those of the options that were given, as a world file has them."""
    fields = {key: value for key, value in given.items() if value is not None}
    for detail, value in fields.pop("secret_details", {}).items():
        fields["details"] = fields.get("details", {}) | {detail: {"value": value, "secret": True}}
    return fields


after_option = click.option("--after", metavar="WHEN", help="Put it in the past, just after this moment.")
date_option = click.option("--date", "--on", "date", metavar="DATE", help='As "2025-10-06 21:00" or "Day 12".')
insist_option = click.option(
    "--force", "-y", "--yes", "insist", is_flag=True, help="Do it in spite of a clash or a loss."
)
prose_option = click.option(
    "--prose/--no-prose", default=None, help="Change the name in scenes and notes too, or don't ask."
)
editing_options = _all(
    click.option("--expected-tick", type=click.IntRange(0), help="Refuse if the world has changed since this tick."),
    label_option,
    world_option,
    json_option,
)

_state_options = _all(
    click.option("--at", metavar="PLACE", help="Where they are, or where a thing is left."),
    click.option("--status", metavar="alive|dead"),
    click.option("--mood"),
    click.option("--goal"),
    _pairs("--trusts", metavar="NAME=0.9", help="How far they trust someone."),
)

step_options = _all(
    click.option("--from", metavar="NAME", help="Who speaks, or gives."),
    _list("--to", "Who is told, or gets it."),
    _list("--by", "Who witnesses, discovers or forgets."),
    _list("--unseen", "Who takes it in unnoticed."),
    click.option("--proof/--no-proof", default=None, help="The speaker proves it."),
    _flag("--untrue", "What is discovered is that it is untrue."),
    _flag("--taken", "Whoever had the thing doesn't see it go."),
    _pairs("--mistaken", metavar="NAME=SITUATION", help="Who takes it for something else."),
    _list("--in-on-it", "Who knows that the talk is staged."),
    _list("--staged-for", "Who is meant to overhear."),
    _state_options,
    click.option("--quote", help="The words that were said, for `untold why`."),
    date_option,
    after_option,
    insist_option,
)

entry_options = _all(
    click.option("--description"),
    _each("--alias", "NAME", "Another name, besides those that it has."),
    _list("--aliases", "All of its other names."),
    click.option("--pronouns", metavar="she/her"),
    _list("--traits", "All of their traits."),
    _pairs("--detail", "details", metavar="NAME=VALUE", help="What anyone can see, as eyes=grey."),
    _pairs("--secret-detail", "secret_details", metavar="NAME=VALUE", help="One that only they know."),
    _state_options,
    click.option("--player/--no-player", default=None, help="A player's character."),
    _list("--join", "Groups that they are in."),
    _list("--leave", "Groups that they aren't in."),
    _list("--members", "All of a group's members."),
    click.option("--holder", metavar="NAME", help="Who has the thing."),
    _list("--known-to", "Who else knows where the thing is."),
    click.option("--atmosphere"),
    click.option("--notes", help="Your own, which no character sees."),
    click.option("--kind", help="Of a fact: crime, love, rule and so on."),
    click.option("--truth", metavar="true|false|open|past|later"),
    click.option("--importance", metavar="0.5"),
    click.option("--public/--no-public", default=None, help="It is common knowledge."),
    _flag("--hidden", "The thing's whereabouts are a secret."),
    _list("--by", "Who did it. They know."),
    _list("--knows", "Who knows it."),
    *(
        click.option(f"--{kind}", metavar="A,B=0.6", multiple=True, callback=_weighed, help=f"Who {kind} it.")
        for kind in _HOLDERS
    ),
    _list("--unaware", "Who has no idea of it."),
    _list("--involves", "Whom and what it is about."),
    _list("--concerns", "To whom it matters."),
    _list("--kept-by", "Who guards it, besides its doers."),
    _each("--contradicts", "FACT", "A rival."),
    _each("--caused-by", "FACT", "A cause."),
    click.option("--slot", help="Facts in one slot are rivals."),
    date_option,
    after_option,
)
