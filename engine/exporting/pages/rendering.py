"""Fills in a page's template. Whatever it is given stays text."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from itertools import groupby
from string import capwords
from typing import Any

import jinja2
from markupsafe import Markup

from untold.engine.exporting.typesetting import emphasised
from untold.engine.world.text.safety import plain
from untold.schema.records import Form

Json = dict[str, Any]


def asset(path: str) -> str:
    return files(__package__).joinpath(path).read_text(encoding="utf-8")


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda name: asset(f"templates/{name}")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals["inline"] = lambda path: Markup(asset(path))
    templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return templates


def render(template: str, **inputs: object) -> str:
    return _templates().get_template(template).render(inputs)


def atlas_page(data: Json) -> bytes:
    return render("atlas.html", atlas=_plain(data)).encode()


def runs(samples: Iterable[tuple[int, Any]]) -> list[tuple[int, Any]]:
    """Of an atlas's frames, each with a value, those at which it changes. Before the first, there is no value."""
    changed = [next(run) for _, run in groupby(samples, key=lambda sample: sample[1])]
    return changed[1:] if changed and changed[0][1] is None else changed


def paragraphs(text: str, form: Form = "prose") -> list[Any]:
    """Each as plain words, or as its runs with their emphasis."""
    if form == "screenplay":
        return text.split("\n\n")
    lines = (line.strip() for line in text.splitlines() if line.strip())
    return [list(emphasised(line)) if "*" in line or "_" in line else line for line in lines]


def title_of(world_name: str) -> str:
    """'much-ado' as 'Much Ado'. A name that its author has given capitals stays as it is."""
    return capwords(re.sub("[-_]", " ", world_name)) if world_name.islower() else world_name


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return plain(value) if isinstance(value, str) else value
