"""Fills in a page's template. Whatever it is given stays text."""

from functools import cache
from importlib.resources import files

import jinja2
from markupsafe import Markup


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
