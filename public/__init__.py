"""Untold: a story-world engine that knows who knows what.

Each name here is loaded when it is first used, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from untold.engine.api import (
        CharacterView,
        Model,
        Models,
        Reply,
        Request,
        Talk,
        Untold,
        World,
        checked,
        load_settings,
        read_premises,
        read_step,
        typed_manuscript,
    )
    from untold.schema.errors import (
        AmbiguousNameError,
        BudgetError,
        ConflictError,
        DatabaseError,
        HostingError,
        InputError,
        ModelError,
        NoUsableReplyError,
        Remedy,
        ReplyError,
        StuckError,
        UnavailableError,
        UnknownNameError,
        UntoldError,
        WeakModelError,
    )
    from untold.schema.evaluations import Comparison, Estimate, EvalOptions, Evaluation, Measures
    from untold.schema.manuscripts import Manuscript
    from untold.schema.options import StoryOptions
    from untold.schema.plots import Issue, PlanOptions, PlanReport
    from untold.schema.progress import (
        Committed,
        Downloading,
        Drafting,
        Listener,
        Notice,
        PartRead,
        Progress,
        Staged,
        Withholding,
    )
    from untold.schema.records import Scene
    from untold.schema.results import (
        Answer,
        Break,
        Checked,
        Checkup,
        Dossier,
        Failure,
        Finding,
        Gap,
        Imported,
        Knowledge,
        Learned,
        Link,
        LogEntry,
        Login,
        Prep,
        Provenance,
        Read,
        Recorded,
        Relation,
        Reversal,
        Revision,
        Rows,
        Run,
        Screened,
        Service,
        Simulated,
        Stoppable,
        StoryInfo,
        StoryText,
        Thread,
        Usage,
        WorldInfo,
    )
    from untold.schema.settings import Rules, Settings
    from untold.schema.sight import BriefReport, Figure, Handout, Memory, Mindset, Thought, Viewpoint, Withheld
    from untold.schema.steps import Deny, Discover, Forget, Mark, Set, Step, Tell, Witness
else:  # A type checker that saw `__getattr__` would take any misspelt name.

    def __getattr__(name: str) -> object:
        if name in __all__:
            for module in map(import_module, _MODULES):
                if hasattr(module, name):
                    return getattr(module, name)
        raise AttributeError(f"module 'untold' has no attribute '{name}'")

    def __dir__() -> list[str]:
        return list(__all__)


# Where the names are looked for, in this order. The engine is last, since it takes longest to load.
_MODULES = (
    "untold.schema.errors",
    "untold.schema.results",
    "untold.schema.progress",
    "untold.schema.options",
    "untold.schema.steps",
    "untold.schema.settings",
    "untold.schema.sight",
    "untold.schema.plots",
    "untold.schema.evaluations",
    "untold.schema.manuscripts",
    "untold.engine.api",
)

__all__ = [
    "AmbiguousNameError",
    "Answer",
    "Break",
    "BriefReport",
    "BudgetError",
    "CharacterView",
    "Checked",
    "Checkup",
    "Committed",
    "Comparison",
    "ConflictError",
    "DatabaseError",
    "Deny",
    "Discover",
    "Dossier",
    "Downloading",
    "Drafting",
    "Estimate",
    "EvalOptions",
    "Evaluation",
    "Failure",
    "Figure",
    "Finding",
    "Forget",
    "Gap",
    "Handout",
    "HostingError",
    "Imported",
    "InputError",
    "Issue",
    "Knowledge",
    "Learned",
    "Link",
    "Listener",
    "LogEntry",
    "Login",
    "Manuscript",
    "Mark",
    "Measures",
    "Memory",
    "Mindset",
    "Model",
    "ModelError",
    "Models",
    "NoUsableReplyError",
    "Notice",
    "PartRead",
    "PlanOptions",
    "PlanReport",
    "Prep",
    "Progress",
    "Provenance",
    "Read",
    "Recorded",
    "Relation",
    "Remedy",
    "Reply",
    "ReplyError",
    "Request",
    "Reversal",
    "Revision",
    "Rows",
    "Rules",
    "Run",
    "Scene",
    "Screened",
    "Service",
    "Set",
    "Settings",
    "Simulated",
    "Staged",
    "Step",
    "Stoppable",
    "StoryInfo",
    "StoryOptions",
    "StoryText",
    "StuckError",
    "Talk",
    "Tell",
    "Thought",
    "Thread",
    "UnavailableError",
    "UnknownNameError",
    "Untold",
    "UntoldError",
    "Usage",
    "Viewpoint",
    "WeakModelError",
    "Withheld",
    "Withholding",
    "Witness",
    "World",
    "WorldInfo",
    "checked",
    "load_settings",
    "read_premises",
    "read_step",
    "typed_manuscript",
]
