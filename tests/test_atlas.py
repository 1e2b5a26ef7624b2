"""The atlas in real browsers: that it says what the API does, and that everything in it leads somewhere."""

import re
from urllib.parse import urlencode

import pytest
from conftest import EXAMPLES, in_each_browser
from playwright.sync_api import expect
from shown_worlds import WORLDS, lighthouse, much_ado, seventy
from test_screenplay import FOUNTAIN
from test_story import write
from test_time import TOWN, read

from scripted import Puppet
from untold.schema.steps import Discover, Forget, Tell, Witness

pytestmark = in_each_browser

HOSTILE = "</script><img src=x onerror=alert(1)> {b|`&#\"'} \x1b[31m שלום"
# Every cell at every frame, as the views get it.
CELLS = """() => {
  const atlas = new Atlas(JSON.parse($("atlas").textContent));
  return atlas.frames.map(({ when }, frame) => ({
    when,
    weighed: atlas.weighed.includes(frame),
    threads: atlas.facts.filter((fact) => valueAt(fact.thread, frame)).map((fact) => [fact.key, valueAt(fact.weight, frame), ...valueAt(fact.thread, frame)]),
    cells: atlas.facts.flatMap((fact) => atlas.people.map((person) => ({ name: person.name, id: fact.key, dead: valueAt(person.dead, frame), ...atlas.cell(person, fact, frame) }))).filter((cell) => cell.stance),
  }));
}"""


def flashback(engine, make):
    """A book with chapters, whose second is set before its first."""
    world = make(TOWN)
    read(
        engine,
        world,
        "Bram Oake sat in the inn, *quite* alone and **very** cold. It was 2025-10-06.",
        "Years before, Ada Fenn and Bram Oake met in the mill. It was August 2001. Ada Fenn said that Ada burned the barn down.",
        "Bram Oake and Cole Rudd talked. It was next morning.",
    )
    return world


def invented(engine, make):
    """Its first scene throws up a secret, which then spreads, and is no longer so."""
    fact = {
        "statement": "Ada Quill buried a tin of coins from Bram Stoll.",
        "kind": "crime",
        "sentence": 1,
        "known_to": [1],
    }
    model = Puppet(
        scene=[lambda request: f"{fact['statement']} {Puppet().scene(request)}", ...],
        reading=[lambda request: Puppet().reading(request, new_facts=[fact]), ...],
    )
    world = engine.world(write(engine, None, model, premise="Bad water.", scenes=2).world)
    (id,) = (known.id for known in world.knows("reader") if known.statement == fact["statement"])
    world.record(Discover(discover=id, by=["everyone"]))
    world.add("fact", "The tin was dug up.", {"id": "dug", "truth": "later", "contradicts": [id]})
    world.record(Witness(witness="dug", by=["Bram"]))
    return world


@pytest.fixture(scope="module")
def atlases(engine, make, tmp_path_factory):
    """A world and the address of its atlas, each made once."""
    made, folder = {}, tmp_path_factory.mktemp("atlases")

    def atlas_of(build):
        if build not in made:
            world = build(engine, make)
            before = world.log()
            made[build] = world, world.atlas(folder / f"{world.name}.html").as_uri()
            assert world.log() == before
        return made[build]

    return atlas_of


def visit(page, address, **fields):
    page.goto(address)
    page.evaluate("hash => new Promise((done) => [location.hash = hash, setTimeout(done, 50)])", urlencode(fields))


def link(within, name):
    return within.get_by_role("link", name=name, exact=True)


def cell(page, statement, name):
    return page.locator("tbody tr", has_text=statement).locator(f'td a[aria-label^="{name} "]')


def is_at(page, moment):
    expect(page.get_by_label("Go to a moment").locator("option:checked")).to_have_text(moment)


