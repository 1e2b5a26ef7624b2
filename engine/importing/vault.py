"""Reads a folder of Markdown notes, such as an Obsidian vault. Each note is an entity."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

from untold.engine.files.worldfiles import Loaded
from untold.engine.importing.bible import Bible
from untold.engine.importing.notes import LINK, Note, notes_in, texts_in, unlinked, written_out
from untold.engine.importing.states import is_nothing, is_played, status_of, yes_or_no
from untold.engine.importing.ties import ASIDE, aside, each_named, relation_word, stated_ties
from untold.engine.world.text.words import words
from untold.schema.names import RESERVED, fold, listed
from untold.schema.records import EntityKind
from untold.schema.worldfile import KINDS

_GROUPS = ("faction", "group", "organization", "organisation", "affiliation", "guild", "party")
_LISTS: dict[EntityKind, tuple[str, ...]] = {
    "character": ("leader", "members", "participants"),
    "location": ("at", "location", "locations", "headquarters"),
    "group": (*_GROUPS, *(f"{key}s" for key in _GROUPS), "member_of", "memberof"),
}
_STATUS = ("status", "condition", "vitality")
_PLAYER = ("player", "playedby", "played_by", "pc")
_PLAYER_LABELS = {"player", "players", "pc", "pcs"}
# Words in a key, a tag or a label that look as if they should take effect.
_TELLING = re.compile(
    r"status|condition|state\b|alive|\bliving\b|dead|death|died|deceased|play(?:er|ed)|member|faction|group|organi[sz]ation"
    r"|affiliat|allegiance|guild|party|clan\b|house\b"
)
_TELLING_VALUE = re.compile(r"(?:dead|deceased|killed|slain|pc|player character)\W*")
# A labelled line or an infobox's row, an inline field, a heading of one word, and a tag.
_LABELLED = re.compile(r"^[-*_>| ]*(\w[\w ]{1,19})[*_ ]*[:|]+[*_ ]*\S|[\[(](\w+)::|^#+ (\w+)$|(?<!\S)(#[\w/-]+)", re.M)
_SECRET = re.compile(r"\b(?:secret|hidden)", re.I)


def read_vault(root: Path) -> Loaded:
    """`root` may also be one note."""
    bible = Bible(root)
    # Where two notes have one name, a character's is the one that is kept.
    _Vault(bible, sorted(notes_in(bible, root), key=lambda note: KINDS.index(note.kind))).collect()
    return bible.loaded()


class _Vault:
    def __init__(self, bible: Bible, notes: list[Note]) -> None:
        self._bible = bible
        self._notes = notes
        self._idle: dict[str, list[str]] = {}  # What looked as if it should take effect, and in whose notes.
        # A link often leaves a title out, so "Bram Stoll" leads to "Captain Bram Stoll" if there is only one.
        untitled = [(fold(note.name).partition(" ")[2], note) for note in notes]
        counts = Counter(name for name, _ in untitled)
        self._named = {name: note for name, note in untitled if " " in name and counts[name] == 1}
        self._named |= {fold(alias): note for note in notes for alias in note.listed("aliases", "alias")}
        self._named |= {fold(name): note for note in reversed(notes) for name in (note.stem, note.name)}

    def collect(self) -> None:
        entered = [note for note in self._notes if self._entity(note)]
        for note in entered:
            if note.kind == "character":
                self._ties(note)
            if note.kind == "group":
                for member in self._linked(note, "character", "leader", "members"):
                    self._bible.join(str(note.path), member, note.name)
            if "event" in map(fold, note.texts("type", "kind")) or "events" in map(fold, note.path.parts):
                self._event(note)
        for idle, names in self._idle.items():
            self._bible.remark(f"{idle} took no effect, for {listed(names, 4)}.")
        if self._idle:
            self._bible.remark(
                "In a note's front matter, `status: dead`, `faction: NAME` and `player: true` take effect."
            )

    def _entity(self, note: Note) -> bool:
        for kind in ("character", "location"):
            self._linked(note, kind, *_LISTS[kind])
        linked = LINK.findall("\n".join([note.body, *texts_in(note.fields)]))
        links = [self._target(target, "concept") for embed, target, _ in linked if not (embed and "." in target)]
        fields: dict[str, Any] = {}
        if note.kind == "character":
            fields = {
                "traits": [trait for trait in note.listed("traits") if len(trait) < 60],
                "goal": "; ".join(map(unlinked, note.texts("goal", "goals"))),
                "at": next(iter(self._linked(note, "location", "at", "location")), None),
                **self._state(note),
            }
        facts = [f"{key}: {text}" for key, value in note.fields.items() if (text := written_out(value))]
        entry = self._bible.entity(
            str(note.path),
            note.kind,
            note.name,
            aliases=[*note.listed("aliases", "alias"), note.stem],
            description=note.description,
            links=[name for name in dict.fromkeys(links) if name and name != note.name],
            **self._bible.prose(unlinked("\n\n".join([note.body, "\n".join(facts)]))),
            **fields,
        )
        return entry is not None

    def _state(self, note: Note) -> dict[str, Any]:
        """Their status, and whether a player has them. Whatever only looks like one of these gets a remark."""
        statuses = _statuses(note)
        player_tags = [f"#{tag}" for tag in note.tags if tag.rpartition("/")[2] in _PLAYER_LABELS]
        labels = words(" ".join([*note.texts("type", "kind"), *note.path.parts[:-1]]).replace("non-player", "npc"))
        played = player_tags or any(map(is_played, note.texts(*_PLAYER))) or _PLAYER_LABELS.intersection(labels)
        for idle in _idle(note, {*statuses, *player_tags, *_PLAYER, *_LISTS["group"]}):
            self._idle.setdefault(idle, []).append(note.name)
        return {"status": "dead" if "dead" in statuses.values() else None, "player": True if played else None}

    def _ties(self, note: Note) -> None:
        """`father: "[[X]]"` says that X is their father, and `father_of` the reverse."""
        for key, value, secret, is_listed in stated_ties(note):
            word = relation_word(key)
            if key in _LISTS["group"]:
                self._memberships(note, value)
            elif word:
                for text in each_named(value):
                    self._relation(note, word, key.endswith("of"), text, secret)
            elif is_listed:
                self._idle.setdefault(f'The relationship "{key}"', []).append(note.name)

    def _relation(self, note: Note, word: str, reverse: bool, text: str, secret: bool) -> None:
        if (other := self._target(text, "character")) and other != note.name:
            who, of = (note.name, other) if reverse else (other, note.name)
            fields: dict[str, Any] = {"who": who, "is": word, "of": of}
            if secret or _SECRET.search(aside(text)):
                fields["secret"] = True
            self._bible.add(str(note.path), "relations", fields)

    def _memberships(self, note: Note, value: object) -> None:
        """One with more to it, such as "Harpers (former)", may not hold, or may be a secret."""
        if isinstance(value, dict) or (isinstance(value, list) and any(isinstance(item, dict) for item in value)):
            self._idle.setdefault(f"The membership `{written_out(value)[:40]}`", []).append(note.name)
            return
        for text in each_named(value):
            group = None if aside(text) or is_nothing(text) else self._target(text, "group")
            if group:
                self._bible.join(str(note.path), note.name, group)
            elif not is_nothing(text):
                self._idle.setdefault(f"The membership `{unlinked(text)[:40]}`", []).append(note.name)

    def _event(self, note: Note) -> None:
        """Those who took part know of it. Whether anyone else does is for the note to say."""
        if not (note.description or note.body or note.texts("summary", "participants", "public")):
            return
        people = self._linked(note, "character", "participants")
        entry = {
            "id": note.stem,
            "statement": f"{note.name}: {note.description}" if note.description else f"{note.name} took place.",
            "kind": "event",
            "involves": [note.name, *people, *self._linked(note, "location", "location", "locations")],
            "knows": people,
            "public": "true" in map(fold, note.texts("public")),
        }
        self._bible.add(str(note.path), "situations", entry)

    def _linked(self, note: Note, kind: EntityKind, *keys: str) -> list[str]:
        return [name for text in note.texts(*keys) if (name := self._target(text, kind))]

    def _target(self, text: str, kind: EntityKind) -> str | None:
        """The name that a link leads to. None if that is a note of another kind than is needed."""
        link = LINK.search(text)
        written = (link[2] if link else ASIDE.sub("", text)).rpartition("/")[2].strip(" \\").removesuffix(".md")
        note = self._named.get(fold(written))
        name = note.name if note else written
        if fold(name) in (*RESERVED, "none", "unknown") or not 0 < len(name) <= 100:
            return None
        if not note:
            return self._bible.mention(name, kind)
        return name if kind in (note.kind, "concept") or (kind, note.kind) == ("group", "concept") else None


def _statuses(note: Note) -> dict[str, str]:
    """Each key or tag that says whether they live, with what it says."""
    found = {key: status_of(text) for key in _STATUS for text in note.texts(key)}
    for key in ("alive", "living", "dead", "deceased"):
        answer = yes_or_no(" ".join(note.texts(key)))
        if answer is not None:
            found[key] = "alive" if answer == (key in ("alive", "living")) else "dead"
    for tag in note.tags:
        if len(words(ending := tag.rpartition("/")[2])) == 1:
            found[f"#{tag}"] = status_of(ending)
    return {key: status for key, status in found.items() if status}


def _idle(note: Note, used: set[str]) -> list[str]:
    """The body is private, so a death or a membership in it can't be made public unasked."""
    idle = []
    for key, value in note.fields.items():
        text, inner = written_out(value), " ".join(value) if isinstance(value, dict) else ""
        is_telling = _TELLING.search(f"{key} {fold(inner)}") or _TELLING_VALUE.fullmatch(fold(text))
        if text and is_telling and key not in (*used, "type", "kind", "tags"):
            idle.append(f"`{key}: {text[:40]}`")
    idle += [f"#{tag}" for tag in note.tags if f"#{tag}" not in used and _TELLING.search(tag.replace("non-player", ""))]
    labels = ("".join(found).strip() for found in _LABELLED.findall(note.body))
    return [*idle, *(f'"{label}" in the text' for label in dict.fromkeys(labels) if _TELLING.search(fold(label)))]
