"""Reads CSV and XLSX tables of characters, situations or relations, as spreadsheets really save them."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from untold.engine.files.documents import read_text, read_zip
from untold.engine.files.worldfiles import Loaded
from untold.engine.importing.bible import Bible, kind_of
from untold.engine.world.text.words import words
from untold.schema.errors import InputError
from untold.schema.names import fold
from untold.schema.records import EntityKind

MOST_ROWS, MOST_COLUMNS = 200_000, 200
HEADER_WITHIN = 50

Table = list[list[str]]

# Each key of the world file, with the other headings that people give its column.
_HELD = "knows,known by,known to,who knows;believes,believed by;suspects,suspected by;disbelieves;unaware"
_FACT = f"id;kind,type;importance,weight;truth,true;public;involves,about;concerns;by,done by;contradicts;slot;{_HELD}"
_COLUMNS = {
    "relations": f"who;is,relation;of;secret;{_FACT}",
    "situations": f"statement,situation,fact,secret,event;{_FACT}",
    "entities": "name,character,full name,character name;aliases,alias,aka,also known as,nickname,nicknames;"
    "description;traits,personality;goal,goals;mood;at,location,place;status;player;groups,group,faction;"
    "trusts;notes;secret;kind,type;atmosphere;access",
}
_KEYS = {
    subject: {name: names.split(",")[0] for names in columns.split(";") for name in names.split(",")}
    for subject, columns in _COLUMNS.items()
}
_NEEDED = {"relations": {"who", "is", "of"}, "entities": {"name"}, "situations": {"statement"}}
_OWN = {
    "character": ("traits", "goal", "mood", "at", "status", "player", "trusts"),
    "location": ("atmosphere", "access"),
}
_NAMED: dict[str, EntityKind] = {"at": "location", "involves": "concept"}
_NAMED |= dict.fromkeys(("who", "of", "by", "concerns", "knows", "unaware"), "character")
_WEIGHED = ("believes", "suspects", "disbelieves", "trusts")
_LISTS = ("aliases", "traits", "groups", "involves", "concerns", "by", "contradicts", "knows", "unaware")
_WORDS = dict.fromkeys(("yes", "y", "x", "1"), "true") | dict.fromkeys(("no", "n", "0"), "false")
_SHARE = re.compile(r"(.+?)(?:\s*[:=(]\s*([\d.,]+ ?%?)\)?| (\d*[.,]\d+|\d+ ?%))")


def read_tables(path: Path) -> Loaded:
    bible = Bible(path)
    sheets = dict(_sheets(path)) if path.suffix.lower() == ".xlsx" else {"": _delimited(path)}
    headers = {name: _header(table) for name, table in sheets.items()}
    if not any(headers.values()):
        raise InputError(f'{path} has no header row. It needs a column headed "name" or "statement".')
    for name, table in sheets.items():
        if len(table) > MOST_ROWS:
            raise InputError(f"{path} has more than the limit of {MOST_ROWS:,} rows. Split it into several files.")
        if header := headers[name]:
            _read(bible, name, table, *header[1:])
        elif any(map(any, table)):
            bible.skip(f'the sheet "{name}"', 'it has no column headed "name" or "statement"')
    return bible.loaded()


def _delimited(path: Path) -> Table:
    """The separator is the one that gives the best header."""
    text = read_text(path)
    if "\0" in text:
        raise InputError(f"{path} isn't UTF-8 text. Save it again as CSV UTF-8.")

    def rows(separator: str, most: int, strict: bool) -> Table:
        lines = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=strict)
        try:
            return [[cell.strip() for cell in row] for row in islice(lines, most)]
        except csv.Error as error:
            raise InputError(f"{path}, line {lines.line_num}: {error}. Is a quotation mark unpaired?") from error

    best = max(",;\t|", key=lambda separator: (_header(rows(separator, HEADER_WITHIN, False)) or (0,))[0])
    return rows(best, MOST_ROWS + 1, True)


def _sheets(path: Path) -> Iterator[tuple[str, Table]]:
    import openpyxl

    with read_zip(path, "an Excel workbook") as data, warnings.catch_warnings(action="ignore"):
        for sheet in openpyxl.load_workbook(data, read_only=True, data_only=True).worksheets:
            rows = sheet.iter_rows(max_row=MOST_ROWS + 1, max_col=MOST_COLUMNS, values_only=True)
            yield sheet.title, [["" if cell is None else str(cell).strip() for cell in row] for row in rows]


def _heading(cell: str) -> str:
    return fold(re.sub(r"\(.*\)|[_:?*-]", " ", cell))


def _header(table: Table) -> tuple[int, int, str] | None:
    """How many headings the best row has, its index, and what the table is of. A title above it has fewer."""
    found = []
    for index, row in enumerate(table[:HEADER_WITHIN]):
        for subject, needed in _NEEDED.items():
            keys = {_KEYS[subject].get(_heading(cell)) for cell in row} - {None}
            if needed <= keys:
                found.append((len(keys), index, subject))
    return max(found, key=lambda each: (each[0], sum(map(bool, table[each[1]]))), default=None)


def _read(bible: Bible, sheet: str, table: Table, start: int, subject: str) -> None:
    header = table[start]
    keys = [_KEYS[subject].get(_heading(cell), "") for cell in header]
    if twice := [cell for cell, key in zip(header, keys, strict=True) if key and keys.count(key) > 1]:
        raise InputError(f'{bible.path}: the columns "{twice[0]}" and "{twice[1]}" say the same thing. Rename one.')
    for cell in (cell for cell, key in zip(header, keys, strict=True) if cell and not key):
        fate = "kept as notes" if subject == "entities" else "skipped"
        bible.remark(f'The column "{cell}" is not one that Untold knows, so it was {fate}.')
    for number, row in enumerate(table[start + 1 :], start + 2):
        where = f"{f'{sheet}, ' if sheet else ''}row {number}"
        if any(row[len(header) :]):
            raise InputError(
                f"{bible.path}, {where}: there are more cells than headings. Quote text with a separator in it."
            )
        cells = [
            (key, heading, cell)
            for key, heading, cell in zip(keys, header, row, strict=False)
            if words(cell) and fold(cell) != "n/a"
        ]
        if not cells or row == header:
            continue
        if missing := _NEEDED[subject] - {key for key, _, _ in cells}:
            bible.skip(where, f'its "{header[keys.index(min(missing))]}" is empty')
        elif subject == "entities":
            _entity(bible, where, sheet, cells)
        else:
            bible.add(where, subject, {key: _value(bible, key, cell) for key, _, cell in cells if key})


def _entity(bible: Bible, where: str, sheet: str, cells: list[tuple[str, str, str]]) -> None:
    given = {key: cell for key, _, cell in cells}
    labels = [given.get("kind", ""), sheet, *re.split(r"[\W_]+", bible.path.stem)]
    kind = kind_of([*labels, "character"])
    own = {"aliases", "description", *_OWN.get(kind, ())}
    if fold(given.get("status", "")) not in ("alive", "dead", "deceased"):
        own.discard("status")
    used = {*own, "name", "kind", *(("groups", "secret") if kind == "character" else ())}
    notes = [cell if key == "notes" else f"{heading}: {cell}" for key, heading, cell in cells if key not in used]
    fields = {key: _value(bible, key, cell) for key, cell in given.items() if key in own}
    if bible.entity(where, kind, name := given["name"], notes="\n".join(notes), **fields) and kind == "character":
        for group in _parts(given.get("groups", "")):
            bible.join(where, name, group)
        if secret := given.get("secret"):
            statement = secret if fold(name.split()[0]) in fold(secret) else f"{name}: {secret}"
            bible.add(where, "situations", {"statement": statement, "kind": "secret", "by": [name]})


def _value(bible: Bible, key: str, cell: str) -> Any:
    if key in _WEIGHED:
        found = [(part, _SHARE.fullmatch(part)) for part in _parts(cell)]
        shares = {match[1] if match else part: match and _share(match[2] or match[3]) for part, match in found}
        return {bible.mention(name, "character"): share for name, share in shares.items()}
    for name in (_parts(cell) if key in _LISTS else [cell]) if key in _NAMED else ():
        bible.mention(name, _NAMED[key])
    if key in ("truth", "public", "player", "secret", "status"):
        return {**_WORDS, "deceased": "dead"}.get(fold(cell), cell)
    return _parts(cell) if key in _LISTS else _share(cell) if key in ("importance", "access") else cell


def _parts(cell: str) -> list[str]:
    """A comma between digits is a decimal one."""
    return [part.strip() for part in re.split(r"[;|\n]|(?<!\d),|,(?!\d)", cell) if part.strip()]


def _share(cell: str) -> str | float:
    percent = re.fullmatch(r"(\d+(?:[.,]\d+)?)\s*%", cell := fold(cell))
    return round(float(percent[1].replace(",", ".")) / 100, 6) if percent else cell
