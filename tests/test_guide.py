"""Every question of Browser's guide, asked of a real Neo4j and compared with the API's answer."""

import re
from collections import defaultdict

import pytest
from shown_worlds import WORLDS, much_ado

from untold.engine.exporting.pages import kit as kits
from untold.engine.exporting.pages.kit import kit_of, pages
from untold.schema.records import Disclosure, Situation
from untold.schema.steps import Witness

WAYS = {"knows": "Known to", "believes": "Believed by", "suspects": "Suspected by", "disbelieves": "Disbelieved by"}
TAGS = {"false": " (Untrue.)", "past": " (No longer so.)", "later": " (Not so yet.)", "open": " (Undecided.)"}
CHECKS = {}


class Asked:
    """A world with its kit, and what the API has of it."""

    def __init__(self, world):
        self.world = world
        self.kit = world._stored.read(lambda view: kit_of(view, world._rules))
        self.whole = world._stored.read(lambda view: view.whole())
        self.situations = sorted(self.whole.every(Situation), key=lambda one: (-one.importance, one.id))
        self.people = sorted(person.name for person in self.whole.of_kind("character"))
        self.living = sorted(map(self.whole.name, self.whole.living()))
        self.told = sorted(self.whole.every(Disclosure), key=lambda one: (one.sequence, one.order))

    def rows(self, question, choice=None):
        return [row["answer"] for row in self.world.query(self.kit.cypher(question, choice), seconds=60).rows]

    def sentences(self, title, ask, name=None):
        page = next(page for page in pages() if page.title == title)
        question = next(question for question in page.questions if ask in question.ask)
        choice = next(choice for choice in self.kit.choices[page.about] if name in choice.name) if name else None
        return [row.replace("\n", " ") for row in self.rows(question, choice)]

    def tagged(self, id):
        return self.whole.situations[id].statement + TAGS.get(self.whole.situations[id].truth, "")

    def holds(self, name, id, **options):
        return any(one.id == id and one.stance in ("knows", "believes") for one in self.world.knows(name, **options))

    def lacking(self, situation):
        staked = {self.whole.name(id) for id in (*situation.involves, *situation.concerns)}
        holders = {one.name for one in self.world.who(situation.id) if one.stance in ("knows", "believes")}
        return [name for name in self.living if name in staked - holders]


@pytest.fixture(scope="module", params=WORLDS, ids=lambda build: build.__name__)
def asked(request, engine, make):
    return Asked(request.param(engine, make))


def checks(*asks):
    return lambda expected: CHECKS.update(dict.fromkeys(asks, expected))


def names(people):
    return ", ".join(people)


def drawn(rows):
    """The names of a picture's nodes, and how many edges it has."""
    nodes, edges = set(), 0
    for part in (part for row in rows for part in (row if isinstance(row, list) else [row])):
        path = part if isinstance(part, list) else [part]
        nodes |= {one["name"] for one in path if "key" in one}
        edges += sum("type" in one for one in path)
    return nodes, edges


@checks("What is so, and who holds it?", "What was so, and who held it?")
def moment(asked, choice):
    when = choice and re.sub(r"^The end of |^The (?=opening)", "", choice.name)
    when = when and re.sub(r", after (?:scene |the )", ":", when)
    holders, then = defaultdict(lambda: defaultdict(list)), {}
    was = asked.world._at(when, lambda view, tick: view.whole(tick))
    for name in asked.people:
        for known in asked.world.knows(name, at=when):
            holders[known.id][known.stance].append(name if was.entity(name).living else f"{name} (dead)")
            then[known.id] = known
    heard_of = {told.situation for told in was.every(Disclosure)}
    rows = []
    for situation in sorted(asked.situations, key=lambda one: one.id in then and then[one.id].public):
        if known := then.get(situation.id):
            ways = (
                f" {words} {names(holders[known.id][way])}." for way, words in WAYS.items() if holders[known.id][way]
            )
            who = " Everyone knows it." if known.public else "".join(ways)
            rows.append(f"{known.statement}{TAGS.get(known.truth, '')}{who}")
        elif (old := was.situations.get(situation.id)) and (old.true or old.id in heard_of):
            rows.append(
                f"{old.statement}{TAGS.get(old.truth, '')} Nobody {'knows' if old.truth == 'true' else 'believes'} it."
            )
    return rows


@checks("Where is everyone, and who has died?")
def people(asked, _):
    found = {name: asked.world.where(name).statement for name in asked.people}
    return {said or f"{name} is dead." for name, said in found.items() if said or name not in asked.living}


