"""Puts a new name in place of an old one in a world's texts."""

import calendar
import re
from collections.abc import Callable, Iterator

from untold.engine.sight import texts
from untold.engine.sight.texts import Provenance, Text
from untold.engine.store.stored import keep_screenings
from untold.engine.store.view import View
from untold.engine.world.names import Mention
from untold.engine.world.snapshot import Snapshot
from untold.schema.names import bulleted, fold
from untold.schema.records import Account, Beat, Entity, Note, Plan, Plant, Scene, Situation, Story, as_typed, plant_id
from untold.schema.screening import Tag, digest

# The world's own texts, in which a name is always changed. A scene's prose and a note are the author's.
_TEXTS: dict[type, tuple[str, ...]] = {
    Entity: ("description", "goal", "mood", "need", "conflict", "atmosphere"),
    Situation: ("statement",),
    Beat: ("description", "feels", "outcome"),
    Plan: ("treatment", "theme"),
    Story: ("setting", "voice", "condition"),
}
_LISTS: dict[type, tuple[str, ...]] = {Beat: ("plants", "deadlines", "pays_off"), Plan: ("outline",)}
_PROSE: dict[type, tuple[str, ...]] = {Scene: ("text", "summary"), Account: ("text",), Note: ("text",)}


def renamer(snapshot: Snapshot, entity: Entity, new: str) -> Callable[[str], str]:
    """A first or a last name alone becomes the new first or last name. Any other alias is left as it is."""
    spellings: dict[str, str] = {}
    others, now = [other for other in snapshot.entities.values() if other.id != entity.id], new.split()
    bare = new[4:] if new.lower().startswith("the ") else new
    for old in sorted((*entity.formerly, entity.name), key=len):
        spellings |= {fold(old).removeprefix("the "): bare, fold(old): new}
        first, last = old.split()[0], old.split()[-1]
        own = Snapshot([*others, entity.model_copy(update={"name": old})]).names.spellings(entity.id)
        parts = {part: part if part in now else instead for part, instead in ((first, now[0]), (last, now[-1]))}
        spellings |= {fold(part): instead for part, instead in parts.items() if part in own and part != old}
    titled = tuple(spelling.title() if entity.kind == "character" else spelling for spelling in spellings)
    names = Snapshot([*others, entity.model_copy(update={"formerly": titled})]).names

    def renamed(text: str) -> str:
        for mention in reversed(list(names.mentions(text))):
            found = text[mention.start : mention.end]
            if mention.entity == entity.id and fold(found) in spellings and not _is_a_plain_word(entity, text, mention):
                text = f"{text[: mention.start]}{_cased_like(found, spellings[fold(found)])}{text[mention.end :]}"
        return text

    return renamed


def _is_a_plain_word(entity: Entity, text: str, mention: Mention) -> bool:
    """As in "the Will" and "born in May", which name nobody."""
    found, lead = text[mention.start : mention.end], text[max(mention.start - 8, 0) : mention.start]
    if entity.kind != "character" or " " in found or fold(entity.name).startswith("the "):
        return False
    is_month = found in calendar.month_name and re.search(r"(?:\b(?:in|of|last|next|early|late)|\d) $", lead, re.I)
    return bool(is_month or re.search(r"\b(?:the|an?) $", lead, re.I))


def _cased_like(found: str, name: str) -> str:
    if found.isupper() and len(found) > 1:
        return name.upper()
    return name[0].lower() + name[1:] if found[0].islower() else name


def reworded(before: Snapshot, after: Snapshot) -> list[str]:
    """A remark that shows the author the world's own texts that have changed, since a name can also be a word."""
    changed = [
        text
        for key, new in after.records.items()
        for field in _TEXTS.get(type(new), ())
        if (text := getattr(new, field)) != getattr(before.records.get(key), field, text)
    ]
    return [f"Reworded:{bulleted(changed, 20)}"] if changed else []


def reword(snapshot: Snapshot, renamed: Callable[[str], str], prose: bool) -> list[str]:
    """Gives the scenes whose text has the old name, if that is left. A locked one's always is."""
    left = []
    for record in list(snapshot.records.values()):
        with_prose = prose and not (isinstance(record, Scene) and record.locked)
        fields = (_TEXTS | _PROSE if with_prose else _TEXTS).get(type(record), ())
        update: dict[str, object] = {field: renamed(getattr(record, field)) for field in fields}
        update |= {field: tuple(map(renamed, getattr(record, field))) for field in _LISTS.get(type(record), ())}
        if any(text != getattr(record, field) for field, text in update.items()):
            snapshot.put(record.model_copy(update=update))
        elif isinstance(record, Scene) and not with_prose and renamed(record.text) != record.text:
            left.append(record.id)
        elif isinstance(record, Plant) and (text := renamed(record.text)) != record.text:
            snapshot.drop(record)
            snapshot.put(record.model_copy(update={"id": plant_id(record.story, text), "text": text}))
    return list(map(as_typed, sorted(left)))


def carry_screenings(
    view: View, before: Snapshot, after: Snapshot, renamed: Callable[[str], str], ids: dict[str, str]
) -> None:
    """What a sentence gave away, it still does with another name in it. `ids` has whom each merged entity became."""
    screenings, carried = view.screenings(), []
    wanted = {text.key for text in _texts(after)} - screenings.keys()
    for old in _texts(before):
        if (screening := screenings.get(old.key)) and old.provenance is not Provenance.IMPORTED:
            for change in (renamed, str):
                key = digest(ids.get(old.about or "", old.about), change(old.words))
                tags = (
                    Tag(len(change(old.words[: tag.start])), len(change(old.words[: tag.end])), tag.situation)
                    for tag in screening.tags
                )
                carried += [screening.model_copy(update={"key": key, "tags": tuple(tags)})] if key in wanted else []
    keep_screenings(view, carried)


def _texts(snapshot: Snapshot) -> Iterator[Text]:
    yield from texts.of_entities(snapshot.entities.values(), snapshot)
    for story in snapshot.every(Story):
        yield from texts.of_story(story, [beat for beat in snapshot.every(Beat) if beat.story == story.id])
    yield from (Text(scene.text, Provenance.READ) for scene in snapshot.every(Scene))
    yield from (Text(account.text, Provenance.READ) for account in snapshot.every(Account))
