"""Fills in a page's template. Whatever it is given stays text."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import groupby
from typing import Any

import jinja2
from markupsafe import Markup

from untold.engine.world.text.safety import plain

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


def changes(values: Sequence[str | None]) -> list[tuple[int, str]]:
    """Each of an atlas's frames at which a value changes, with the new value. The page reads "" as no value."""
    numbered = enumerate("" if value is None else value for value in values)
    return [next(run) for _, run in groupby(numbered, key=lambda pair: pair[1])]


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    return plain(value) if isinstance(value, str) else value