@checks("Who has each thing, and who would look elsewhere?")
def things(asked, _):
    rows = []
    for thing in sorted(thing.name for thing in asked.whole.of_kind("object")):
        real = asked.world.where(thing).statement
        thought = {name: asked.world.where(thing, seen_by=name).statement for name in asked.living}
        rows += [real] if real else []
        rows += [f"{name} thinks otherwise: {said}" for name, said in thought.items() if said not in (None, real)]
    return rows


@checks("Which details are fixed?")
def details(asked, _):
    return ["Ada Quill's eyes: grey."] if "Ada Quill" in asked.people else []


@checks("Who is what to whom?")
def relations(asked, _):
    ties = {tie.id: tie.secret for tie in asked.world.relations()}
    return [
        asked.whole.situations[id].statement + (" (Secret.)" if secret else "") for id, secret in sorted(ties.items())
    ]


@checks("Who knows this, and who has no idea?")
def holders(asked, choice):
    situation, found = asked.whole.situations[choice.id], asked.world.who(choice.id)
    heading = situation.statement + TAGS.get(situation.truth, "")
    if situation.common:
        assert [one.stance for one in found] == ["knows"] * len(asked.living)
        return [heading, "Everyone knows it."]
    staked = set(map(asked.whole.name, (*situation.involves, *situation.concerns)))
    unaware = set(asked.living) - {one.name for one in found}
    groups = {
        words: {one.name for one in found if one.stance == way and not one.given_up} for way, words in WAYS.items()
    }
    groups["These know better:"] = {one.name for one in found if one.given_up}
    groups |= {"These have a stake in it, and no idea:": unaware & staked, "These have no idea:": unaware - staked}
    dead = set(asked.people) - set(asked.living)
    groups["The dead who knew it:"] = {name for name in dead if asked.world.why(name, choice.id).stance == "knows"}
    return [heading, *(f"{words} {names(sorted(group))}." for words, group in groups.items() if group)]


def tellings(wanted):
    """Each row has the statement, everyone who took part, and whether it was a lie."""

    def expected(asked, choice):
        def pattern(told):
            who = [told.speaker, *told.perceivers, *told.staged_for, *told.in_on_it, *told.unseen]
            parts = [*map(asked.whole.name, filter(None, who)), asked.whole.situations[told.situation].statement]
            has = "".join(f"(?=.*{re.escape(part)})" for part in parts)
            return re.compile(rf"{has}(?{'=' if told.lie else '!'}.*That was a lie).*")

        found = [told for told in asked.told if wanted(told, choice and choice.id)]
        return list(map(pattern, found))

    return expected


checks("How did it travel?")(tellings(lambda told, id: told.situation == id))
checks("What has come out, in order?")(tellings(lambda told, _: True))
checks("Who has lied, and to whom?")(tellings(lambda told, _: told.lie))
checks("Who has overheard, or watched unseen?")(
    tellings(lambda told, _: (told.unseen or told.staged_for) and told.how != "forgot")
)
checks("What have they said, seen and heard?")(
    tellings(lambda told, id: id in (told.speaker, *told.perceivers, *told.unseen, *told.staged_for, *told.in_on_it))
)


def held(asked, choice, only_mistakes):
    rows = set()
    for known in asked.world.knows(choice.name, given_up=True):
        verb = "Knows better than" if known.given_up and not known.mistaken else known.stance.capitalize()
        truth = [rival.statement for rival in asked.whole.rivals(known.id) if rival.truth == "true"]
        if known.mistaken:
            rows.add(f"{verb}, wrongly: {known.statement}{f' In truth: {truth[0]}' if truth else ''}")
        elif not only_mistakes:
            rows.add(f"{'Knows, as everyone does' if known.public else verb}: {known.statement}")
    return rows


checks("What do they know and believe?")(lambda asked, choice: held(asked, choice, False))
checks("What do they get wrong?")(lambda asked, choice: held(asked, choice, True))


@checks("Where does knowledge differ most?")
def threads(asked, _):
    def row(thread):
        holders = names(dict.fromkeys(gap.holder for gap in thread.gaps if gap.holder))
        said = [f"Could tell: {holders}." if holders else "Nobody is sure of the truth."]
        ways = {
            "belief": f"Believe {'otherwise' if thread.true else 'it'}",
            "awareness": "No idea",
            "confidence": "Not sure",
        }
        for kind, words in ways.items():
            who = names(gap.other for gap in thread.gaps if gap.type == kind)
            said += [f"{words}: {who}."] if who else []
        said = said if thread.gaps else [thread.in_words]
        return " ".join([asked.tagged(thread.id), *said])

    return list(map(row, asked.world.gaps(limit=1000)))


