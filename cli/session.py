"""Opens the engine for one command, and shows its progress."""

import shutil
import sys
import textwrap
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from untold.cli.output import note, out
from untold.engine.api import Untold, load_settings
from untold.engine.world.text.safety import plain
from untold.schema.progress import Committed, Downloading, Drafting, Notice, PartRead, Progress, Staged

if TYPE_CHECKING:
    from rich.live import Live


class Display:
    """A draft streams in a patch of the terminal that is wiped, so only admitted scenes stay on the screen."""

    def __init__(self, quiet: bool) -> None:
        self._quiet = quiet
        self._live: Live | None = None
        self._titled = False
        self._tenths: dict[str, int] = {}

    def __call__(self, progress: Progress) -> None:
        match progress:
            case Drafting(""):
                self.wipe()
            case Drafting(text):
                width, height = shutil.get_terminal_size()
                lines = [each for line in plain(text).splitlines() for each in textwrap.wrap(line, width) or [""]]
                self._show("\n".join(lines[-max(height - 4, 3) :]))
            case Downloading(what, done, total):
                line = f"Downloading {what}: {done / 1e6:,.0f} of {total / 1e6:,.0f} MB"
                tenth = done * 10 // max(total, 1)
                if sys.stderr.isatty() and done < total:
                    self._show(line)
                elif self._tenths.get(what) != tenth:
                    self._tenths[what] = tenth
                    self(Notice(line))
            case Notice(text):
                self.wipe()
                note(text)
            case Staged(heading, why):
                self.wipe()
                note(f"\n{heading}. {why}", fg="cyan")
            case PartRead(heading, done, total, learned, facts):
                self.wipe()
                note(f"[{done}/{total}] {heading}", fg="cyan")
                for news in (*learned, *facts):
                    note(f"→ {news}", fg="green")
            case Committed(title, scene, learned):
                self.wipe()
                if not self._quiet:
                    out(("" if self._titled else f"# {title}\n\n") + f"## {scene.heading}\n\n{scene.text}\n")
                    self._titled = True
                for news in learned:
                    note(f"→ {news}", fg="green")

    def wipe(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None

    def _show(self, text: str) -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        if sys.stderr.isatty():
            if not self._live:
                self._live = Live(
                    console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False
                )
                self._live.start()
            self._live.update(Text(text, style="dim"))


@contextmanager
def open_engine(quiet: bool) -> Iterator[Untold]:
    display = Display(quiet)
    try:
        with Untold(listen=display) as untold:
            yield untold
    finally:
        display.wipe()


def report_bug(error: Exception) -> str:
    settings = load_settings()
    details = "".join(traceback.format_exception(error))
    for secret in (settings.openai_api_key, settings.neo4j_password):
        details = details.replace(secret.get_secret_value(), "[secret]") if secret else details
    path = settings.untold_home / "last-error.txt"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(details, encoding="utf-8", errors="replace")
    return f"Untold hit a bug ({type(error).__name__}). No change is ever left half made. The details are in {path}."
