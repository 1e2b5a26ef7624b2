"""The MCP server: the Python API as tools, over standard input and output."""

import functools
from collections.abc import Callable
from threading import Lock
from typing import Any, TypeVar

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from untold.engine.api import Models, Untold, World, typed_manuscript
from untold.schema.errors import UntoldError
from untold.schema.results import Checked, Knowledge, Provenance, Read, Recorded, Relation, Rows, Thread, WorldInfo
from untold.schema.sight import Viewpoint
from untold.schema.steps import Step

F = TypeVar("F", bound=Callable[..., Any])

MOST_ROWS, MOST_SECONDS = 1000, 10

_INSTRUCTIONS = """Untold keeps a story world: its facts, and what each character knows, believes or suspects.
To speak or write as a character, use `brief` alone: the other tools show what is true, which spoils it.
`at` is a tick, a label or STORY:SCENE. `world` can be left out."""


def server(untold: Untold, default: str | None, models: Models) -> MCPServer:
    made, turn = MCPServer("untold", instructions=_INSTRUCTIONS, log_level="WARNING"), Lock()

    def tool(writes: bool = False) -> Callable[[F], F]:
        def register(call: F) -> F:
            @functools.wraps(call)
            def guarded(**arguments: object) -> object:
                try:
                    with turn:  # Each call has a thread of its own, and the API is for one at a time.
                        return call(**arguments)
                except UntoldError as error:
                    raise ToolError(str(error)) from error

            made.add_tool(guarded, annotations=ToolAnnotations(read_only_hint=not writes, destructive_hint=False))
            return call

        return register

    def opened(world: str) -> World:
        return untold.world(world or default)

    @tool()
    def worlds() -> list[WorldInfo]:
        """List the worlds."""
        return untold.worlds()

    @tool()
    def knows(character: str, thinks: tuple[str, ...] = (), at: str | None = None, world: str = "") -> list[Knowledge]:
        """What a character holds, and whether each is true. With `thinks`, what they think another holds."""
        return opened(world).knows(character, thinks, at)

    @tool()
    def brief(character: str, others: tuple[str, ...] = (), topic: str = "", world: str = "") -> Viewpoint:
        """All that is safe to show whoever plays a character, among `others`, with `topic` on their mind.

        It holds nothing that they don't, and never marks a mistaken belief.
        """
        return opened(world).brief(character, others, topic)

    @tool()
    def gaps(about: tuple[str, ...] = (), story: str = "", limit: int = 10, world: str = "") -> list[Thread]:
        """Where knowledge differs, heaviest first. With `about`, only where one of those characters has a gap."""
        return opened(world).gaps(story, about, max(1, min(limit, MOST_ROWS)))

    @tool()
    def why(character: str, situation: str, world: str = "") -> Provenance:
        """Trace a belief from mouth to mouth, back to its origin."""
        return opened(world).why(character, situation)

    @tool()
    def relations(seen_by: str = "", world: str = "") -> list[Relation]:
        """Who is what to whom: truly, or as one character sees it."""
        return opened(world).relations(seen_by)

    @tool(writes=True)
    def record(step: Step, label: str = "", world: str = "") -> Recorded:
        """Record one thing that happened, and get who learned what.

        For example {"tell": "SITUATION-ID", "from": "Emma", "to": ["David"]} or {"witness": "ID", "by": ["Emma"]}.
        """
        return opened(world).record(step, label)

    @tool(writes=True)
    def read(text: str, story: str = "", label: str = "", world: str = "") -> Read:
        """Record what happened from prose or a game's notes, new facts too. Untold's own model reads it."""
        return untold.read(typed_manuscript(text), opened(world).name, story, models, label)

    @tool()
    def check(text: str, at: str | None = None, world: str = "") -> Checked:
        """Find a passage's slips in who knew what. No findings means nothing unless `judged` equals `parts`."""
        return untold.check(typed_manuscript(text), opened(world).name, at, models=models)

    @tool()
    def query(cypher: str, world: str = "") -> Rows:
        """Run read-only Cypher, for 1,000 rows and 10 s at most. $world is the world's name, which every node has."""
        return opened(world).query(cypher, MOST_ROWS, MOST_SECONDS)

    return made
