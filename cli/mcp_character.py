"""The MCP server for whoever plays one character. It is given that character's view, and can reach nothing else."""

import json
from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.types import CallToolResult, TextContent

from untold.cli.mcp_tools import Toolbox
from untold.engine.api import CharacterView
from untold.schema.sight import Handout, Viewpoint

INSTRUCTIONS = """You play one character in a story, and these tools give all that they have to go on.
Call `brief` before you speak as them, naming whoever is there.
`handout` is their whole memory, with things that they wouldn't tell everyone."""

_OTHER_MINDS = {"thoughts": {"__all__": {"unknown_to"}}}


def character_server(character: CharacterView) -> MCPServer:
    toolbox = Toolbox(INSTRUCTIONS)

    @toolbox.tool()
    def brief(others: tuple[str, ...] = (), topic: str | None = None) -> Annotated[CallToolResult, Viewpoint]:
        """What is on your character's mind and fit to say among `others`, when the talk is of `topic`.

        Name each of `others` in full, as the `people` of `handout` has them. Anyone else is a stranger.
        """
        return _result(character.brief(others, topic).model_dump(mode="json", exclude={"mind": _OTHER_MINDS}))

    @toolbox.tool()
    def handout() -> Annotated[CallToolResult, Handout]:
        """All that your character holds, the people they have met, and what they saw."""
        return _result(character.handout().model_dump(mode="json", exclude=_OTHER_MINDS))

    return toolbox.server


def _result(fields: dict[str, Any]) -> CallToolResult:
    """Made here, since the SDK would put back an empty `unknown_to`, which reads as "everyone knows"."""
    text = json.dumps(fields, ensure_ascii=False)
    return CallToolResult(content=[TextContent(type="text", text=text)], structured_content=fields)
