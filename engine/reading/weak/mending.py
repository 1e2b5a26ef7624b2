"""Mends a weak writer's draft: its chatter, its repeats, and a screenplay that it wrote as prose."""

import re
from collections.abc import Callable

from untold.engine.world.snapshot import Snapshot
from untold.engine.world.text.fountain import action, is_heading, literal
from untold.engine.world.text.sentences import Sentence, keeping, sentences
from untold.engine.world.text.speakers import Speakers
from untold.engine.world.text.words import likeness, words
from untold.schema.readings import Fault
from untold.schema.records import Ids

_NUMBER = r"(?:\d+|[IVX]+|one|two|three|four|five|six|seven|eight|nine|ten)"
_CHATTER = re.compile(
    rf"^\W*(?:(?:scene|chapter|part)(?: {_NUMBER})?(?:\W*|:.*)"
    r"|(?:title|closing|climax|setting|place|note|word count):.*"
    r"|the end\W*|(?:sure|certainly|okay|here is|here's)\b.*\b(?:scene|passage|story|draft)\b.*:)$"
    r"|^\s*(?:#.*|```.*|[-*_= ]{3,})$"
    r"|^(?:its )?next line(?:, roughly)?: *|^\s*\*\*[^*]{1,60}\*\*\s*$",
    re.I | re.M,
)
# A weak model narrates its instructions. People may talk of scenes and stories, so speech is let be.
_INSTRUCTIONS = re.compile(
    r"""^- |"\w+":\s*["\[{\d]|\b(?:people here|what happens|only a suspicion|does not believe):"""
    r"|^(?:in )?the (?:opening|next|last|final) scene\b|\bnext line, roughly|\bthese or like words"
    r"|\b(?:the|this) (?:scene|story) (?:ends|opens|begins|so far)\b"
    r"|\bearlier (?:scene|draft)\b|\bauthor's note\b|\bas an AI\b|\bthe protagonist\b|\bseen through the eyes of\b",
    re.I,
)


def tidy(draft: str, already: str, most_words: int, cut_off: bool) -> str:
    """Prose without chatter, or sentences that it says twice or that `already` has. One that ran on is cut short."""
    text = _CHATTER.sub("", draft)
    lines, seen = sentences(text), {tuple(words(sentence.text)) for sentence in sentences(already)}
    kept: list[Sentence] = []
    for paragraph in sorted({line.paragraph for line in lines}):
        own = [line for line in lines if line.paragraph == paragraph]
        long = [line for line in own if len(words(line.text)) > 4]
        stale = [line for line in long if tuple(words(line.text)) in seen or likeness(line.text, already[-600:]) > 0.6]
        seen |= {tuple(words(line.text)) for line in own}
        # Taking one sentence out of a speech would unbalance its quotation marks.
        fresh = [line for line in own if line not in stale or line.spoken] if len(stale) * 2 <= len(own) else []
        if cut_off and kept and sum(len(words(line.text)) for line in (*kept, *fresh)) > most_words * 1.25:
            break
        kept += fresh
    return keeping(text, kept)


def narrated_instructions(text: str) -> list[Fault]:
    found = [line for line in sentences(text) if _INSTRUCTIONS.search(line.narrated)]
    return [Fault(kind="scaffolding", sentence=found[0].number)] if found else []


def as_fountain(prose: str, snapshot: Snapshot, present: Ids, name_of: Callable[[str], str]) -> str:
    """Speech goes under the name that its speaker goes by, where the text shows who that is."""
    speakers, blocks = Speakers(prose, snapshot, present), []
    for paragraph in sorted({line.paragraph for line in speakers.lines}):
        own = [line for line in speakers.lines if line.paragraph == paragraph]
        whole, spoken = prose[own[0].start : own[-1].end], [line for line in own if line.spoken]
        label, _, said = whole.partition(": ")
        if said and (found := snapshot.names.find(label, "character")):
            blocks.append(_dialogue(name_of(found.id), said))
        elif spoken and (speaker := speakers.speaker(spoken[0])):
            if narration := " ".join(line.text for line in own if not line.spoken):
                blocks.append(action(narration))
            blocks.append(_dialogue(name_of(speaker), " ".join(line.spoken for line in spoken)))
        else:
            blocks.append(action(whole))
    return "\n\n".join(blocks)


def _dialogue(name: str, speech: str) -> str:
    plain = re.fullmatch(r"[A-Za-z][A-Za-z .'-]*", name) and not is_heading(name)
    said = re.sub(r",$", ".", re.sub(r"[\"“”]", "", speech))
    return f"{'' if plain else '@'}{name.upper()}\n{literal(said) or '…'}"
