"""The graph as other clients see it, and what `query` may do to it."""

import re
from uuid import uuid4

import py2neo
import pytest
from conftest import EXAMPLES
from test_story import write

from scripted import served
from untold.schema.changes import FORMAT
from untold.schema.errors import InputError


@pytest.fixture(scope="module")
def graph(engine):
    login = engine.services.login("")
    password = login.password or engine.settings.neo4j_password.get_secret_value()
    return py2neo.Graph(engine.services.status().uri, auth=(login.username, password))


def test_py2neo_reads_the_graph_as_documented(engine, lighthouse, graph):
    write(engine, lighthouse, scenes=1, leave_open=True)
    label = lighthouse.name

    def one(cypher):
        return graph.run(re.sub(r":W\b", f":{label}", cypher)).evaluate()

    assert one("MATCH (w:World:W) RETURN [w.format, w.tick]") == [FORMAT, 8]
    assert one("MATCH (n:W) WHERE n.world IS NULL OR n.name IS NULL RETURN count(n)") == 0
    assert (
        one(
            "MATCH (:Character:W {name: 'Pell Harker'})-[s:SUSPECTS]->(:Situation {id: 'going-blind'}) RETURN s.confidence"
        )
        == 0.4
    )
    assert one("MATCH (:Situation:W {truth: 'false'})-[:CONTRADICTS]-(s) RETURN s.id") == "light-out"
    assert one("MATCH (:Slot:W)<-[:FILLS]-(s {truth: 'past'}) RETURN s.id") == "log-on-desk"
    assert one("MATCH (:Group:W)<-[:MEMBER_OF]-(c) RETURN count(c)") == 3
    assert one("MATCH (:Character:W)-[t:TRUSTS]->() RETURN t.trust") == 0.6
    assert one(
        "MATCH (:Character:W {name: 'Corwin Dace'})-[:HELD]->(c:ClosedStance)-[:ABOUT]->({id: 'log-on-desk'}) "
        "RETURN [c.stance, c.since, c.until]"
    ) == ["knows", 2, 5]
    assert one("MATCH (:Character:W {name: 'Corwin Dace'})-[s]->({id: 'log-on-desk'}) RETURN collect(type(s))") == [
        "BELIEVES"
    ]
    assert (
        one("MATCH (:Story:W)<-[:IN_STORY]-(:Scene)<-[:IN_SCENE]-(:Disclosure)-[:SPOKEN_BY]->(c) RETURN c.name")
        == "Corwin Dace"
    )
    assert one("MATCH (:Reader:W)-[:KNOWS]->(s) RETURN s.id") == "light-out"
    assert one("MATCH (c:Change:W {tick: 4}) RETURN c.label") == "Before the inspector"


def test_other_peoples_nodes_are_never_touched(engine, graph):
    name = f"w{uuid4().hex}"
    theirs = f"(:Character:{name} {{world: $name, name: 'Maren Ostby', key: 'entity:maren ostby', subject: 'x', status: 'alive'}})"
    graph.run(f"CREATE {theirs}, (:World {{name: $name, world: $name}})", name=name)
    engine.import_files([EXAMPLES / "lighthouse.yaml"], name)
    assert next(each.label for each in engine._wiring.catalogue.worlds() if each.name == name) == f"{name}_2"
    assert engine.world(name).gaps()[0].weight == pytest.approx(1.07)
    engine.delete(name)
    assert graph.run("MATCH (n {world: $name}) RETURN collect(n:Untold)", name=name).evaluate() == [False, False]


def test_worlds_whose_names_look_alike_get_labels_of_their_own(engine):
    names = ["Character", "My World", "my-world", "1984", "世界"]
    for name in names:
        engine.import_files([EXAMPLES / "lighthouse.yaml"], name)
    labels = {each.label for each in engine._wiring.catalogue.worlds() if each.name in names}
    assert labels == {"character", "my_world", "my_world_2", "world_1984", "shi_jie"}


@pytest.mark.parametrize(
    "cypher",
    [
        "CREATE (:X)",
        "MATCH (n) DETACH DELETE n",
        "MATCH (n) CALL (n) { SET n.x = 1 } IN TRANSACTIONS",
        "CALL db.createLabel('X')",
        "CALL dbms.listConfig()",
        "CREATE INDEX FOR (n:X) ON n.x",
        "SHOW SETTINGS",
        "TERMINATE TRANSACTIONS 'neo4j-transaction-1'",
        "SHOW USERS",
        "RETURN 1; CREATE (:X)",
        "PROFILE CREATE (:X)",
        "MATCH (",
    ],
)
def test_a_query_can_only_read(lighthouse, cypher):
    with pytest.raises(InputError):
        lighthouse.query(cypher)
    assert lighthouse.query("MATCH (n:X) RETURN n").rows == ()


@pytest.mark.parametrize("load", ["LOAD CSV", "L\\u004fAD CSV", "load /* */ csv"])
def test_a_query_cannot_read_files_or_fetch_addresses(lighthouse, tmp_path, load):
    (tmp_path / "own.csv").write_text("x")
    with served() as (url, _):
        for source in ((tmp_path / "own.csv").as_uri(), url):
            with pytest.raises(InputError, match="can't read files or fetch"):
                lighthouse.query(f"RETURN COLLECT {{ {load} FROM '{source}' AS row RETURN row }}")


def test_a_query_has_a_row_limit_and_a_time_limit(lighthouse):
    found = lighthouse.query("UNWIND range(1, 2000000000) AS n RETURN n, date('2020-01-02') AS day", limit=2)
    assert (found.rows, found.truncated) == (({"n": 1, "day": "2020-01-02"}, {"n": 2, "day": "2020-01-02"}), True)
    with pytest.raises(InputError, match="ran past"):
        lighthouse.query("UNWIND range(1, 2000000000) AS a UNWIND range(1, 1000) AS b RETURN sum(a % b)", seconds=0.2)
    assert lighthouse.query("CALL db.labels() YIELD label WHERE label = $world RETURN label").rows == (
        {"label": lighthouse.name},
    )
