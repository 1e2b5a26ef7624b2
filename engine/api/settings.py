"""Settings come from arguments, the environment, then untold.toml in UNTOLD_HOME, and nowhere else."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path

import platformdirs

from untold.engine.files.worldfiles import checked
from untold.schema.errors import InputError
from untold.schema.settings import Settings


def load_settings(environment: Mapping[str, str] = os.environ) -> Settings:
    given = {name: value for name in Settings.model_fields if (value := environment.get(name.upper(), "").strip())}
    given.pop("rules", None)
    home = Path(given.get("untold_home") or platformdirs.user_data_dir("untold", appauthor=False))
    home = home.expanduser().resolve()
    path = home / "untold.toml"
    try:
        stored = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
    except (OSError, ValueError) as error:
        raise InputError(f"Can't read {path}: {error}") from error
    fields = {key.lower(): value for key, value in stored.items()} | given
    cache = Path(str(fields.get("untold_cache") or platformdirs.user_cache_dir("untold", appauthor=False)))
    fields |= {"untold_home": home, "untold_cache": cache.expanduser().resolve()}
    return checked(Settings, fields, f"A setting in the environment or {path} is wrong")
