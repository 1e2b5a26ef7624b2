"""The servers that Untold runs for itself, each test in a home of its own."""

import hashlib
import json
import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from conftest import EXAMPLES
from crashes import PROGRAM, kill_repeatedly
from test_story import write

from untold.engine.api import Untold, load_settings
from untold.engine.hosting import jars, model, repairs
from untold.engine.hosting.daemon import Daemon, free_ports
from untold.engine.store.builders import new_builder
from untold.engine.store.connection import Connection
from untold.schema.errors import DatabaseError, HostingError, InputError


def command(env, *arguments):
    return subprocess.run([*PROGRAM, *map(str, arguments)], env=env, capture_output=True, encoding="utf-8", check=False)


@pytest.fixture
def home(tmp_path):
    env = {key: value for key, value in os.environ.items() if not key.startswith("NEO4J_")}
    env["UNTOLD_HOME"] = str(tmp_path / "a home é")
    yield env
    Untold(load_settings(env)).services.stop()


def test_two_first_starts_a_crash_a_stale_pid_file_and_someone_elses_database(home):
    settings = load_settings(home)
    folder = settings.untold_home / "neo4j"
    folder.mkdir(parents=True)
    (folder / "running.json").write_text(json.dumps({"pid": os.getpid(), "age": -5, "ports": [1, 2]}))
    with ThreadPoolExecutor() as pool:
        starts = list(pool.map(lambda _: command(home, "db", "start", "--json"), range(2)))
    assert starts[0].stdout == starts[1].stdout, starts
    service, password = json.loads(starts[0].stdout), (folder / "password").read_text()
    listening = [each.laddr.ip for each in psutil.Process(service["pid"]).net_connections() if each.status == "LISTEN"]
    assert {ip.removeprefix("::ffff:") for ip in listening} == {"127.0.0.1"}

    # The same server, as if it were a user's own cluster that holds other data.
    connection = Connection(service["uri"], "neo4j", password)
    with connection.session() as session:
        session.run("DROP INDEX untold_situations").consume()
        session.run("CREATE (:Invoice)").consume()
    connection.close()
    own = home | {"NEO4J_URI": service["uri"].replace("bolt", "neo4j"), "NEO4J_PASSWORD": password}
    assert "untold db adopt" in command(own, "import", EXAMPLES / "lighthouse.yaml").stderr
    assert "refused the login" in command(own | {"NEO4J_PASSWORD": "wrong"}, "worlds").stderr
    assert command(own, "db", "adopt").returncode == 0
    assert command(own, "import", EXAMPLES / "lighthouse.yaml").stderr == ""

    with Untold(settings) as untold:
        write(untold, untold.world(), scenes=500, max_tokens=1)
    kill_repeatedly(home, "lighthouse", ["server"], seed=1)
    gaps = command(home, "gaps", "--json")
    assert json.loads(gaps.stdout)[0]["id"] == "light-out", gaps.stderr
    restarted = Untold(settings).services.status()
    assert (restarted.pid != service["pid"], restarted.browser) == (True, service["browser"])

    # A write that was cut off leaves the end of the log unreadable.
    log = command(home, "log", "--json").stdout
    psutil.Process(Untold(settings).services.status().pid).kill()
    with max((folder / "data" / "transactions" / "neo4j").glob("neostore.*")).open("ab") as torn:
        torn.write(bytes(range(126, 250)) * 20)
    with socket.create_server(("127.0.0.1", 0)) as other:  # Something else has taken a port of its last start.
        (folder / "ports").write_text(f"{other.getsockname()[1]} 1")
        healed = command(home, "log", "--json")
    (copy,) = folder.glob("before-repair-*")
    assert (healed.stdout, copy.name in healed.stderr) == (log, True), healed.stderr
    assert max((copy / "transactions" / "neo4j").glob("neostore.*")).read_bytes().endswith(bytes(range(126, 250)))

    (folder / "running.json").write_text("{torn")
    assert command(home, "db", "stop").stdout == "Stopped.\n"
    assert "is stopped" in command(home, "db", "status").stdout


def test_a_full_disk_is_named_before_neo4j_is_started(home, monkeypatch):
    monkeypatch.setattr(repairs, "LEAST_FREE", 2**60)
    with pytest.raises(HostingError, match="is full"):
        Untold(load_settings(home)).worlds()


def test_a_hidden_world_is_swept_once_its_maker_is_dead(engine, make):
    def hide(world, builder):
        engine._wiring.catalogue.connection.run("worlds/publish", world=world.name, ready=False, write=builder)

    def nodes(world):
        with engine._wiring.catalogue.connection.session() as session:
            return session.run("MATCH (n:Untold {world: $world}) RETURN count(n)", world=world.name).value()[0]

    code = "from untold.engine.store.builders import new_builder; print(new_builder())"
    abandoned, building = make({"characters": ["Ada"]}), make({"characters": ["Ada"]})
    hide(abandoned, subprocess.check_output([sys.executable, "-c", code], text=True).strip())
    hide(building, new_builder())
    with Untold() as next_command:
        next_command.worlds()
    assert (nodes(abandoned), nodes(building) > 1) == (0, True)


