"""Finds, starts and checks the database and the model that the settings call for."""

import platform
import shutil
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import quote, urlsplit

from untold.engine.api.stopping import failure_of
from untold.engine.exporting.pages.kit import Kit
from untold.engine.hosting import jars
from untold.engine.hosting.database import USERNAME, ManagedNeo4j
from untold.engine.hosting.entailment import ManagedEntailment
from untold.engine.hosting.model import CONTEXT_TOKENS, ManagedModel
from untold.engine.store.connection import Connection
from untold.schema.errors import DatabaseError, InputError, UntoldError
from untold.schema.progress import Listener
from untold.schema.results import Checkup, Login, Service
from untold.schema.settings import Settings

if TYPE_CHECKING:
    from untold.engine.llm.servers.client import ServerModel

LOW_DISK = 2 * 2**30


class Services:
    def __init__(self, settings: Settings, listen: Listener) -> None:
        self.settings = settings
        self.listen = listen
        self._neo4j = ManagedNeo4j(settings, listen)
        self._local = ManagedModel(settings, listen)
        self.entailment = ManagedEntailment(settings, listen)

    def connect(self, adopt: bool = False) -> Connection:
        """After a full disk, Untold's own Neo4j may be up and yet refuse everything. A fresh start mends that."""
        if self.settings.neo4j_uri:
            return self._prepared(adopt)
        for _ in range(2):  # The first fresh start may only find that the log is torn.
            service = self._neo4j.start()
            try:
                return self._prepared(adopt)
            except DatabaseError as error:
                self._neo4j.restart(service, error.message)
        return self._prepared(adopt)

    def _prepared(self, adopt: bool) -> Connection:
        connection = self._connection()
        try:
            connection.prepare(adopt)
        except BaseException:
            connection.close()
            raise
        return connection

    def model(self, name: str | None = None) -> "ServerModel":
        """Only a named model sends text anywhere. A key or an address in the environment is not consent."""
        from untold.engine.llm.servers.client import ServerModel  # Most commands need no HTTP client.

        settings = self.settings
        if not name:
            return ServerModel(*self._local.start(), "", settings.untold_timeout, CONTEXT_TOKENS, self.listen)
        key, window = settings.openai_api_key.get_secret_value(), settings.untold_context_tokens
        return ServerModel(name, settings.openai_base_url, key, settings.untold_timeout, window, self.listen)

    def start(self) -> Service:
        self.connect().close()
        return self.status()

    def stop(self) -> bool:
        """Stop the servers that Untold runs for itself. False if none was running."""
        model_was_running = self._local.stop()
        neo4j_was_running = self._neo4j.stop()
        return model_was_running or neo4j_was_running

    def adopt(self) -> None:
        """Let Untold keep worlds in a database that holds other data."""
        if not self.settings.neo4j_uri:
            raise InputError("There is nothing to adopt: NEO4J_URI isn't set, so Untold uses its own Neo4j.")
        self.connect(adopt=True).close()

    def status(self) -> Service:
        if not self.settings.neo4j_uri:
            return self._neo4j.status()
        connection = self._connection()
        try:
            return Service(running=connection.answers(), managed=False, uri=connection.address)
        finally:
            connection.close()

    def login(self, cypher: str, kit: Kit | None = None) -> Login:
        """Where to open Browser: on the kit's first page if the server can serve it, or else with a query filled in."""
        service = self.start()
        if service.managed:
            address, page = service.uri.replace("127.0.0.1", "localhost"), service.browser
            username, password = USERNAME, self._neo4j.password
        else:
            address, host = service.uri, urlsplit(service.uri).hostname or ""
            page = "https://browser.neo4j.io/" if host.endswith(".neo4j.io") else f"http://{host}:7474/browser/"
            username, password = self.settings.neo4j_username, ""
        start = None
        if service.managed and kit:
            start = self._neo4j.serve(kit.world_name, partial(kit.start, address, username), kit.guide())
        if start:
            return Login(url=page + start, username=username, password=password, link=f"{page}{start}#{password}")
        url = f"{page}?dbms={quote(address, safe='')}&cmd=edit&arg={quote(cypher, safe='')}"
        return Login(url=url, username=username, password=password, link=url)

    def stop_serving(self, world_name: str) -> None:
        """Its guide has its people's names and secrets."""
        if not self.settings.neo4j_uri:
            self._neo4j.stop_serving(world_name)

    def doctor(self) -> list[Checkup]:
        """Look at everything that a story needs. This downloads and starts nothing, and asks a named model a word."""
        checks: dict[str, Callable[[], str]] = {
            "Python": lambda: f"{platform.python_version()} on {platform.system()}",
            "Worlds": lambda: self._folder("untold_home"),
            "Downloads": lambda: self._folder("untold_cache"),
            "Neo4j": self._database,
            "Model": self._model,
        }
        if reader := self.settings.untold_reader_model:
            checks["Reader"] = lambda: self.model(reader).check()
        found = []
        for name, check in checks.items():
            try:
                found.append(Checkup(name=name, ok=True, detail=check()))
            except UntoldError as error:
                found.append(Checkup(name=name, ok=False, detail=error.message, error=failure_of(error)))
            except OSError as error:
                found.append(Checkup(name=name, ok=False, detail=str(error), error=failure_of(UntoldError(str(error)))))
        return found

    def _connection(self) -> Connection:
        settings = self.settings
        if not settings.neo4j_uri:
            return Connection(self._neo4j.start().uri, USERNAME, self._neo4j.password, revive=lambda: self.start().uri)
        password = settings.neo4j_password.get_secret_value()
        return Connection(settings.neo4j_uri, settings.neo4j_username, password, settings.neo4j_database)

    def _folder(self, setting: str) -> str:
        folder = getattr(self.settings, setting)
        folder.mkdir(parents=True, exist_ok=True)
        free = shutil.disk_usage(folder).free
        if free < LOW_DISK:
            raise InputError(f"{folder} has only {free / 2**30:.1f} GB free. Make room, or set {setting.upper()}.")
        return f"{folder}, {free / 2**30:.0f} GB free"

    def _database(self) -> str:
        if self.settings.neo4j_uri or self._neo4j.status().running:
            return f"answers at {self.start().uri}"
        absent = jars.missing(jars.library(self.settings.untold_cache), jars.pinned())
        download = f", after downloading {sum(jar.size for jar in absent) / 1e6:.0f} MB" if absent else ""
        return f"{jars.VERSION} is stopped, and starts when it is needed{download}"

    def _model(self) -> str:
        if self.settings.untold_model:
            return self.model(self.settings.untold_model).check()
        installed = self._local.installed()
        state = f"{', '.join(installed)} installed" if installed else "downloaded when it is first needed"
        return f"local; {state}. {self._local.hardware()}"
