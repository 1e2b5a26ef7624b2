"""Commands for the database and the model."""

from typing import TYPE_CHECKING

import click

from untold.cli import options as shared
from untold.cli.options import json_option
from untold.cli.output import columns, out, report

if TYPE_CHECKING:
    from untold.schema.results import Service

any_world = click.option("--world", hidden=True, expose_value=False)


def _status(service: "Service") -> list[str]:
    whose = "Untold's Neo4j" if service.managed else "Your Neo4j"
    if service.running:
        return [f"{whose} is running at {service.uri}."]
    return [
        f"{whose} is stopped." if service.managed else f"{whose} at {service.uri} doesn't answer. Try `untold doctor`."
    ]


@click.group()
def db() -> None:
    """Start, stop or look at Neo4j."""


@db.command()
@any_world
@json_option
def start(as_json: bool) -> None:
    """Start Neo4j now. Any command that needs it does this too."""
    report(shared.engine().services.start(), as_json, _status)


@db.command()
@any_world
def stop() -> None:
    """Stop the Neo4j and the local model that Untold runs."""
    out("Stopped." if shared.engine().services.stop() else "Nothing of Untold's was running.")


@db.command()
@any_world
@json_option
def status(as_json: bool) -> None:
    """Say whether Neo4j is running, and where."""
    report(shared.engine().services.status(), as_json, _status)


@db.command()
@any_world
def adopt() -> None:
    """Let Untold keep worlds in your Neo4j, beside its other data."""
    shared.engine().services.adopt()
    out("Untold will keep its worlds in this database, and leave the rest alone.")


@click.command()
@any_world
@json_option
def doctor(as_json: bool) -> None:
    """Check everything that a story needs."""
    found = shared.engine().services.doctor()
    report(
        found,
        as_json,
        lambda found: columns(("ok" if each.ok else "PROBLEM", each.name, each.detail) for each in found),
    )
    click.get_current_context().exit(not all(each.ok for each in found))


COMMANDS = [db, doctor]
