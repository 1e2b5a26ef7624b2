"""Commands that change a world in one line, for the present or the past."""

import shlex
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from untold.cli import phrasing
from untold.cli.asking import asking
from untold.cli.fields import editing_options, entry_options, given_fields, insist_option, prose_option, step_options
from untold.cli.output import note, report, warn
from untold.cli.session import open_world
from untold.schema.names import listed

if TYPE_CHECKING:
    from untold.engine.api import World
    from untold.schema.results import Recorded


def _opened(given: dict[str, Any]) -> tuple["World", dict[str, Any], Callable[["Recorded"], None]]:
    """Takes out the options that every edit has. Gives the world, those for the API, and what reports the result."""
    as_json = given.pop("as_json")

    def done(result: "Recorded") -> None:
        report(result, as_json, phrasing.recorded)
        for remark in result.remarks:
            warn(remark)

    common: dict[str, Any] = {
        key: given.pop(key) for key in ("label", "expected_tick", "after", "insist") if key in given
    }
    return open_world(given.pop("world_name")), common, done


@click.command()
@click.argument("step")
@click.argument("subject", required=False)
@step_options
@editing_options
def record(step: str, subject: str | None, **given: Any) -> None:
    """Record one step of history, now or in the past.

    STEP is witness, discover, tell, deny or forget, with a fact; set or dies, with a character; give, with a thing;
    wait, with a length of time; or mark, with a label. Or it is a whole step as a world file has it.

    \b
    untold record tell "altered the will" --from Emma --to David
    untold record give "The key" --to Agnes --after "Session 2"
    untold record wait "3 days"
    untold record "{witness: key-in-jar, by: [Agnes]}"
    """
    from untold.engine.api import read_step

    world, common, done = _opened(given)
    done(world.record(read_step({step: subject} if subject else step, given_fields(given)), **common))


@click.command()
@click.argument("what", type=click.Choice(["character", "location", "object", "group", "concept", "fact"], False))
@click.argument("name")
@click.option("--id", help="A fact's id.")
@click.option("--dead", metavar="NAME", help="The fact is this character's death.")
@entry_options
@editing_options
def add(what: Any, name: str, date: str | None, **given: Any) -> None:
    """Add someone, somewhere, something or a fact.

    It has been there from the opening, unless --after or --date says otherwise.

    \b
    untold add character "Mother Quill" --at "The inn" --pronouns she/her
    untold add fact "Quill waters the ale." --by Quill --knows Pip
    """
    world, common, done = _opened(given)
    done(world.add(what, name, given_fields(given), date=date, **common))


@click.command("set")
@click.argument("name")
@click.option("--statement", help="A fact's words.")
@entry_options
@insist_option
@editing_options
def set_(name: str, date: str | None, **given: Any) -> None:
    """Change an entity or a fact.

    A place, a life, a mood, a goal, a trust or a holder changes now. All else is corrected for all time.
    """
    world, common, done = _opened(given)
    done(world.set(name, given_fields(given), date=date, **common))


def _offer_prose(world: "World", result: "Recorded", prose: bool | None, done: Callable[["Recorded"], None]) -> None:
    done(result)
    if not result.prose or prose is not None or not (name := result.name):
        return
    note(f"The old name is still in the text of {listed(result.prose, 6)}.")
    if sys.stdin.isatty() and click.confirm("Change it there too?", err=True):
        done(world.rename(name, name, prose=True))
    else:
        note(f"To change it there too: untold rename {shlex.quote(name)} {shlex.quote(name)} --prose")


@click.command()
@click.argument("old")
@click.argument("new")
@prose_option
@editing_options
def rename(old: str, new: str, prose: bool | None, **given: Any) -> None:
    """Rename an entity, or reword a fact, through all of its history."""
    world, common, done = _opened(given)
    _offer_prose(world, world.rename(old, new, prose=bool(prose), **common), prose, done)


@click.command()
@click.argument("name")
@click.argument("into")
@prose_option
@insist_option
@editing_options
def merge(name: str, into: str, prose: bool | None, **given: Any) -> None:
    """Make two entities, or two facts, one."""
    world, common, done = _opened(given)
    _offer_prose(world, world.merge(name, into, prose=bool(prose), **common), prose, done)


@click.command()
@click.argument("name")
@insist_option
@editing_options
def remove(name: str, **given: Any) -> None:
    """Remove an entity or a fact. What rests on it is listed first."""
    world, common, done = _opened(given)
    agreed = common.pop("insist")
    done(asking(lambda insist: world.remove(name, insist=insist, **common), agreed, "Remove it all the same?"))


@click.command()
@click.argument("step")
@click.option("--remove", is_flag=True, help="It never happened.")
@click.option("--fact", metavar="FACT", help="It was about this fact instead.")
@step_options
@editing_options
def amend(step: str, remove: bool, **given: Any) -> None:
    """Change, move or remove a past step.

    STEP is an id from `untold timeline`. What depends on it is played again. To move a scene's first step is to move
    the scene.

    \b
    untold amend 12.1 --to David,Agnes
    untold amend 12.1 --after "Session 1"
    """
    world, common, done = _opened(given)
    done(world.amend(step, given_fields(given), remove=remove, **common))


COMMANDS = [add, set_, rename, merge, remove, record, amend]
