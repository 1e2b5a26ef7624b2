"""Asks before a command takes back the author's own words."""

import sys
from collections.abc import Callable
from typing import TypeVar

import click

from untold.cli.advice import explained
from untold.cli.output import warn
from untold.schema.errors import WouldLoseError

T = TypeVar("T")


def asking(work: Callable[[bool], T], agreed: bool, question: str = "Take it back?") -> T:
    """`work` is told whether it may. With nobody at a terminal to ask, the error stands."""
    try:
        return work(agreed)
    except WouldLoseError as error:
        if not sys.stdin.isatty():
            raise
        warn(explained(error))
        click.confirm(question, abort=True, err=True)
        return work(True)
