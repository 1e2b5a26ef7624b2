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
    script: str = ""  # As it stands in a screenplay.


@dataclass(frozen=True)
class Part:
    """A scene, or as much of one as is read at once."""

    paragraphs: tuple[Block, ...]
    headings: Ids  # Outermost first.
    continues: bool  # The scene began in the part before.

    @property
    def text(self) -> str:
        return "\n\n".join(" ".join(each.text.split()) for each in self.paragraphs if each.text)

    @property
    def written(self) -> str:
        return "\n\n".join(each.script for each in self.paragraphs if each.script) or self.text

    @property
    def chapter(self) -> str:
        return "".join(self.headings[-1:])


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
    viewpoint: str = ""
    first_person: bool = False
    location: str = ""
    when: str = ""  # A day and an hour, if the text gives both.
    timing: Literal["later", "meanwhile", "flashback"] = "later"
    voice: str = ""
    language: str = ""
