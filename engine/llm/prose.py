"""The requests for a story's prose and a character's speech. They can hold only what has come through sight."""

from typing import ClassVar

from untold.engine.llm.model import Inputs
from untold.schema.sight import Brief, Redraft, Seen, Viewpoint

TALK_WORDS = 120


def prose_tokens(words: int) -> int:
    return words * 8 // 5 + 40


class ProseInputs(Inputs):
    temperature: ClassVar[float] = 0.7

    @property
    def max_tokens(self) -> int:
        raise NotImplementedError


class SceneInputs(ProseInputs):
    template: ClassVar[str] = "scene"
    brief: Brief
    redraft: Redraft = Redraft()

    @property
    def max_tokens(self) -> int:
        """A card asks for one length and not a range, so its writer has room to run over."""
        most = self.brief.words[1]
        return self._in_its_language(prose_tokens(most * 3 // 2 if self.brief.card else most))

    def _in_its_language(self, tokens: int) -> int:
        """Most languages take more tokens a word than English."""
        return 2 * tokens if self.brief.language else tokens


class PassageInputs(SceneInputs):
    template: ClassVar[str] = "passage"
    temperature: ClassVar[float] = 0.3

    @property
    def max_tokens(self) -> int:
        return self._in_its_language(60 + 90 * len(self.brief.happenings))


class TalkInputs(ProseInputs):
    template: ClassVar[str] = "talk"
    viewpoint: Viewpoint
    turns: tuple[tuple[Seen, Seen], ...]
    question: Seen

    @property
    def max_tokens(self) -> int:
        return prose_tokens(TALK_WORDS)
