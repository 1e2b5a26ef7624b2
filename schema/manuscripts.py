"""A writer's text, in the parts that it is read in."""

from dataclasses import dataclass
from typing import Literal

from untold.schema.records import Form, Ids


@dataclass(frozen=True)
class Block:
    """A paragraph, a heading or a break between scenes."""

    line: int  # In a file that has no lines, its number among the paragraphs.
    text: str = ""  # With the line ends that it has in the file. A break has none.
    level: int = 0  # A heading's, from 1.


@dataclass(frozen=True)
class Part:
    """A scene, or as much of one as is read at once."""

    paragraphs: tuple[Block, ...]
    headings: Ids  # Outermost first.
    continues: bool  # The scene began in the part before.
    form: Form

    @property
    def texts(self) -> list[str]:
        """Its paragraphs as they are stored: prose with its wrapped lines joined, and a script as it stands."""
        if self.form == "screenplay":
            return [block.text for block in self.paragraphs]
        return [" ".join(block.text.split()) for block in self.paragraphs]

    @property
    def text(self) -> str:
        return "\n\n".join(self.texts)

    @property
    def chapter(self) -> str:
        return self.headings[-1] if self.headings else ""


@dataclass(frozen=True)
class Manuscript:
    title: str
    source: str  # Tells one file from another.
    form: Form
    parts: tuple[Part, ...]


@dataclass(frozen=True)
class Setup:
    """Who is in a part, where and when."""

    present: Ids = ()
    viewpoint: str | None = None
    first_person: bool = False
    location: str | None = None
    when: str = ""  # A day and an hour, if the text gives both.
    timing: Literal["later", "meanwhile", "flashback"] = "later"
    voice: str = ""
    language: str = ""
