"""How each of the API's remedies is carried out at the command line."""

import shlex
from collections.abc import Mapping
from typing import TYPE_CHECKING

from untold.schema.errors import Remedy, UntoldError

if TYPE_CHECKING:
    from untold.schema.results import Failure

ADVICE: dict[Remedy, str] = {
    "add_or_take_back": "--add keeps that, and adds this text after it. --yes takes it back.",
    "add_text": "--add adds this text at the end, and --world NEW reads it into a new world.",
    "add_secret": "Give someone a secret with `untold add fact`.",
    "adopt_database": "To adopt it, run `untold db adopt`.",
    "choose_world": "Give --world, or choose one with `untold use`.",
    "continue_story": "To carry it on: untold continue {story}",
    "export_state": "To get that: untold export -o world.yaml",
    "insist": "--force does it anyway.",
    "longer_timeout": "--timeout sets how long.",
    "make_plan": "To plan its next scenes: untold plan make --story {story}",
    "make_world": 'Make one with `untold write "A PREMISE"` or `untold import FILE`.',
    "name_listener": "--record needs --to NAME.",
    "name_model": "Name a stronger one with --model, or with --reader-model if you have set that.",
    "new_world": "Name the new world with --world NEW.",
    "open_browser": "See this world with `untold browser`.",
    "overwrite": "--force overwrites it.",
    "read_manuscript": "Bring it in with `untold read`.",
    "record_first": "`untold record` has someone learn a thing, and --after puts that in the past.",
    "restart_database": "Run `untold db stop`, and the next command starts it afresh.",
    "run_doctor": "Try `untold doctor`.",
    "see_drafts": "`untold drafts` lists them.",
    "see_log": "`untold log` lists the ticks and labels.",
    "see_timeline": "`untold timeline` lists the steps.",
    "take_back": "--yes takes it back.",
    "unlock": "`untold lock STORY SCENE --off` unlocks it.",
}


def advised(message: str, remedy: Remedy | None, details: Mapping[str, object] | None = None) -> str:
    if remedy is None:
        return message
    story = (details or {}).get("story", "STORY")
    return f"{message} {ADVICE[remedy].format(story=shlex.quote(str(story)))}"


def explained(error: "UntoldError | Failure") -> str:
    return advised(error.message, error.remedy, error.details)
