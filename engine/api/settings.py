"""Settings come from arguments, the environment, then untold.toml in UNTOLD_HOME, and nowhere else."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import platformdirs
from pydantic import BaseModel, ValidationError

from untold.schema.errors import InputError
from untold.schema.fields import first_problem
from untold.schema.settings import Settings

M = TypeVar("M", bound=BaseModel)


def checked(model: type[M], fields: Mapping[str, Any], what: str) -> M:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        place, cause = first_problem(error)
        where = f" ({'.'.join(map(str, place))})" if place else ""
        raise InputError(f"{what}{where}: {cause}") from error


def load_settings(environment: Mapping[str, str] = os.environ) -> Settings:
    given = {name: value for name in Settings.model_fields if (value := environment.get(name.upper(), "").strip())}
    given.pop("rules", None)
    home = (
        Path(given.get("untold_home") or platformdirs.user_data_dir("untold", appauthor=False)).expanduser().resolve()
    )
    path = home / "untold.toml"
    try:
        stored = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
    except (OSError, ValueError) as error:
        raise InputError(f"Can't read {path}: {error}") from error
    fields = {key.lower(): value for key, value in stored.items()} | given
    cache = Path(str(fields.get("untold_cache") or platformdirs.user_cache_dir("untold", appauthor=False)))
    fields |= {"untold_home": home, "untold_cache": cache.expanduser().resolve()}
    return checked(Settings, fields, f"A setting in the environment or {path} is wrong")
