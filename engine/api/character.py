"""A world from inside one character, for a client that may know no more than they do."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from untold.engine.sight.handout import handout, owner_of
from untold.engine.sight.viewpoint import InsidePartMaker
from untold.engine.store.stored import StoredWorld
from untold.engine.store.view import View
from untold.schema.errors import UnavailableError, UntoldError
from untold.schema.settings import Rules
from untold.schema.sight import Handout, Viewpoint

T = TypeVar("T")


class CharacterView:
    """It only reads, and follows the world as that changes. It sends no progress, which would say what is withheld."""

    def __init__(self, store: StoredWorld, name: str, rules: Rules) -> None:
        self._store = store
        self._rules = rules
        self._character = owner_of(store.read(View.snapshot), name, groups=False).id

    def brief(self, others: Sequence[str] = (), topic: str | None = None) -> Viewpoint:
        """Their brief among `others`. Any name but those of the handout's people is a stranger's."""
        maker = self._read(lambda view: InsidePartMaker(view, self._character, others, topic or "", self._rules))
        return maker.part().viewpoint

    def handout(self) -> Handout:
        """What they hold, the people they have met, and what they saw."""
        theirs, _withheld = self._read(lambda view: handout(view, self._character, view.tick))
        return theirs

    def _read(self, work: Callable[[View], T]) -> T:
        """An ordinary error may list other characters or worlds, so none gets through."""

        def while_they_exist(view: View) -> T:
            if self._character not in view.snapshot().entities:
                raise UntoldError("The character has left the world.")
            return work(view)

        try:
            return self._store.read(while_they_exist)
        except UntoldError as error:
            raise UnavailableError("This character can't be reached just now.") from error
