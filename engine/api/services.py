"""Finds, starts and checks the database and the model that the settings call for."""

import platform
import shutil
from collections.abc import Callable
from urllib.parse import quote, urlsplit

from untold.engine.api.stopping import failure_of
from untold.engine.hosting import jars
from untold.engine.hosting.database import USERNAME, ManagedNeo4j
from untold.engine.hosting.entailment import ManagedEntailment
from untold.engine.hosting.model import ManagedModel
from untold.engine.llm.model import Model
from untold.engine.store.connection import Connection
from untold.schema.errors import InputError, UntoldError
from untold.schema.progress import Listener
from untold.schema.results import Checkup, Login, Service
from untold.schema.settings import Settings

LOW_DISK = 2 * 2**30


class Services:
    def __init__(self, settings: Settings, listen: Listener) -> None:
        self.settings = settings
        self.listen = listen
        self._neo4j = ManagedNeo4j(settings, listen)
        self._local = ManagedModel(settings, listen)
        self.entailment = ManagedEntailment(settings, listen)

    def connect(self, adopt: bool = False) -> Connection:
        connection = self._connection()
        try:
            connection.prepare(adopt)
        except BaseException:
            connection.close()
            raise
        return connection

    def model(self, name: str | None = None) -> Model:
        """Only a named model sends text anywhere. A key or an address in the environment is not consent."""
        from untold.engine.llm.server import ServerModel  # The client takes half a second to import.

        settings = self.settings
        if name:
            return ServerModel(
                name, settings.openai_base_url, settings.openai_api_key.get_secret_value(), settings.untold_timeout
            )
        return ServerModel(*self._local.start(), "", settings.untold_timeout)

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

    def login(self, cypher: str, kit: Callable[[str, str], dict[str, str]] | None = None) -> Login:
        """Where to open Browser: on the kit's first page if the server can serve it, or else with a query filled in."""
        service = self.start()
        if service.managed:
            address, page = service.uri.replace("127.0.0.1", "localhost"), service.browser
            username, password = USERNAME, self._neo4j.password
        else:
            address, host = service.uri, urlsplit(service.uri).hostname or ""
            page = "https://browser.neo4j.io/" if host.endswith(".neo4j.io") else f"http://{host}:7474/browser/"
            username, password = self.settings.neo4j_username, ""
        if service.managed and kit and (folder := self._neo4j.serve(kit(address, username))):
            url = f"{page}{folder}/start.html"
            return Login(url=url, username=username, password=password, link=f"{url}#{password}")
        url = f"{page}?dbms={quote(address, safe='')}&cmd=edit&arg={quote(cypher, safe='')}"
        return Login(url=url, username=username, password=password, link=url)

    def doctor(self) -> list[Checkup]:
        """Look at everything that a story needs. This downloads and starts nothing."""
        checks: dict[str, Callable[[], str]] = {
            "Python": lambda: f"{platform.python_version()} on {platform.system()}",
            "Worlds": lambda: self._folder("untold_home"),
            "Downloads": lambda: self._folder("untold_cache"),
            "Neo4j": self._database,
            "Model": self._model,
        }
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
            return Connection(self._neo4j.start().uri, USERNAME, self._neo4j.password)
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
        from untold.engine.llm.server import ServerModel

        model = self.model(self.settings.untold_model) if self.settings.untold_model else None
        if isinstance(model, ServerModel):
            model.ping()
            return f"{model.name} at {model.host}"
        installed = self._local.installed()
        return f"local; {', '.join(installed)} installed" if installed else "local; downloaded when it is first needed"
