"""Failures that a user can act on. Each message names its cause, in words that suit any front end."""

from typing import ClassVar, Literal

# What would help, where that is an option or a command. A front end says how it is done there.
Remedy = Literal[
    "add_or_take_back",
    "add_secret",
    "add_text",
    "adopt_database",
    "choose_world",
    "continue_story",
    "export_state",
    "insist",
    "longer_timeout",
    "make_plan",
    "make_world",
    "name_listener",
    "name_model",
    "new_world",
    "open_browser",
    "overwrite",
    "read_manuscript",
    "record_first",
    "restart_database",
    "run_doctor",
    "see_drafts",
    "see_log",
    "see_timeline",
    "take_back",
    "unlock",
]


class UntoldError(Exception):
    """The base of every error that Untold raises on purpose. `details` has what the message names, for a program."""

    code: ClassVar[str] = "error"

    def __init__(self, message: str, remedy: Remedy | None = None, **details: object) -> None:
        super().__init__(message)
        self.message = message
        self.remedy = remedy
        self.details = details


class InputError(UntoldError):
    """A file, name or option is wrong. Nothing was changed."""

    code = "input"


class UnknownNameError(InputError):
    """Nothing has that name. The details are its `kind`, the `name`, and a `suggestion` or None."""

    code = "unknown_name"


class AmbiguousNameError(InputError):
    """Several things have that name. The details are the `name` and the `candidates`."""

    code = "ambiguous_name"


class ClashError(InputError):
    """It can't be so in this world, as when the dead speak. The author can insist."""

    code = "clash"


class ConflictError(UntoldError):
    """The world has moved on in a way that rules this change out. Nothing was changed."""

    code = "conflict"


class WouldLoseError(ConflictError):
    """Going on would take back the author's own words, so it needs their say-so. The detail is the `losses`."""

    code = "would_lose"


class DatabaseError(UntoldError):
    """Neo4j can't be reached, or refused."""

    code = "database"


class HostingError(UntoldError):
    """A server that Untold runs for itself couldn't be downloaded or started."""

    code = "hosting"


class ModelError(UntoldError):
    """The model's server can't be reached, or refused."""

    code = "model"


class ReplyError(ModelError):
    """The server answered, but the reply is of no use. Asking again may help."""

    code = "reply"


class BudgetError(UntoldError):
    """The next call could take the run past its token limit."""

    code = "budget"


class NoUsableReplyError(ModelError):
    """Several replies in a row were of no use."""

    code = "no_usable_reply"


class WeakModelError(ModelError):
    """The model failed the test that this job sets it. The detail is the `model`."""

    code = "weak_model"


class UnavailableError(UntoldError):
    """One character's view can't be had. The cause is left out of the message, since it could give something away."""

    code = "unavailable"


class StuckError(UntoldError):
    """A story can't go on for now. What it has is kept, and it can be continued."""

    code = "stuck"
