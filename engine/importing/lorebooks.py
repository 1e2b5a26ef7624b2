"""Reads SillyTavern World Info and character cards, and NovelAI lorebooks."""

import base64
import re
import zlib
from pathlib import Path
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from untold.engine.files.documents import MOST_BYTES, Remark, as_text, load
from untold.engine.files.worldfiles import Loaded, validated
from untold.engine.importing.bible import Bible, kind_of
from untold.engine.importing.public import public_in_text
from untold.schema.errors import InputError
from untold.schema.fields import first_problem

_CHUNKS = (b"ccv3", b"chara", b"naidata")  # In a PNG, the newest form first.
_TEXT_CHUNKS = (b"tEXt", b"zTXt", b"iTXt")
_CARD_KEYS = {"spec", "first_mes", "personality", "mes_example", "char_name"}
_TYPE = re.compile(r"^\W*type\s*:\s*(\w+)", re.I | re.M)

_Words = Annotated[
    tuple[str, ...], BeforeValidator(lambda value: value.split(",") if isinstance(value, str) else value)
]


def _any_of(*names: str, default: object = "") -> Any:
    return Field(default, validation_alias=AliasChoices(*names))


class _Lenient(BaseModel):
    """These files hold many keys that only their own tools need."""

    model_config = ConfigDict(defer_build=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _given(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {key.lower(): value for key, value in data.items() if value not in (None, "")}


class _Filter(_Lenient):
    """The characters for whom an entry is used, or from whom it is kept."""

    names: _Words = ()
    tags: _Words = ()


class _Extensions(_Lenient):
    filter: _Filter | None = _any_of("characterfilter", "character_filter", default=None)


class _Entry(_Lenient):
    title: str = _any_of("displayname", "name", "comment")
    keys: _Words = _any_of("keys", "key", default=())
    text: str = _any_of("text", "content")
    category: str = _any_of("category", "group")
    enabled: bool = True
    disable: bool = False
    hidden: bool = False
    filter: _Filter | None = _any_of("characterfilter", "character_filter", default=None)
    extensions: Annotated[_Extensions | None, BeforeValidator(lambda value: value or None)] = None

    @property
    def restricted(self) -> bool:
        """Whether its own tool keeps it from some characters, or from the player."""
        filters = [self.filter, self.extensions.filter if self.extensions else None]
        return self.hidden or any(filter.names or filter.tags for filter in filters if filter)


class _Category(_Lenient):
    id: str = ""
    name: str = ""


class _Book(_Lenient):
    entries: Annotated[
        tuple[Any, ...], BeforeValidator(lambda value: list(value.values()) if isinstance(value, dict) else value)
    ] = ()
    categories: tuple[_Category, ...] = ()


class _Card(_Lenient):
    name: str = _any_of("name", "char_name")
    nickname: str = ""
    description: str = _any_of("description", "char_persona")
    personality: str = ""
    scenario: str = _any_of("scenario", "world_scenario")
    chat: str = _any_of("first_mes", "mes_example", "system_prompt", "char_greeting")
    character_book: _Book | None = None


def is_lore(document: object) -> bool:
    return isinstance(document, dict) and bool({key.lower() for key in document} & {"entries", *_CARD_KEYS})


def embedded(data: bytes, path: Path, remark: Remark) -> object:
    """The JSON in a picture."""
    import png

    try:
        chunks = [(kind, body) for kind, body in png.Reader(bytes=data).chunks() if kind in _TEXT_CHUNKS]
        texts = dict(_text_of(kind, body) for kind, body in chunks)
        found = [base64.b64decode(texts[key]) for key in _CHUNKS if key in texts]
    except (png.Error, zlib.error, EOFError, ValueError) as error:
        raise InputError(f"{path} is damaged, or isn't a PNG ({error}).") from error
    if not found:
        raise InputError(f"{path} is a picture with no card in it. Export the card again; some sites strip it out.")
    document = load(as_text(found[0], str(path), remark), path, as_json=True)
    if not is_lore(document):
        raise InputError(f"{path} has something in it that is no card and no lorebook.")
    return document


def _text_of(kind: bytes, body: bytes) -> tuple[bytes, bytes]:
    """A text chunk's keyword and text."""
    keyword, _, text = body.partition(b"\0")
    packed = kind == b"zTXt" or (kind == b"iTXt" and text[:1] == b"\1")
    if kind != b"tEXt":
        text = text[1:] if kind == b"zTXt" else text[2:].split(b"\0", 2)[-1]
    wanted = keyword.lower() in _CHUNKS
    return keyword.lower(), zlib.decompressobj().decompress(text, MOST_BYTES) if packed and wanted else text


def read_lore(document: Any, path: Path) -> Loaded:
    bible, fields = Bible(path), {key.lower(): value for key, value in document.items()}
    if isinstance(fields.get("data"), dict):
        fields = fields["data"]
    if "entries" in map(str.lower, fields):
        _book(bible, validated(_Book, fields, path), "the character")
    else:
        _card(bible, validated(_Card, fields, path))
    return bible.loaded()


def _card(bible: Bible, card: _Card) -> None:
    if not card.name.strip():
        raise InputError(f"{bible.path} is a character card with no name.")
    parts = (_plain(part, card.name) for part in (card.description, card.personality, card.scenario))
    text = "\n\n".join(part for part in parts if part)
    public = public_in_text(text)
    bible.entity("the card", "character", card.name, aliases=[card.nickname], description=public, **bible.prose(text))
    if card.chat:
        bible.skip("the card's greetings, example chats and prompts", "they steer a chat, and say nothing of a world")
    if card.character_book:
        _book(bible, card.character_book, card.name)


def _book(bible: Bible, book: _Book, character: str) -> None:
    categories = {category.id: category.name for category in book.categories}
    for number, fields in enumerate(book.entries, 1):
        try:
            entry = _Entry.model_validate(fields)
        except ValidationError as error:
            bible.skip_unread(f"entry {number}", f"it is malformed. {first_problem(error)[1]}")
            continue
        keys = [_plain(key, character) for key in entry.keys if key.strip() and not re.fullmatch(r"/.+/\w*", key)]
        titled = entry.title.strip() not in ("", "New Lorebook Entry") and len(entry.title) <= 100
        name = _plain(entry.title, character) if titled else next(iter(keys), None)
        where = f'entry {number} ("{name[:40]}")' if name else f"entry {number}"
        if entry.disable or not entry.enabled:
            bible.skip(where, "it is turned off")
        elif not entry.text.strip():
            bible.skip(where, "it has no text")
        else:
            text = _plain(entry.text, character)
            bible.entity(
                where,
                kind_of([categories.get(entry.category, entry.category), *_TYPE.findall(entry.text)]),
                name or f"Entry {number} of {bible.path.stem[:100]}",
                aliases=keys,
                description=public_in_text(text),
                **bible.prose(text, entry.restricted),
            )


def _plain(text: str, character: str) -> str:
    """With its macros spelled out, and without its directions to the chat program."""
    text = re.sub(r"\{\{char\}\}|<(?:bot|char)>", lambda _: character, text, flags=re.I)
    text = re.sub(r"\{\{user\}\}|<user>", "the player", text, flags=re.I)
    return re.sub(r"\{\{//[^}]*\}\}|<START>|^@@.*\n?", "", text, flags=re.M).strip()