@checks("Who is sure of what is no longer so?")
def stale(asked, _):
    past = (situation for situation in asked.situations if situation.truth == "past")
    sure = {one.statement: [who.name for who in asked.world.who(one.id) if who.stance == "believes"] for one in past}
    return [
        f"No longer so: {statement} Still believed by {names(sorted(who))}." for statement, who in sure.items() if who
    ]


@checks("What could a complication grow from?")
def leads(asked, _):
    found = asked.world._stored.read(lambda view: view.latent((), ()))
    return [re.compile(f".*{re.escape(lead.subject)}.*") for lead in found]


def scenes_of(asked):
    return [(story, scene) for story in asked.world.stories() for scene in asked.world.show(story.id).text]


@checks("What came out in each scene?")
def scenes(asked, _):
    rows = []
    for story, scene in scenes_of(asked):
        facts = sorted({asked.tagged(told.situation) for told in asked.told if told.scene == scene.id})
        came_out = f"What came out: {' '.join(facts)}" if facts else "Nothing came out."
        present = names(sorted(map(asked.whole.name, scene.present)))
        rows.append(f"{story.title}, {scene.heading.lower()}, with {present}. {came_out}")
    return rows


def secrets_of(asked):
    return [situation for situation in asked.situations if situation.true and not situation.public]


@checks("What does the reader know, and a character not?")
def irony(asked, _):
    return [
        f"The reader of {story.title} knows: {secret.statement} These do not: {names(asked.lacking(secret))}."
        for secret in secrets_of(asked)
        for story in asked.world.stories()
        if asked.holds("reader", secret.id, story=story.id) and asked.lacking(secret)
    ]


@checks("What is still kept from every reader?")
def mysteries(asked, _):
    rows = []
    knowing = {name: {one.id for one in asked.world.knows(name) if one.stance == "knows"} for name in asked.people}
    for secret in secrets_of(asked):
        if not any(asked.holds("reader", secret.id, story=story.id) for story in asked.world.stories()):
            who = names(name for name, ids in knowing.items() if secret.id in ids)
            rows.append(f"{secret.statement} {f'Known to {who}.' if who else 'Nobody knows it.'}")
    return rows


@checks("What has a story raised, and not brought out?")
def loose_ends(asked, _):
    last = {(story.title, scene.focus): scene.number for story, scene in scenes_of(asked)}
    return {
        f"{title} last raised this in scene {number}: {secret.statement} Still hidden from {names(asked.lacking(secret))}."
        for (title, focus), number in last.items()
        for secret in secrets_of(asked)
        if secret.id == focus and asked.lacking(secret)
    }


def with_holders(asked, situations):
    stances = [one for situation in situations if not situation.common for one in asked.whole.stances_on(situation.id)]
    people = [asked.whole.name(one.character) for one in stances if not one.character.startswith("reader of")]
    return {*(situation.statement for situation in situations), *people}, len(people)


@checks("Draw the six weightiest situations")
def draw_world(asked, _):
    return with_holders(asked, sorted(asked.situations, key=lambda one: one.common)[:6])


@checks("Draw it with its rivals")
def draw_secret(asked, choice):
    secret, rivals = asked.whole.situations[choice.id], asked.whole.rivals(choice.id)
    nodes, edges = with_holders(asked, [secret, *rivals])
    lacking = [asked.whole.name(id) for id in secret.concerns if id not in asked.whole._stances[secret.id]]
    clashes = [rival for rival in rivals if rival.id in secret.contradicts or secret.id in rival.contradicts]
    return nodes | set(lacking), edges + len(lacking) + len(clashes)


@checks("Draw the twelve weightiest things in their head")
def draw_mind(asked, choice):
    statements = [known.statement for known in asked.world.knows(choice.name) if not known.public][:12]
    return ({choice.name, *statements}, len(statements)) if statements else []


@checks("Draw who trusts, has met or belongs with whom")
def draw_circle(asked, _):
    records = asked.whole.records.values()
    ties = [(tie.character, tie.other) for tie in records if tie.record in ("trust", "meeting")]
    ties += [(person.id, group) for person in asked.whole.of_kind("character") for group in person.groups]
    return ({asked.whole.name(id) for tie in ties for id in tie}, len(ties)) if ties else []


@checks("Draw the plan")
def draw_plot(asked, _):
    beats = [record for record in asked.whole.records.values() if record.record == "beat"]
    secrets = [id for beat in beats for id in (*beat.opens, *beat.discloses)]
    nodes = {*(beat.name for beat in beats), *(asked.whole.situations[id].statement for id in secrets)}
    return (nodes, len(secrets) + sum(len(beat.causes) for beat in beats)) if beats else []


