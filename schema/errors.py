"""Failures that a user can act on. Each message names its cause and the next thing to try."""


class UntoldError(Exception):
    """The base of every error that Untold raises on purpose."""


class InputError(UntoldError):
    """A file, name or option is wrong. Nothing was changed."""


class ConflictError(UntoldError):
    """The world has moved on in a way that rules this change out. Nothing was changed."""


class DatabaseError(UntoldError):
    """Neo4j can't be reached, or refused."""


class HostingError(UntoldError):
    """A server that Untold runs for itself couldn't be downloaded or started."""


class ModelError(UntoldError):
    """The model's server can't be reached, or refused."""


class ReplyError(ModelError):
    """The server answered, but the reply is of no use. Asking again may help."""


class BudgetError(UntoldError):
    """The next call could take the run past its token limit."""


class NoUsableReplyError(ModelError):
    """Several replies in a row were of no use."""


class StuckError(UntoldError):
    """A story can't go on for now. What it has is kept, and it can be continued."""
