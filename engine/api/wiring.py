"""The parts that every operation of the API shares."""

from collections.abc import Callable
from dataclasses import dataclass

from untold.engine.api.services import Services
from untold.engine.files.writing import Files
from untold.engine.store.catalogue import Catalogue
from untold.schema.progress import Listener
from untold.schema.settings import Settings


@dataclass(frozen=True)
class Wiring:
    settings: Settings
    services: Services
    catalogue: Catalogue
    files: Files
    listen: Listener
    choose: Callable[[str], None]  # Makes a world the current one.