@pytest.mark.parametrize(
    ("page", "question"),
    [pytest.param(page, question, id=question.ask) for page in pages() for question in page.questions],
)
def test_each_answer_is_the_apis(asked, page, question):
    choices = asked.kit.choices[page.about] if page.about else [None]
    for choice in choices if len(choices) <= 20 else [*choices[::9], *choices[-12:]]:
        rows, expected = asked.rows(question, choice), CHECKS[question.ask](asked, choice)
        if question.draws and expected:
            assert drawn(rows) == expected, choice
            continue
        assert all(len(line) <= 62 for row in rows for line in row.split("\n")) or question.draws
        rows = [row.replace("\n", " ") for row in rows]
        if not expected:
            assert rows == [question.none], choice
        elif isinstance(expected, set):
            assert sorted(rows) == sorted(expected), choice
        else:
            assert len(rows) == len(expected), choice
            matched = [
                row if isinstance(one, re.Pattern) and one.fullmatch(row) else one
                for row, one in zip(rows, expected, strict=True)
            ]
            assert rows == matched, choice


def test_much_ados_lies_go_to_their_dupes_and_its_rumour_reads_in_order(engine, make):
    asked = Asked(much_ado(engine, make))
    assert asked.sentences("Where the stories are", "lied")[0] == (
        "Leonato said: Beatrice is sick with love for Benedick. That was a lie. "
        "It was staged for Benedick to overhear. In on it: Don Pedro, Claudio."
    )
    travels = asked.sentences("One secret", "travel", "Hero took a lover")
    assert [row.partition(":")[0] for row in travels[:3]] == [
        "Don John told Claudio, Don Pedro",
        "Claudio, Don Pedro mistook something else for this",
        "Claudio told Don Pedro, Don John, Benedick, Leonato, Hero, Beatrice, Friar Francis",
    ]
    who = asked.sentences("One secret", "no idea", "Hero died")
    assert [row for row in who if "Leonato" in row or "Claudio" in row] == [
        "These know better: Beatrice, Benedick, Claudio, Don Pedro, Friar Francis, Hero, Leonato."
    ]
    assert asked.sentences("One character", "wrong", "Leonato") == ["They get nothing wrong."]


def test_an_open_guide_follows_the_world_and_says_what_has_gone(engine, make):
    world = much_ado(engine, make)
    world.add("character", "Balthasar")
    asked = Asked(world)
    world.amend("11.1", after="The church")
    world.remove("Balthasar")
    (row,) = (row for row in asked.sentences("One moment", "What was so", "The accusation") if "took a lover" in row)
    doubters = [one.name for one in world.who("hero-unfaithful", "The accusation") if one.stance == "disbelieves"]
    assert "Benedick" in doubters  # Before the mark was moved, he only suspected it.
    assert "Suspected" not in row and "Benedick" in row.partition("Disbelieved by")[2]
    assert asked.sentences("One character", "wrong", "Balthasar") == [kits.GONE]


def test_a_long_answer_and_a_long_list_say_that_they_are_cut(make, monkeypatch):
    monkeypatch.setattr(kits, "ROWS", 2)
    monkeypatch.setattr(kits, "LISTED", 3)
    asked = Asked(make({"situations": [{"statement": f"Bell {number} rang."} for number in range(5)]}))
    assert asked.sentences("The world", "What is so") == [
        "These are the first 2 of 5.",
        "Bell 0 rang. Nobody knows it.",
        "Bell 1 rang. Nobody knows it.",
    ]
    assert "These are the first 3 of 5." in asked.kit.guide()
    assert "This world has no characters yet." in asked.kit.guide()


def test_a_situations_label_follows_its_truth_and_an_older_world_gets_them(engine, lighthouse):
    def labels():
        cypher = "MATCH (s:Situation {world: $world}) RETURN s.id AS id, labels(s) AS labels"
        found = {
            row["id"]: set(row["labels"]) - {"Untold", "Situation", lighthouse.name}
            for row in lighthouse.query(cypher).rows
        }
        return {id: label for id, labels in found.items() for label in labels}

    before = labels()
    assert before == {"wreck": "Public", "tender": "Public", "rusk-drunk": "Untrue", "log-on-desk": "Past"}
    lighthouse.record(Witness(witness="log-on-desk", by=["Maren"]))
    assert (labels().get("log-on-desk"), labels()["log-in-store"]) == (None, "Past")
    lighthouse.undo()
    with lighthouse._stored.connection.session() as session:
        session.run("MATCH (n {world: $name}) REMOVE n:Public:Untrue:Past", name=lighthouse.name).consume()
        session.run("MATCH (w:World {name: $name}) SET w.format = 5", name=lighthouse.name).consume()
    engine.world(lighthouse.name)
    assert labels() == before
