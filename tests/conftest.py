"""Every test runs on a real Neo4j of its own: in a container where Docker answers, and otherwise a managed one."""

import os
import shutil
from contextlib import ExitStack, suppress
from pathlib import Path
from uuid import uuid4

import pytest
import yaml
from click.testing import CliRunner
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis

from untold.cli.main import untold as command
from untold.engine.api import Untold, load_settings
from untold.engine.hosting.jars import VERSION

EXAMPLES = Path(__file__).parent.parent / "examples"

hypothesis.register_profile(
    "untold", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
hypothesis.load_profile("untold")


def container(stack):
    """The settings for a Neo4j in Docker, or none if there is no engine or no image."""
    with suppress(Exception):
        import docker
        from testcontainers.community.neo4j import Neo4jContainer

        docker.from_env(timeout=3).ping()
        password = uuid4().hex
        started = stack.enter_context(Neo4jContainer(f"neo4j:{VERSION}", password=password))
        return {"NEO4J_URI": started.get_connection_url(), "NEO4J_PASSWORD": password}
    return {}


@pytest.fixture(scope="session", autouse=True)
def environment(tmp_path_factory):
    """Nothing of the user's is reachable from a test, except the cache of downloads."""
    with pytest.MonkeyPatch.context() as patch, ExitStack() as stack:
        for name in list(os.environ):
            if name.startswith(("NEO4J_", "OPENAI_", "UNTOLD_")) and name != "UNTOLD_CACHE":
                patch.delenv(name)
        patch.setenv("UNTOLD_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("UNTOLD_IDLE_MINUTES", "30")
        for name, value in container(stack).items():
            patch.setenv(name, value)
        yield
        Untold().services.stop()


@pytest.fixture(scope="session")
def engine(environment):
    with Untold(load_settings()) as opened:
        yield opened


@pytest.fixture(scope="session")
def make(engine, tmp_path_factory):
    """Import a world file, given as a path, text or fields, under a new name."""
    folder = tmp_path_factory.mktemp("worlds")

    def imported(source):
        name = f"w{uuid4().hex[:10]}"
        if not isinstance(source, Path):
            text = source if isinstance(source, str) else yaml.safe_dump(source)
            (source := folder / f"{name}.yaml").write_text(text, encoding="utf-8")
        engine.import_files([source], name)
        return engine.world(name)

    return imported


@pytest.fixture(autouse=True)
def forgetful(engine):
    """No test is answered from another's readings."""
    (engine.settings.untold_home / "readings.sqlite").unlink(missing_ok=True)


@pytest.fixture
def lighthouse(make):
    return make(EXAMPLES / "lighthouse.yaml")


@pytest.fixture
def cli(engine):
    def run(*arguments, status=0, **options):
        result = CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False, **options)
        assert status in (None, result.exit_code), result.output
        assert "hit a bug" not in result.output, (engine.settings.untold_home / "last-error.txt").read_text()
        return result

    return run


BROWSERS = {"chromium": ("chromium", "chromium-browser", "google-chrome"), "firefox": ("firefox-esr", "firefox")}


@pytest.fixture(scope="module")
def browser(request):
    """Chromium, or for a test that is `in_each_browser`, each in turn."""
    from playwright.sync_api import sync_playwright

    name = getattr(request, "param", "chromium")
    if not (program := next(filter(None, map(shutil.which, BROWSERS[name])), None)):
        pytest.skip(f"{name} isn't on the PATH")
    with sync_playwright() as playwright:
        channel = "moz-firefox" if name == "firefox" else None
        yield getattr(playwright, name).launch(executable_path=program, channel=channel)


in_each_browser = pytest.mark.parametrize("browser", BROWSERS, indirect=True, scope="module")


@pytest.fixture
def page(browser):
    """A page that may neither fail nor reach beyond this machine."""
    opened, troubles = browser.new_page(viewport={"width": 1280, "height": 800}), []
    opened.set_default_timeout(60_000)
    opened.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
    opened.on("pageerror", lambda error: opened.url.startswith("file:") and troubles.append(error))
    opened.route(
        lambda url: not url.startswith(("http://localhost:", "file:")),
        lambda route: (troubles.append(route.request.url), route.abort()),
    )
    yield opened
    opened.close()
    assert troubles == []


def stances(world, character, **options):
    return {each.id: (each.stance, each.confidence) for each in world.knows(character, **options) if not each.public}


def state(world, at=None):
    """Every record of a world at one moment."""
    return world._stored.read(lambda view: view.whole(at)).records
