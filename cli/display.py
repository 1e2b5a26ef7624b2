"""Shows the engine's progress while a command runs."""

import shutil
import sys
import textwrap
from typing import TYPE_CHECKING

from untold.cli.advice import advised
from untold.cli.output import note, out, plain, spent, titled
from untold.cli.withholding import withholding_lines
from untold.schema.progress import (
    Committed,
    Downloading,
    Drafting,
    Notice,
    PartRead,
    Progress,
    Staged,
    Tally,
    Withholding,
)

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
                self._show(_last_screenful(text))
            case Downloading(what, done, total):
                line = f"Downloading {what}: {done / 1e6:,.0f} of {total / 1e6:,.0f} MB"
                tenth = done * 10 // max(total, 1)
                if sys.stderr.isatty() and done < total:
                    self._show(line)
                elif self._tenths.get(what) != tenth:
                    self._tenths[what] = tenth
                    self(Notice(line))
            case Notice(text, remedy):
                self.wipe()
                note(advised(text, remedy))
            case Withholding():
                self.wipe()
                for line in withholding_lines(progress):
                    note(line)
            case Staged(heading, why):
                self.wipe()
                note(f"\n{heading}. {why}", fg="cyan")
            case Tally(scenes, target, words, usage):
                note(f"[{scenes}/{target}] So far in this sitting: {words:,} words; {spent(usage)}")
            case PartRead(heading, done, total, learned, facts):
                self.wipe()
                note(f"[{done}/{total}] {heading}", fg="cyan")
                for news in (*learned, *facts):
                    note(f"→ {news}", fg="green")
            case Committed(title, scene, learned):
                self.wipe()
                if not self._quiet:
                    if not self._titled:
                        out(f"# {title}\n")
                    out(f"## {titled(scene)}\n\n{scene.text}\n")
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


def _last_screenful(draft: str) -> str:
    width, height = shutil.get_terminal_size()
    lines = [line for paragraph in plain(draft).splitlines() for line in textwrap.wrap(paragraph, width) or [""]]
    return "\n".join(lines[-max(height - 4, 3) :])
