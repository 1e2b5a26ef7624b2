"""The MCP server for a world's author: the Python API as tools, over standard input and output."""

from typing import TypeVar

from mcp.server import MCPServer

from untold.cli.mcp_editing import add_editing
from untold.cli.mcp_tools import Toolbox, advised
from untold.engine.api import Models, Untold, World, typed_manuscript
from untold.schema.manuscripts import IfChanged
from untold.schema.results import (
    Checked,
    Happened,
    Holding,
    Knowledge,
    Located,
    Provenance,
    Read,
    Relation,
    Rows,
    Stoppable,
    Thread,
    WorldInfo,
)
from untold.schema.sight import Viewpoint

S = TypeVar("S", bound=Stoppable)

MOST_ROWS, MOST_SECONDS = 1000, 10

INSTRUCTIONS = """Untold keeps a story world: its facts, and what each character knows, believes or suspects.
To speak as a character, use `brief` alone: the other tools show what is true, which spoils it.
A brief leaves out the secrets that the character would keep from those present. `knows` has them all.
`at` is a tick, a label, STORY:SCENE or a date. `world` is a world's name, and can be left out.
A fact is named by its id or a few of its words. Give an edit the `expected_tick` that `worlds` or your last edit gave,
and it is refused if someone else has changed the world since. `after` or `date` puts it in the past."""


def _with_advice(result: S) -> S:
    if result.error is None:
        return result
    return result.model_copy(update={"stopped": advised(result.error.message, result.error.remedy)})


def author_server(untold: Untold, default_world_name: str | None, models: Models) -> MCPServer:
    toolbox = Toolbox(INSTRUCTIONS)
    tool = toolbox.tool

    def opened(world_name: str | None) -> World:
        return untold.world(world_name or default_world_name)

    @tool()
    def worlds() -> list[WorldInfo]:
        """List the worlds."""
        return untold.worlds()

    @tool()
    def knows(
        character: str, thinks: tuple[str, ...] = (), at: str | None = None, world: str | None = None
    ) -> list[Knowledge]:
        """What a character holds, and whether each is true. With `thinks`, what they think another holds."""
        return opened(world).knows(character, thinks, at, given_up=True)

    @tool()
    def brief(
        character: str, others: tuple[str, ...] = (), topic: str | None = None, world: str | None = None
    ) -> Viewpoint:
        """All that is safe to show whoever plays a character, among `others`, with `topic` on their mind.

        A secret that they guard is left out, unless each of `others` holds it or has their full trust. With no `others`
        they are among strangers. A cover story stands in for it, and neither that nor a mistaken belief is marked.
        """
        return opened(world).brief(character, others, topic)

    @tool()
    def gaps(
        about: tuple[str, ...] = (), story: str | None = None, limit: int = 10, world: str | None = None
    ) -> list[Thread]:
        """Where knowledge differs, heaviest first. With `about`, only where one of those characters has a gap."""
        return opened(world).gaps(story, about, max(1, min(limit, MOST_ROWS)))

    @tool()
    def why(character: str, situation: str, world: str | None = None) -> Provenance:
        """Trace a belief from mouth to mouth, back to its origin."""
        return opened(world).why(character, situation)

    @tool()
    def relations(seen_by: str | None = None, world: str | None = None) -> list[Relation]:
        """Who is what to whom: truly, or with `seen_by`, as that character sees it."""
        return opened(world).relations(seen_by)

    @tool()
    def who(
        situation: str, seen_by: str | None = None, at: str | None = None, world: str | None = None
    ) -> list[Holding]:
        """Who knows, believes, suspects or rejects a fact: truly, or as `seen_by` thinks."""
        return opened(world).who(situation, at, seen_by)

    @tool()
    def where(thing: str, seen_by: str | None = None, at: str | None = None, world: str | None = None) -> Located:
        """Who has a thing, or where it or someone is: truly, or as `seen_by` thinks."""
        return opened(world).where(thing, at, seen_by)

    @tool()
    def timeline(
        story: str | None = None, about: str | None = None, limit: int = 100, world: str | None = None
    ) -> list[Happened]:
        """The latest steps in story order, with the ids that `amend` takes. `about` is an entity or a fact."""
        return opened(world).timeline(story, about)[-max(1, min(limit, MOST_ROWS)) :]

    add_editing(toolbox, opened)

    @tool(writes=True)
    def read(
        text: str,
        story: str | None = None,
        label: str | None = None,
        world: str | None = None,
        if_changed: IfChanged = "ask",
    ) -> Read:
        """Record what happened from prose or a game's notes, new facts too. Untold's own model reads it.

        If it is much like a text that was read before, an error says what reading it as a revision would take back.
        Ask the author, and then give `if_changed`: "add" keeps both, and "take_back" replaces the earlier one.
        """
        return _with_advice(untold.read(typed_manuscript(text), opened(world).name, story, models, label, if_changed))

    @tool()
    def check(text: str, at: str | None = None, world: str | None = None) -> Checked:
        """Find a passage's slips in continuity. No findings means nothing unless `judged` equals `parts`."""
        return _with_advice(untold.check(typed_manuscript(text), opened(world).name, at, models=models))

    @tool()
    def query(cypher: str, world: str | None = None) -> Rows:
        """Run read-only Cypher, for 1,000 rows and 10 s at most. $world is the world's name, which every node has."""
        return opened(world).query(cypher, MOST_ROWS, MOST_SECONDS)

    return toolbox.server
