"""Keeps the details of an unexpected error in a file."""

import traceback

from untold.engine.api import load_settings
from untold.schema.settings import without_secret


def report_bug(error: Exception) -> str:
    settings = load_settings()
    details = "".join(traceback.format_exception(error))
    for secret in (settings.openai_api_key, settings.neo4j_password):
        details = without_secret(details, secret.get_secret_value())
    path = settings.untold_home / "last-error.txt"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(mode=0o600)
    path.write_text(details, encoding="utf-8", errors="replace")
    return f"Untold hit a bug ({type(error).__name__}). No change is ever left half made. The details are in {path}."
