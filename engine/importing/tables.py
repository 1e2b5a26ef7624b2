"""Reads CSV and XLSX tables of characters, situations or relations, as spreadsheets really save them."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from itertools import filterfalse, islice
from pathlib import Path
from typing import Any, NamedTuple

from untold.engine.files.worldfiles import Loaded
from untold.engine.files.zips import opened_zip
from untold.engine.importing.bible import Bible, kind_of
from untold.engine.importing.states import is_nothing, is_played, status_of, yes_or_no
from untold.engine.world.text.words import words
from untold.schema.errors import InputError
from untold.schema.names import fold
from untold.schema.records import EntityKind

MOST_ROWS, MOST_COLUMNS = 200_000, 200
HEADER_WITHIN = 50
_LAST_ROW = 2**20  # Of any sheet. The size that a sheet states is often wrong.

Table = list[list[str]]


class _Header(NamedTuple):
    known: int  # How many of its headings are known.
    row: int
    subject: str  # What the table is of.


class _Cell(NamedTuple):
    key: str | None  # None in a column that Untold doesn't know.
    heading: str
    text: str


# Each key of the world file, with the other headings that people give its column.
_HELD = "knows,known by,known to,who knows;believes,believed by;suspects,suspected by;disbelieves;unaware"
_FACT = (
    "id;kind,type;importance,weight;truth,true;public;involves,about;concerns;by,done by;kept_by,kept by;"
    f"contradicts;slot;{_HELD}"
)
_COLUMNS = {
    "relations": f"who;is,relation;of;secret;{_FACT}",
    "situations": f"statement,situation,fact,secret,event;{_FACT}",
    "entities": "name,character,full name,character name;aliases,alias,aka,also known as,nickname,nicknames;"
    "description;traits,personality;goal,goals;mood;at,location,place;status,condition;"
    "player,played by,pc;groups,group,faction,factions,organization,organisation,affiliation,member of;"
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
_NAMED |= dict.fromkeys(("who", "of", "by", "kept_by", "concerns", "knows", "unaware"), "character")
_WEIGHED = ("believes", "suspects", "disbelieves", "trusts")
_LISTS = ("aliases", "traits", "groups", "involves", "concerns", "by", "kept_by", "contradicts", "knows", "unaware")
_SHARE = re.compile(r"(.+?)(?:\s*[:=(]\s*([\d.,]+ ?%?)\)?| (\d*[.,]\d+|\d+ ?%))")


def read_delimited(text: str, path: Path) -> Loaded:
    table = _rows(text, _separator(text, path), MOST_ROWS + 1, path, strict=True)
    _within_limit(len(table), path)
    return _read_all(Bible(path, lenient=False), {None: table})


def read_workbook(path: Path) -> Loaded:
    bible = Bible(path, lenient=False)
    return _read_all(bible, dict(_sheets(bible)))


def is_table(text: str, path: Path) -> bool:
    """Such as the "Unicode Text" that Excel saves."""
    header = _header(_rows(text, _separator(text, path), HEADER_WITHIN, path, strict=False))
    return bool(header and (header.known > 1 or header.row == 0))


def _read_all(bible: Bible, sheets: dict[str | None, Table]) -> Loaded:
    headers = {name: _header(table) for name, table in sheets.items()}
    if not any(headers.values()):
        raise InputError(f'{bible.path} has no header row. It needs a column headed "name" or "statement".')
    for name, table in sheets.items():
        if header := headers[name]:
            _read(bible, name, table, header.row, header.subject)
        elif any(map(any, table)):
            bible.skip(f'the sheet "{name}"', 'it has no column headed "name" or "statement"')
    return bible.loaded()


def _within_limit(rows: int, path: Path) -> None:
    if rows > MOST_ROWS:
        raise InputError(f"{path} has more than the limit of {MOST_ROWS:,} rows. Split it into several files.")


def _rows(text: str, separator: str, most: int, path: Path, strict: bool) -> Table:
    lines = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        return [[cell.strip() for cell in row] for row in islice(lines, most)]
    except csv.Error as error:
        raise InputError(f"{path}, line {lines.line_num}: {error}. Is a quotation mark unpaired?") from error


def _separator(text: str, path: Path) -> str:
    """The one that gives the best header."""

    def known_headings(separator: str) -> int:
        header = _header(_rows(text, separator, HEADER_WITHIN, path, strict=False))
        return header.known if header else 0

    return max(",;\t|", key=known_headings)


def _sheets(bible: Bible) -> Iterator[tuple[str | None, Table]]:
    """The limit is on all of them together, and counts the empty rows above a cell."""
    import openpyxl

    earlier = 0
    with (
        opened_zip(bible.path, "an Excel workbook"),
        bible.path.open("rb") as file,
        warnings.catch_warnings(action="ignore"),
    ):
        for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
            if (sheet.max_column or 0) > MOST_COLUMNS:
                bible.remark(f'Only the first {MOST_COLUMNS} columns of the sheet "{sheet.title}" were read.')
            table: Table = []
            for number, row in enumerate(sheet.iter_rows(max_row=_LAST_ROW, max_col=MOST_COLUMNS, values_only=True), 1):
                if row.count(None) < len(row):
                    _within_limit(earlier + number, bible.path)
                    table += [[]] * (number - 1 - len(table))
                    width = max(place for place, cell in enumerate(row, 1) if cell is not None)
                    table.append(
                        ["" if cell is None else str(cell).strip().removesuffix(" 00:00:00") for cell in row[:width]]
                    )
            earlier += len(table)
            yield sheet.title, table


def _heading(cell: str) -> str:
    return fold(re.sub(r"\(.*\)|[_:?*-]", " ", cell))


def _header(table: Table) -> _Header | None:
    """The row with the most known headings, and then the most cells. A title above it has fewer."""
    found = []
    for index, row in enumerate(table[:HEADER_WITHIN]):
        for subject, needed in _NEEDED.items():
            keys = {_KEYS[subject].get(_heading(cell)) for cell in row} - {None}
            if needed <= keys:
                found.append(_Header(len(keys), index, subject))
    return max(found, key=lambda header: (header.known, len(list(filter(None, table[header.row])))), default=None)


def _keys(bible: Bible, header: list[str], subject: str) -> list[str | None]:
    """Of two columns such as "Status" and "Condition", the one with the plainer heading counts."""
    known = _KEYS[subject]
    keys: list[str | None] = []
    for heading in header:
        key = known.get(_heading(heading))
        alike = [other for other in header if key and known.get(_heading(other)) == key]
        alike.sort(key=lambda other: list(known).index(_heading(other)))
        if len(alike) > 1 and (subject != "entities" or key == "name" or len(set(map(_heading, alike))) < len(alike)):
            raise InputError(f'{bible.path}: the columns "{alike[0]}" and "{alike[1]}" say the same thing. Rename one.')
        if heading in alike[1:]:
            bible.remark(f'The column "{heading}" stands for the same as "{alike[0]}", so it was kept as notes.')
            key = None
        elif heading and not key:
            fate = "kept as notes" if subject == "entities" else "skipped"
            bible.remark(f'The column "{heading}" is not one that Untold knows, so it was {fate}.')
        keys.append(key)
    return keys


def _read(bible: Bible, sheet: str | None, table: Table, start: int, subject: str) -> None:
    header = table[start]
    if sheet:  # A sheet's rows end at their last cell.
        header = [*header, *[""] * (max(map(len, table)) - len(header))]
    keys = _keys(bible, header, subject)
    for number, row in enumerate(table[start + 1 :], start + 2):
        where = f"{sheet}, row {number}" if sheet else f"row {number}"
        if any(row[len(header) :]):
            raise InputError(
                f"{bible.path}, {where}: there are more cells than headings. Quote text with a separator in it."
            )
        cells = [cell for cell in map(_Cell, keys, header, row) if words(cell.text) and fold(cell.text) != "n/a"]
        if not cells or row == header:
            continue
        if missing := _NEEDED[subject] - {cell.key for cell in cells}:
            bible.skip(where, f'its "{header[keys.index(min(missing))]}" is empty')
        elif subject == "entities":
            _entity(bible, where, sheet, cells)
        else:
            bible.add(where, subject, {cell.key: _value(bible, cell.key, cell.text) for cell in cells if cell.key})


def _entity(bible: Bible, where: str, sheet: str | None, cells: list[_Cell]) -> None:
    given = {cell.key: cell.text for cell in cells if cell.key}
    labels = [given.get("kind"), sheet, *re.split(r"[\W_]+", bible.path.stem), "character"]
    kind, name = kind_of(label for label in labels if label), given["name"]
    own = {"aliases", "description", *_OWN.get(kind, ())}
    if "status" in own & given.keys() and not status_of(given["status"]):
        bible.remark(f'The status "{given["status"]}" ({where}) is neither alive nor dead, so it is a note.')
        own.discard("status")
    used = {*own, "name", "kind"}
    if kind == "character":
        used |= {"groups", "secret"}
    notes = [
        text if key == "notes" or not heading else f"{heading}: {text}"
        for key, heading, text in cells
        if key not in used
    ]
    fields = {key: _value(bible, key, text) for key, text in given.items() if key in own}
    if bible.entity(where, kind, name, notes="\n".join(notes), **fields) and kind == "character":
        for group in filterfalse(is_nothing, _parts(given.get("groups", ""))):
            bible.join(where, name, group)
        if not is_nothing(secret := given.get("secret", "")):
            statement = secret if fold(name.split()[0]) in fold(secret) else f"{name}: {secret}"
            bible.add(where, "situations", {"statement": statement, "kind": "secret", "by": [name]})


def _value(bible: Bible, key: str, cell: str) -> Any:
    if key in _WEIGHED:
        return {bible.mention(name, "character"): share for name, share in map(_weighed, _parts(cell))}
    if key in _NAMED:
        for name in _parts(cell) if key in _LISTS else [cell]:
            bible.mention(name, _NAMED[key])
    if key == "status":
        return status_of(cell)
    if key == "player":
        return is_played(cell)
    if key in ("truth", "public", "secret"):
        answer = yes_or_no(cell)
        return cell.rstrip(".") if answer is None else str(answer).lower()
    if key in _LISTS:
        return _parts(cell)
    return _share(cell) if key in ("importance", "access") else cell


def _weighed(part: str) -> tuple[str, str | float | None]:
    """A name with its share, if it has one, as in "Emma: 0.8"."""
    match = _SHARE.fullmatch(part)
    return (match[1], _share(match[2] or match[3])) if match else (part, None)


def _parts(cell: str) -> list[str]:
    """A comma between digits is a decimal one."""
    return [part.strip() for part in re.split(r"[;|\n]|(?<!\d),|,(?!\d)", cell) if part.strip()]


def _share(cell: str) -> str | float:
    cell = fold(cell)
    percent = re.fullmatch(r"(\d+(?:[.,]\d+)?)\s*%", cell)
    return round(float(percent[1].replace(",", ".")) / 100, 6) if percent else cell
