"""The premises of an evaluation."""

import json
import warnings
from importlib.resources import files
from pathlib import Path

from untold.engine.files.documents import Remark, read_text
from untold.schema.errors import InputError


def read_premises(path: Path | None, remark: Remark = warnings.warn) -> tuple[str, ...]:
    """One to a line, as text or as JSON with a "premise". With no file, Untold's own."""
    text = read_text(path, remark) if path else files(__package__).joinpath("premises.txt").read_text(encoding="utf-8")
    premises = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        try:
            premise = str(json.loads(line)["premise"]) if line.startswith("{") else line
        except (ValueError, KeyError, RecursionError) as error:
            raise InputError(f'{path}, line {number}: this is not a JSON object with a "premise".') from error
        if premise:
            premises.append(premise)
    if not premises:
        raise InputError(f"{path} has no premises. Put one on each line.")
    return tuple(premises)
