"""A story as Markdown."""

import re
import textwrap

from untold.schema.results import StoryText

# Asterisks and underscores are left alone: in prose they are emphasis.
_INLINE = re.compile(r"[\\<\[\]`]|&(?=#?\w+;)")
_BLOCK = re.compile(r"^(\d*)((?<=\d)[.)](?=\s)|(?<!\d)[#>+=~|-])", re.M)


def escaped(text: str) -> str:
    return _BLOCK.sub(r"\1\\\2", _INLINE.sub(lambda match: "&lt;" if match[0] == "<" else f"\\{match[0]}", text))


def markdown(story: StoryText) -> str:
    chapters = len({scene.chapter for scene in story.text}) > 1
    parts, chapter = [f"# {escaped(story.title)}"], 0
    for scene in story.text:
        if chapters and scene.chapter != chapter:
            parts.append(f"## {escaped(scene.title) or f'Chapter {scene.chapter}'}")
            chapter = scene.chapter
        text = textwrap.indent(scene.text, "    ") if story.form == "screenplay" else escaped(scene.text)
        parts += [f"{'###' if chapters else '##'} {scene.heading}", text]
    return "\n\n".join(parts) + "\n"