@pytest.mark.parametrize("build", [*WORLDS, flashback, invented])
def test_every_moment_is_as_the_api_has_it(atlases, page, build, browser):
    if browser.browser_type.name != "chromium":
        pytest.skip("The data is the same in every browser")
    world, address = atlases(build)
    page.goto(address)
    frames, stories = page.evaluate(CELLS), world.stories()
    readers = {f"Reader of {story.title}" if len(stories) > 1 else "Reader": story.id for story in stories}
    people = [row["name"] for row in world.query("MATCH (c:Character {world: $world}) RETURN c.name AS name").rows]
    for frame in frames[:: len(frames) // 10 + 1] + frames[-1:]:
        at, cells = frame["when"], frame["cells"]
        held = {(one["name"], one["id"], one["stance"], one["mistaken"]) for one in cells if one["stance"] != "better"}
        expected = {(name, one.id, one.stance, one.mistaken) for name in people for one in world.knows(name, at=at)}
        assert {one for one in held if one[0] in people} == expected, at
        for name, story in readers.items() if ":" in at and frame is not frames[-1] else ():
            told = {(name, one.id, one.stance, one.mistaken) for one in world.knows("reader", at=at, story=story)}
            assert {one for one in held if one[0] == name} == told, at
        better = {(one["name"], one["id"]) for one in cells if one["stance"] == "better" and not one["dead"]}
        for name, id in [one for one in better if one[0] in readers]:
            assert ":" not in at or frame is frames[-1] or world.why("reader", id, at, readers[name]).knows_better
            better.remove((name, id))
        ids = {id for _, id in better}
        assert better == {(one.name, id) for id in ids for one in world.who(id, at) if one.given_up}, at
        for one in [one for one in cells if one["links"] and one["name"] in people][-2:]:
            links = world.why(one["name"], one["id"], at).links
            assert [words.partition(" That was")[0] for words, *_ in one["links"]] == [
                f"{link.character} {link.in_words}." for link in links
            ]
        threads = [[one.id, round(one.weight, 3), one.is_open, one.in_words] for one in world.gaps(at=at, limit=150)]
        assert not frame["weighed"] or sorted(frame["threads"]) == sorted(threads), at


def test_a_cell_opens_how_they_came_to_hold_it_and_the_address_keeps_it(atlases, page):
    _, address = atlases(much_ado)
    page.goto(address)
    expect(cell(page, "Hero took a lover", "Claudio")).to_have_attribute("aria-label", "Claudio knows better")
    expect(cell(page, "Beatrice is sick", "Leonato")).to_have_attribute("aria-label", "Leonato disbelieves")
    cell(page, "Hero took a lover", "Claudio").click()
    expect(page.locator("dialog")).to_contain_text("This rules it out: The woman with Borachio")
    expect(page.locator("dialog .chain")).to_contain_text("Claudio heard Borachio say it, with proof.")
    page.get_by_label("Close").click()
    page.get_by_label("Go to a moment").select_option(label="The accusation")
    cell(page, "Hero took a lover", "Leonato").click()
    for _ in range(2):
        expect(page.locator("dialog .verdict")).to_contain_text("Leonato believes, wrongly.")
        expect(page.locator("dialog .chain li").first).to_contain_text("Leonato heard Claudio say it.")
        is_at(page, "The accusation")
        page.reload()
    page.locator("dialog .chain a").first.click()
    expect(page.locator("article")).to_contain_text("Claudio tells Don Pedro")
    expect(page.locator("aside")).to_contain_text("Now believes, wrongly: Leonato")
    page.evaluate("history.back()")
    link(page, "Who else holds it").click()
    expect(page.locator("dialog")).to_contain_text("Knows better: Conrade, Oatcake, Seacoal")
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_be_hidden()
    page.evaluate("history.go(-4)")
    is_at(page, "The curtain")


def test_it_works_by_keyboard_and_its_headers_stay_in_sight(atlases, page):
    _, address = atlases(seventy)
    page.goto(address)
    page.get_by_role("searchbox").focus()
    page.keyboard.press("Tab")
    for _ in range(30):
        page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowRight")
    focused = page.locator("tbody tr").nth(30).locator("td a").nth(1)
    expect(focused).to_be_focused()
    expect(focused).to_be_in_viewport()
    expect(link(page.locator("thead"), "Bram")).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(page.locator("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    expect(focused).to_be_focused()
    link(page, "Show more").press("Enter")
    expect(page.locator("tbody tr")).to_have_count(78)
    page.get_by_label("Moment", exact=True).press("Home")
    is_at(page, "The opening")


@pytest.mark.parametrize(
    ("build", "words", "rows", "first"),
    [
        (much_ado, "dogberry ", 2, "Dogberry"),
        (much_ado, "Hero’s WINDOW", 1, None),
        (much_ado, "the prince", 5, "Don Pedro"),
        (seventy, "eloise 14.", 1, "Éloïse"),
        (seventy, "séamus o’néill numbered 7", 3, "Séamus O'Néill"),
    ],
)
def test_search_finds_people_and_words_in_any_spelling(atlases, page, build, words, rows, first):
    page.goto(atlases(build)[1])
    page.get_by_role("searchbox").fill(words)
    expect(page.locator("tbody tr")).to_have_count(rows)
    assert not first or page.locator("thead a").first.inner_text() == first
    page.get_by_role("searchbox").fill("zeppelin")
    expect(page.locator("main")).to_contain_text("Nothing here matches")


def test_the_open_threads_come_first_and_a_point_leads_to_its_moment(atlases, page):
    world, address = atlases(seventy)
    visit(page, address, view="threads")
    still_open = [thread.statement for thread in world.gaps(limit=100) if thread.is_open]
    assert len(still_open) >= 20
    expect(page.locator("main h2")).to_contain_text([f"Open ({len(still_open)})", "Closed (50)"])
    assert page.get_by_label("Open", exact=True).locator(".statement a").all_inner_texts()[:5] == still_open[:5]
    page.get_by_role("checkbox").first.press("Space")
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(4)
    expect(page.get_by_role("checkbox").first).to_be_focused()
    page.locator('.chart path[transform^="matrix"]').last.click(force=True)
    expect(page.locator("dialog")).to_contain_text("Knows:")


def test_a_mark_tells_what_has_happened_since_the_last_and_the_timeline_is_the_apis(atlases, page):
    world, address = atlases(much_ado)
    visit(page, address, view="timeline")
    marks = ("The orchard", "The night before", "The accusation", "The church", "The confession", "The curtain")
    expect(page.locator(".timeline h2")).to_have_text(["The opening", *marks])
    expect(page.locator(".timeline p")).to_have_text(
        [one.summary for one in world.timeline() if one.summary not in marks]
    )
    page.get_by_role("searchbox").fill("the friar denies")
    expect(page.locator(".timeline p")).to_have_count(2)
    page.get_by_role("searchbox").fill("")
    link(page, "The orchard").click()
    expect(page.locator("aside")).to_contain_text("Now believes: Benedick")
    link(page, "Plot").click()
    expect(page.locator("main")).to_contain_text("There is no story in this world yet")
    visit(page, address, view="nonsense", at="99.1", fact="gone", who="Nobody", pages="x")
    expect(page.locator("dialog")).to_contain_text("no such situation")


def test_of_several_stories_one_may_have_no_plan_and_a_beat_leads_to_its_scene(atlases, page):
    world, address = atlases(lighthouse)
    visit(page, address, view="plot", story="Aside")
    expect(page.locator("main")).to_contain_text("It has no plan")
    page.locator(".chart text").get_by_text("2", exact=True).click(force=True)
    expect(page.locator("article")).to_contain_text(world.show("aside").text[1].text.partition("\n")[0])
    link(page, "The next scene ›").click()
    is_at(page, "Scene 3 of Aside")
    link(page, "Plot").click()
    page.get_by_label("Story").select_option("Fog")
    expect(page.locator("[data-beat]")).to_have_count(8)
    link(page, "Read the scene").click()
    is_at(page, "Scene 1 of Fog")
    link(page, "Who knows").click()
    expect(page.locator("thead")).to_contain_text("Reader of Fog")


def test_chapters_and_a_flashback_keep_both_their_orders_and_emphasis_is_set(atlases, page):
    visit(page, atlases(flashback)[1], view="timeline")
    expect(page.locator(".timeline h2 a")).to_contain_text(["Chapter 2", "Chapter 1", "Chapter 3"])
    link(page, "Chapter 1, scene 1 of Book").click()
    expect(page.locator("article em, article strong")).to_have_text(["quite", "very"])
    assert "*" not in page.locator("article").inner_text()
    link(page, "The next scene ›").click()
    expect(page.locator("article h2")).to_contain_text("a flashback")
    link(page, "Plot").click()
    expect(page.locator("main h2")).to_have_text(["Chapter 1", "Chapter 2", "Chapter 3"])


def test_a_screenplay_keeps_its_lines(engine, make, page, tmp_path):
    world = make(EXAMPLES / "lighthouse.yaml")
    write(engine, world, Puppet(scene=[FOUNTAIN, ...]), scenes=1, form="screenplay", leave_open=True)
    visit(page, world.atlas(tmp_path / "atlas.html").as_uri(), view="text")
    assert "CORWIN DACE (CONT'D)\nI let the light go out" in "\n".join(page.locator("p.script").all_inner_texts())


def test_a_player_has_their_goal_their_people_and_what_they_once_believed(engine, make, page, tmp_path):
    page.goto(much_ado(engine, make).atlas(tmp_path / "atlas.html", seen_by="Claudio").as_uri())
    expect(page.locator(".portrait")).to_contain_text("To marry Hero")
    expect(page.locator(".card", has_text="took a lover").locator("h2")).to_have_text("Has given up")
    link(page, "Timeline").click()
    expect(page.locator(".timeline")).to_contain_text("Gives up: Hero took a lover")
    page.get_by_label("Go to a moment").select_option(index=2)
    link(page, "Beliefs").click()
    link(page, "Hero took a lover on the night before her wedding.").click()
    expect(page.locator("dialog .verdict")).to_contain_text("Claudio is sure.")
    page.get_by_label("Close").click()
    link(page, "People").click()
    expect(page.locator(".card", has_text="Governor of Messina.").locator("h3")).to_have_text("Leonato")
    assert not page.evaluate("/untrue|The church|Conrade/.test($('atlas').textContent)")


def test_a_player_is_shown_nothing_forgotten_or_corrected_away_and_no_namesake(make, page, tmp_path):
    world = make("""
        characters: [{name: Ada, trusts: {Lady Ann: 0.9, Lady Maria: 0.9}}, Lady Ann, Lady Maria]
        situations:
          - {id: forged, statement: Lady Maria forged the letter., knows: [Ada]}
          - {id: wiped, statement: The zyxvault is empty., knows: [Ada]}
          - {id: mistake, statement: The zyxwell is dry., knows: [Lady Ann]}
    """)
    world.record(Forget(forget="wiped", by=["Ada"]))
    world.amend(world.record(Tell(tell="mistake", speaker="Lady Ann", to=["Ada"])).steps[0], {"to": ["Lady Maria"]})
    path = world.atlas(tmp_path / "atlas.html", seen_by="Ada")
    assert "zyx" not in path.read_text(encoding="utf-8")
    visit(page, path.as_uri(), view="people")
    expect(page.locator(".card", has_text="forged").locator("h3")).to_have_text("Lady Maria")


def test_a_group_is_not_told_that_one_of_them_knows_better_and_a_goal_follows_the_clock(make, page, tmp_path):
    world = make("""
        characters: [{name: Ada, goal: To stay}, {name: Bram, description: A **very** tall man.}]
        groups: [{name: Party, members: [Ada, Bram]}]
        situations:
          - {id: poison, statement: Grey was poisoned.}
          - {id: fever, statement: Grey died of a zyxfever., truth: false, contradicts: [poison], believes: [Party]}
        history: [{discover: poison, by: [Ada]}, {set: Ada, goal: To flee}]
    """)
    assert "zyx" not in world.atlas(tmp_path / "party.html", seen_by="Party").read_text(encoding="utf-8")
    page.goto(world.atlas(tmp_path / "ada.html", seen_by="Ada").as_uri())
    expect(page.locator(".portrait")).to_contain_text("To flee")
    page.get_by_label("Earlier").click()
    expect(page.locator(".portrait")).to_contain_text("To stay")
    link(page, "People").click()
    expect(page.locator(".card strong")).to_have_text("very")


@pytest.mark.parametrize("seen_by", [None, "Ada"])
def test_text_stays_text_and_every_view_fits_a_small_phone(make, page, tmp_path, seen_by):
    fact = {"id": HOSTILE, "statement": f"Ada wrote {HOSTILE}", "knows": ["Ada"], "concerns": [HOSTILE]}
    history = [{"tell": HOSTILE, "from": "Ada", "to": [HOSTILE], "quote": HOSTILE}, {"mark": HOSTILE}]
    world = make(
        {"characters": [{"name": "Ada", "goal": HOSTILE}, {"name": HOSTILE}], "situations": [fact], "history": history}
    )
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(world.atlas(tmp_path / "atlas.html", seen_by=seen_by).as_uri())
    page.locator(".statement a").click()
    expect(page.locator("dialog h2")).to_contain_text(HOSTILE.replace("\x1b", ""))
    page.get_by_label("Close").click()
    for tab in page.locator("header nav a").all():
        expect(tab).to_be_in_viewport(ratio=1)
        tab.click()
        expect(tab).to_have_attribute("aria-current", "page")
        assert page.evaluate("[document.images.length, document.documentElement.scrollWidth]") == [0, 320]
        assert tab.inner_text() == "Who knows" or page.locator("main").evaluate(
            "main => main.scrollWidth <= main.clientWidth"
        )


@pytest.mark.parametrize("seen_by", [None, "Ada"])
def test_a_view_with_nothing_to_show_says_so(make, page, tmp_path, seen_by):
    page.goto(make({"characters": ["Ada"]}).atlas(tmp_path / "atlas.html", seen_by=seen_by).as_uri())
    for tab in page.locator("header nav a").all():
        tab.click()
        expect(tab).to_have_attribute("aria-current", "page")
        expect(page.locator("main")).to_contain_text(re.compile("There (is|are) no |[Nn]othing |hasn't met"))