def test_no_query_kills_the_server_or_floods_its_caller(engine, lighthouse):
    def doubled(times):
        return f"reduce(s = 'aaaaaaaa', i IN range(1, {times}) | s + s)"

    before = engine.services.status()
    with pytest.raises(InputError, match="more memory"):
        lighthouse.query(f"RETURN size({doubled(28)})", seconds=120)
    with pytest.raises(InputError, match="limit of 8 MB"):
        lighthouse.query(f"RETURN {doubled(20)} AS text")
    many = lighthouse.query(f"UNWIND range(1, 30) AS n RETURN {doubled(17)} AS text")
    assert (len(many.rows), many.truncated, engine.services.status()) == (7, True, before)


def test_a_server_stops_when_idle_and_one_that_fails_says_why(tmp_path):
    daemon, (port,) = Daemon("It", tmp_path), free_ports(1)
    daemon.start([sys.executable, "-m", "http.server", "-b", "127.0.0.1", str(port)], os.environ, [port], 0.01)
    deadline = time.monotonic() + 60
    while daemon.running() and time.monotonic() < deadline:
        time.sleep(0.1)
    with daemon.lock():
        assert not daemon.stop()
    with pytest.raises(HostingError, match=r"(?s)stopped while starting.*no room"):
        daemon.start([sys.executable, "-c", "raise SystemExit('no room')"], os.environ, [port], 1)


def test_an_interrupted_or_corrupt_download_is_fetched_again(tmp_path, monkeypatch):
    wanted = [jars.Jar(f"g:{name}:1:", 4, hashlib.sha256(b"good").hexdigest()) for name in "abc"]
    (tmp_path / "partial" / "0").mkdir(parents=True)
    (tmp_path / wanted[0].filename).write_bytes(b"good")
    (tmp_path / wanted[1].filename).write_bytes(b"go")
    served = {"g:b:1:": [b"good"], "g:c:1:": [b"evil", b"good"]}

    def fetch(jar, scratch):
        scratch.mkdir(parents=True, exist_ok=True)
        (scratch / jar.filename).write_bytes(served[jar.coordinates].pop(0))
        return scratch / jar.filename

    monkeypatch.setattr(jars, "fetch", fetch)
    jars.install(tmp_path, wanted, print)
    assert [(tmp_path / jar.filename).read_bytes() for jar in wanted] == [b"good"] * 3
    (tmp_path / wanted[2].filename).unlink()
    served["g:c:1:"] = [b"evil"] * 3
    with pytest.raises(HostingError, match="checksum"):
        jars.install(tmp_path, wanted, print)
    assert not (tmp_path / wanted[2].filename).exists()


def test_the_fallback_model_is_announced_when_the_hub_refuses_the_default(home, tmp_path, monkeypatch):
    def refuse(self, repository, **_):
        raise OSError("403 Forbidden")

    monkeypatch.setattr("huggingface_hub.HfApi.model_info", refuse)
    monkeypatch.setattr(model.ManagedModel, "_serve", lambda self: model.Running(0, 0, [1]))
    heard = []
    local = model.ManagedModel(load_settings(home | {"UNTOLD_CACHE": str(tmp_path)}), heard.append)
    with pytest.raises(HostingError, match="won't serve HuggingFaceTB"):
        local.start()
    (tmp_path / "ollama" / "smollm2-1.7b.installed").touch()
    assert local.start()[0] == "smollm2-1.7b"
    assert "won't serve unsloth" in heard[-1].text


@pytest.mark.parametrize(
    ("uri", "message"), [("localhost:7687", "isn't a Neo4j address"), ("bolt://127.0.0.1:{}", "Can't reach")]
)
def test_a_wrong_address_is_named(home, uri, message):
    with pytest.raises(DatabaseError, match=message):
        Untold(load_settings(home | {"NEO4J_URI": uri.format(*free_ports(1))})).worlds()


def test_settings_come_from_the_environment_then_the_file(tmp_path):
    (tmp_path / "untold.toml").write_text(
        'UNTOLD_MODEL = "a"\nuntold_reader_model = "b"\n[rules]\ntau = 0.4', encoding="utf-8-sig"
    )
    settings = load_settings({"UNTOLD_HOME": str(tmp_path), "UNTOLD_MODEL": "c"})
    assert (settings.untold_model, settings.untold_reader_model, settings.rules.tau) == ("c", "b", 0.4)
    (tmp_path / "untold.toml").write_text("[rules]\ntaw = 0.4")
    with pytest.raises(InputError, match=r'untold\.toml.*Unknown key "taw"'):
        load_settings({"UNTOLD_HOME": str(tmp_path)})


def test_docker_compose_runs_the_same_version():
    assert f"neo4j:{jars.VERSION}" in (EXAMPLES.parent / "docker-compose.yml").read_text()
