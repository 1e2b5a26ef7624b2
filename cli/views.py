"""Commands that show a world: to people in a web browser, and to programs."""

from pathlib import Path
from threading import Thread
from typing import Any

import click

from untold.cli import options as shared
from untold.cli.options import as_option, at_option, force_option, json_option, model_options, models_of, world_option
from untold.cli.output import (
    note,
    out,
    report,
)
from untold.cli.session import open_untold, open_world


def _open(link: str) -> None:
    """By a redirect that works once, since a web browser's arguments can be read by every user of the machine."""
    import webbrowser
    from http.server import BaseHTTPRequestHandler, HTTPServer

    class Redirect(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(302)
            self.send_header("Location", link)
            self.end_headers()

        def log_message(self, *_: object, **__: object) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Redirect) as server:
        server.timeout = 30
        waiting = Thread(target=server.handle_request, daemon=True)
        waiting.start()
        if webbrowser.open(f"http://127.0.0.1:{server.server_port}/"):
            waiting.join(server.timeout)


@click.command()
@click.option("--open/--no-open", "launch", default=True, help="Whether to open it, or only print its address.")
@click.option(
    "--kit", type=shared.PATH, metavar="FILE.zip", help="Write the colours and questions, for your own server."
)
@force_option
@world_option
@json_option
def browser(launch: bool, kit: Path | None, force: bool, world_name: str | None, as_json: bool) -> None:
    """Open the world in Neo4j Browser, with a guide of questions."""
    world = open_world(world_name)
    if kit:
        out(f"Wrote {world.export_kit(kit, force)}. Drop it on Browser, and then the untold.grass inside it.")
        return
    login = world.browser()
    password = login.password or "the one in NEO4J_PASSWORD"
    report(login, as_json, lambda _: [login.url, f"Username: {login.username}", f"Password: {password}"])
    if not login.password:
        note("For Untold's colours and questions on your own server: untold browser --kit kit.zip")
    if launch and not as_json:
        _open(login.link)


@click.command()
@click.option("-o", "--output", type=shared.PATH, required=True, help="The HTML file.")
@as_option
@at_option
@force_option
@world_option
def atlas(output: Path, seen_by: str | None, at: str | None, force: bool, world_name: str | None) -> None:
    """Write one page, to open offline, that shows who knows what."""
    out(f"Wrote {open_world(world_name).atlas(output, at, seen_by, force)}.")


@click.command()
@click.option("--as", "seen_by", metavar="NAME", help="Serve only this character's view, with no model and no changes.")
@model_options
@world_option
def mcp(seen_by: str | None, world_name: str | None, **given: Any) -> None:
    """Serve the world to an assistant or a game, over MCP."""
    from untold.cli.mcp_author import author_server
    from untold.cli.mcp_character import character_server

    untold = open_untold(quiet=True)
    if seen_by is None:
        author_server(untold, world_name, models_of(given)).run()
    else:
        character_server(untold.world(world_name).as_character(seen_by)).run()


COMMANDS = [browser, atlas, mcp]
