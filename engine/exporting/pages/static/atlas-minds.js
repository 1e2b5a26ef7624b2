// One mind, and the people whom a player has met.
const HEADINGS = { knows: "Knows", sure: "Is sure", believes: "Believes", suspects: "Suspects", disbelieves: "Disbelieves", rejects: "Doesn't believe", better: "Knows better than", dropped: "Has given up", common: "Common knowledge" };

function mindView(atlas, here) {
  const person = atlas.minds.find(({ name }) => name === here.who) ?? atlas.minds[0];
  if (!person) return nothing("There is nobody in this world yet.");
  const search = atlas.search(here.q);
  const held = atlas.ranked.filter((fact) => atlas.cell(person, fact, here.frame));
  const found = held.filter((fact) => search.hasFact(fact, here.frame));
  const groups = Map.groupBy(found, (fact) => {
    const cell = atlas.cell(person, fact, here.frame);
    return cell.common ? "common" : cell.stance;
  });
  const section = ([key, heading]) => {
    const [facts, more] = paged(here, groups.get(key), "of these");
    return make("section", { class: "card" }, make("h2", {}, heading), make("ul", { class: "plain" }, facts.map((fact) => thought(atlas, here, person, fact))), more);
  };
  const empty = held.length ? unfound(here) : nothing(isolated(person.name), " holds nothing at this moment.");
  const sections = Object.entries(HEADINGS).filter(([key]) => groups.has(key));
  return [portrait(atlas, here, person), found.length ? make("div", { class: "cards" }, sections.map(section)) : empty];
}

function portrait(atlas, here, person) {
  const names = atlas.minds.map(({ name }) => name).toSorted((one, other) => one.localeCompare(other));
  const goal = valueAt(person.goal, here.frame);
  return make(
    "div",
    { class: "portrait" },
    !atlas.player && choice("Through the eyes of", "who", names, person.name, (who) => here.go({ who })),
    valueAt(person.dead, here.frame) && tag("dead"),
    person.about?.map((runs) => paragraph(runs)),
    goal && make("p", {}, make("span", { class: "kicker" }, "Goal "), isolated(goal)),
  );
}

function thought(atlas, here, person, fact) {
  const cell = atlas.cell(person, fact, here.frame);
  const others = fact.about.filter((other) => other !== person).map((other) => personLink(atlas, here, other));
  return make(
    "li",
    {},
    mark(cell),
    make(
      "div",
      {},
      factLink(atlas, here, fact, person),
      cell.mistaken && cell.stance === "disbelieves" && tag("but it is true", "false"),
      atlas.isFresh(person, fact, here.frame) && tag("new", "fresh"),
      others.length > 0 && aside("About ", parted(others, ", ")),
    ),
  );
}

function peopleView(atlas, here) {
  const [owner, ...figures] = atlas.people;
  const found = figures.filter((figure) => atlas.search(here.q).hasText(`${figure.name} ${wordsOf(figure.about)}`));
  if (!figures.length) return nothing(isolated(owner.name), " hasn't met anyone yet.");
  if (!found.length) return unfound(here);
  const card = (figure) => {
    const held = atlas.facts.filter((fact) => fact.about.includes(figure) && atlas.cell(owner, fact, here.frame));
    const line = (fact) => {
      const cell = atlas.cell(owner, fact, here.frame);
      return make("li", {}, mark(cell), make("div", {}, factLink(atlas, here, fact, owner), cell.stance !== "sure" && tag(verbOf(cell))));
    };
    return make("section", { class: "card" }, make("h3", { dir: "auto" }, figure.name), make("div", { class: "aside" }, figure.about.map((runs) => paragraph(runs))), make("ul", { class: "plain" }, held.map(line)));
  };
  const headings = { member: "Members", met: "People met", thing: "Places and things" };
  const section = ([kind, group]) => [make("h2", {}, headings[kind]), make("div", { class: "cards small" }, group.map(card))];
  const isEarlier = here.frame < atlas.frames.length - 1;
  return [isEarlier && aside("These are all whom ", isolated(owner.name), " has met by now, as they know them now. Only the beliefs are those of this moment."), [...Map.groupBy(found, (figure) => figure.kind)].map(section)];
}
