"""What both MCP servers share: how a call of the API becomes a tool, and how a remedy is put to a tool's caller."""

import functools
from collections.abc import Callable
from threading import Lock
from typing import Any, TypeVar

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from untold.schema.errors import Remedy, UntoldError

F = TypeVar("F", bound=Callable[..., Any])

# A caller can change only its arguments. For anything else it has to ask whoever runs the server.
ADVICE: dict[Remedy, str] = {
    "add_or_take_back": 'Ask the author, then give `if_changed`: "add" keeps both, and "take_back" replaces it.',
    "add_text": 'To add it at the end, give `if_changed` as "add".',
    "add_secret": "Add a secret with the `add` tool.",
    "adopt_database": "Ask whoever runs this server to do one or the other.",
    "choose_world": "Give `world`. The `worlds` tool lists them.",
    "continue_story": "Give another `story`, or ask the author to carry this one on.",
    "export_state": "Ask the author to export the world and edit that.",
    "insist": "Ask the author. If they want it anyway, give `insist`.",
    "longer_timeout": "No query can be given longer here.",
    "make_plan": "Ask the author to plan it.",
    "make_world": "Ask the author to import one.",
    "name_listener": "Say who hears it.",
    "name_model": "Ask whoever runs this server to give it a stronger model.",
    "new_world": "Give another `story` or `world`, or ask the author.",
    "open_browser": "Look at a part of it with the `query` tool.",
    "overwrite": "Only the author can overwrite a file.",
    "read_manuscript": "Give its text to the `read` tool.",
    "record_first": "Have them learn it first, with the `record` tool.",
    "restart_database": "Ask whoever runs this server to restart the database.",
    "run_doctor": "Ask whoever runs this server to check the database.",
    "see_drafts": "Ask the author which draft.",
    "see_log": "Leave `at` out for the world as it is now.",
    "see_timeline": "The `timeline` tool lists the steps.",
    "take_back": "Only the author can agree to that.",
    "unlock": "Only the author can unlock it.",
}


def advised(message: str, remedy: Remedy | None) -> str:
    return f"{message} {ADVICE[remedy]}" if remedy else message


class Toolbox:
    def __init__(self, instructions: str) -> None:
        self.server = MCPServer("untold", instructions=instructions, log_level="WARNING")
        self._turn = Lock()  # Each call has a thread of its own, and the API is for one at a time.

    def tool(self, writes: bool = False) -> Callable[[F], F]:
        def register(call: F) -> F:
            @functools.wraps(call)
            def in_turn(**arguments: object) -> object:
                try:
                    with self._turn:
                        return call(**arguments)
                except UntoldError as error:
                    raise ToolError(advised(error.message, error.remedy)) from error

            self.server.add_tool(
                in_turn, annotations=ToolAnnotations(read_only_hint=not writes, destructive_hint=False)
            )
            return call

        return register
