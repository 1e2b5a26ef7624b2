"""The SDK's own client drives `untold mcp`."""

import asyncio
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from conftest import stances
from mcp import Client, StdioServerParameters
from test_api import INN

from scripted import served
from untold import Tell


def test_an_assistant_asks_records_and_checks(lighthouse):
    async def session(url):
        program = str(Path(sys.executable).with_name("untold"))
        arguments = ["mcp", "--world", lighthouse.name, "--model", "puppet"]
        async with Client(
            StdioServerParameters(command=program, args=arguments, env={**os.environ, "OPENAI_BASE_URL": url})
        ) as client:

            async def call(tool, **given):
                result = await client.call_tool(tool, given)
                return (
                    result.content[0].text
                    if result.is_error
                    else result.structured_content.get("result", result.structured_content)
                )

            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            assert {name for name, tool in tools.items() if not tool.annotations.read_only_hint} == {
                "record",
                "read",
                "add",
                "set",
                "rename",
                "merge",
                "remove",
                "amend",
            }
            assert (await call("gaps", limit=1))[0]["id"] == "light-out"
            assert (await call("knows", character="maren"))[0]["true"] is False
            brief = json.dumps(await call("brief", character="Maren", others=["Corwin"], topic="the light"))
            assert "too drunk" in brief
            assert not any(word in brief for word in ("two hours", "pension", "false", "rusk-drunk"))

            slip = 'Maren Ostby sat with Pell Harker.\n\nMaren Ostby said, "Corwin is going blind."'
            assert [each["kind"] for each in (await call("check", text=slip))["findings"]] == ["leak"]
            told = await call("record", step={"tell": "going-blind", "from": "Isolde", "to": ["Maren"]})
            assert [(news["character"], news["stance"]) for news in told["learned"]] == [("Maren Ostby", "believes")]
            assert (await call("check", text=slip))["findings"] == []
            assert (await call("read", text=slip))["read"] == 1

            tick = (await call("add", kind="object", name="The key", fields={"holder": "Pell"}))["tick"]
            given = await call("record", step={"give": "key", "to": "Maren"}, expected_tick=tick)
            assert "nothing was done" in await call("rename", name="key", new="The latch", expected_tick=tick)
            assert (await call("timeline", limit=1))[0]["id"] == given["steps"][0]
            await call("amend", step=given["steps"][0], fields={"to": "Rusk"}, expected_tick=given["tick"])
            assert (await call("where", thing="key"))["holder"] == "Captain Rusk"
            assert "give `insist`" in await call("remove", name="key")

            assert 'Did you mean "Maren"' in await call("knows", character="Marren")
            assert "Leave `at` out" in await call("knows", character="Maren", at="999")
            assert "is empty" in await call("relations", seen_by="")
            assert "only read" in await call("query", cypher="MATCH (n) DETACH DELETE n")
            assert "can't read files" in await call("query", cypher=f"LOAD CSV FROM '{url}' AS row RETURN row")
            many = await call("query", cypher="UNWIND range(1, 5000) AS n RETURN n")
            assert (len(many["rows"]), many["truncated"]) == (1000, True)

    with served() as (url, _), ThreadPoolExecutor(1) as apart:
        apart.submit(asyncio.run, session(url)).result()
    assert stances(lighthouse, "Maren")["going-blind"] == ("believes", 0.8)


def test_a_player_is_served_one_characters_view_and_nothing_else(engine, make):
    world = make(INN)

    async def session():
        program = str(Path(sys.executable).with_name("untold"))
        arguments = ["mcp", "--as", "Ada", "--world", world.name]
        async with Client(StdioServerParameters(command=program, args=arguments, env=dict(os.environ))) as client:

            async def call(tool, **given):
                result = await client.call_tool(tool, given)
                assert not result.is_error
                assert not any(word in result.model_dump_json() for word in ("Zyx", "Cleo", "unknown_to"))
                return result.structured_content

            tools = (await client.list_tools()).tools
            assert {tool.name: set(tool.input_schema["properties"]) for tool in tools} == {
                "brief": {"others", "topic"},
                "handout": set(),
            }
            assert all(tool.annotations.read_only_hint for tool in tools)
            assert (await client.call_tool("knows", {"character": "Bram"})).is_error

            handout = await call("handout")
            assert [person["name"] for person in handout["people"]] == ["Bram", "Dov", "Eli", "The pedlar"]
            assert await call("handout", character="Bram", seen_by="Bram", at="0") == handout
            assert "spoons" in json.dumps(await call("brief", others=["Bram"]))
            guarded = await call("brief", others=["Bram", "Nobody Atall"])
            assert "spoons" not in json.dumps(guarded)
            assert [person["description"] for person in guarded["people"]] == ["The cook.", "The potboy.", ""]
            for name in ("Zyxnever", "Cleo", "everyone"):
                assert await call("brief", others=["Bram", name]) == guarded

            world.record(Tell(tell="rats", speaker="Ada", to=["Zyxnever"]))
            assert "hermit" in (await client.call_tool("brief", {"others": ["Zyxnever"]})).content[0].text

            engine.delete(world.name)
            failed = await client.call_tool("handout", {})
            assert failed.is_error
            assert failed.content[0].text.endswith(": This character can't be reached just now.")

    with ThreadPoolExecutor(1) as apart:
        apart.submit(asyncio.run, session()).result()
