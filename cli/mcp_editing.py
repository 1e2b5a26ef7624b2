"""The author's MCP tools that change a world."""

from collections.abc import Callable
from typing import Any

from untold.cli.mcp_tools import Toolbox
from untold.engine.api import World
from untold.schema.edits import Addable
from untold.schema.results import Recorded
from untold.schema.steps import Step


def add_editing(toolbox: Toolbox, opened: Callable[[str | None], World]) -> None:
    tool = toolbox.tool(writes=True)

    @tool
    def record(
        step: Step,
        label: str | None = None,
        after: str | None = None,
        insist: bool = False,
        expected_tick: int | None = None,
        world: str | None = None,
    ) -> Recorded:
        """Record one thing that happened, and get who learned what.

        For example {"tell": "FACT", "from": "Emma", "to": ["David"]}, {"witness": "FACT", "by": ["Emma"]},
        {"give": "The key", "to": "Emma"}, {"dies": "David", "by": ["Emma"]} or {"wait": "3 days"}.
        """
        return opened(world).record(step, label, after=after, insist=insist, expected_tick=expected_tick)

    @tool
    def add(
        kind: Addable,
        name: str,
        fields: dict[str, Any] | None = None,
        after: str | None = None,
        date: str | None = None,
        expected_tick: int | None = None,
        world: str | None = None,
    ) -> Recorded:
        """Add an entity, or a fact whose `name` is its statement.

        An entity's `fields` include description, aliases, pronouns, goal, at, details, join, members and holder.
        A fact's include id, kind, truth, public, by, knows, believes, suspects, concerns and contradicts.
        """
        return opened(world).add(kind, name, fields, after=after, date=date, expected_tick=expected_tick)

    @tool
    def set(
        name: str,
        fields: dict[str, Any],
        after: str | None = None,
        date: str | None = None,
        insist: bool = False,
        expected_tick: int | None = None,
        world: str | None = None,
    ) -> Recorded:
        """Change an entity or a fact, with the `fields` of `add`. A list replaces the old one, but `alias` adds one."""
        return opened(world).set(name, fields, after=after, date=date, insist=insist, expected_tick=expected_tick)

    @tool
    def rename(
        name: str, new: str, prose: bool = False, expected_tick: int | None = None, world: str | None = None
    ) -> Recorded:
        """Rename an entity or reword a fact, through all of its history. With `prose`, in the scenes' text too."""
        return opened(world).rename(name, new, prose=prose, expected_tick=expected_tick)

    @tool
    def merge(
        name: str,
        into: str,
        prose: bool = False,
        insist: bool = False,
        expected_tick: int | None = None,
        world: str | None = None,
    ) -> Recorded:
        """Make two entities, or two facts, one."""
        return opened(world).merge(name, into, prose=prose, insist=insist, expected_tick=expected_tick)

    @tool
    def remove(name: str, insist: bool = False, expected_tick: int | None = None, world: str | None = None) -> Recorded:
        """Remove an entity or a fact. If anything rests on it, an error lists that first."""
        return opened(world).remove(name, insist=insist, expected_tick=expected_tick)

    @tool
    def amend(
        step: str,
        fields: dict[str, Any] | None = None,
        after: str | None = None,
        remove: bool = False,
        insist: bool = False,
        expected_tick: int | None = None,
        world: str | None = None,
    ) -> Recorded:
        """Change the `fields` of a step from the `timeline`, move it or remove it, and play the rest again."""
        return opened(world).amend(step, fields, after=after, remove=remove, insist=insist, expected_tick=expected_tick)
