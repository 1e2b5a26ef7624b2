"""A writer's text, in the parts that it is read in."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from untold.schema.records import Form, Frozen, Ids

# What to do if reading a changed text would lose something: raise an error, take it back, or add the text after it.
IfChanged = Literal["ask", "take_back", "add"]

Matter = Literal[
    "licence",
    "contents",
    "front matter",
    "back matter",
    "comment",
    "footnote",
    "empty heading",
    "hidden message",
    "other file",
]


@dataclass(frozen=True)
class Block:
    """A paragraph, a heading or a break between scenes."""

    line: int  # In a file that has no lines, its number among the paragraphs.
    text: str = ""  # With the line ends that it has in the file. A break has none.
    level: int = 0  # A heading's, from 1.
    matter: Matter | None = None  # What it is, if it is no part of the story.
    file: str = ""  # Which of a folder's files it is in.


class LeftOut(Frozen):
    what: Matter
    line: int
    text: str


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
    left_out: tuple[LeftOut, ...] = ()
    remarks: tuple[str, ...] = ()  # What had to be assumed.
    path: Path | None = None


class PreviewScene(Frozen):
    chapter: str
    headings: Ids  # Outermost first. The last is the chapter.
    text: str


class Preview(Frozen):
    """How a manuscript is cut. Every word of it is in the title, a scene, its headings or what is left out."""

    title: str
    scenes: tuple[PreviewScene, ...]
    left_out: tuple[LeftOut, ...]
    calls: int  # To read all of it afresh.


@dataclass(frozen=True)
class Setup:
    """Who is in a part, where and when."""

    present: Ids = ()
    viewpoint: str | None = None
    first_person: bool = False
    location: str | None = None
    date: str | None = None
    then_passes: str | None = None  # Time that the text lets go by after it.
    voice: str = ""
    language: str = ""
