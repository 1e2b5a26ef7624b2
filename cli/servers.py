"""Commands for the database and the model."""

from typing import TYPE_CHECKING

import click

from untold.cli.advice import explained
from untold.cli.options import json_option
from untold.cli.output import (
    FAILED,
    OK,
    columns,
    exit_with,
    out,
    report,
)
from untold.cli.session import open_untold

if TYPE_CHECKING:
    from untold.schema.results import Checkup, Service

any_world = click.option("--world", hidden=True, expose_value=False)


def _status(service: "Service") -> list[str]:
    whose = "Untold's Neo4j" if service.managed else "Your Neo4j"
    if service.running:
        return [f"{whose} is running at {service.uri}."]
    if service.managed:
        return [f"{whose} is stopped."]
    return [f"{whose} at {service.uri} doesn't answer. Try `untold doctor`."]


def _row(checkup: "Checkup") -> tuple[str, str, str]:
    detail = checkup.detail
    if checkup.error and checkup.error.remedy != "run_doctor":
        detail = explained(checkup.error)
    return "ok" if checkup.ok else "PROBLEM", checkup.name, detail


@click.group()
def db() -> None:
    """Start, stop or look at Neo4j."""


@db.command()
@any_world
@json_option
def start(as_json: bool) -> None:
    """Start Neo4j now. Any command that needs it does this too."""
    report(open_untold().services.start(), as_json, _status)


@db.command()
@any_world
def stop() -> None:
    """Stop the Neo4j and the local model that Untold runs."""
    out("Stopped." if open_untold().services.stop() else "Nothing of Untold's was running.")


@db.command()
@any_world
@json_option
def status(as_json: bool) -> None:
    """Say whether Neo4j is running, and where."""
    report(open_untold().services.status(), as_json, _status)


@db.command()
@any_world
def adopt() -> None:
    """Let Untold keep worlds in your Neo4j, beside its other data."""
    open_untold().services.adopt()
    out("Untold will keep its worlds in this database, and leave the rest alone.")


@click.command()
@any_world
@json_option
def doctor(as_json: bool) -> None:
    """Check everything that a story needs."""
    checkups = open_untold().services.doctor()
    report(checkups, as_json, lambda _: columns(map(_row, checkups)))
    exit_with(OK if all(checkup.ok for checkup in checkups) else FAILED)


COMMANDS = [db, doctor]
