// The panel that a cell or a statement opens: how one person came to hold it, or who holds it.
function panelView(atlas, here) {
  const fact = atlas.facts.find(({ key }) => key === here.fact);
  if (!fact) return nothing("This atlas has no such situation.");
  const holder = atlas.player ? atlas.minds[0] : atlas.minds.find(({ name }) => name === here.holder);
  const truth = atlas.truth(fact, here.frame);
  return [
    make("p", { class: "kicker" }, isolated(atlas.titleOf(here.frame))),
    make("h2", { id: "panel-title" }, isolated(fact.text), " ", tag(TAGS[truth], truth)),
    holder ? [cameToHold(atlas, here, holder, fact), overTime(atlas, here, holder, fact)] : holders(atlas, here, fact),
    holder && !atlas.player && make("p", {}, make("a", { class: "button", href: here.href({ fact: fact.key }) }, "Who else holds it")),
  ];
}

function cameToHold(atlas, here, person, fact) {
  const cell = atlas.cell(person, fact, here.frame);
  const verdict = make("p", { class: "verdict" }, mark(cell), " ", atlas.player ? isolated(person.name) : personLink(atlas, here, person), ` ${verbOf(cell)}.`);
  if (atlas.player) return verdict;
  const passing = ([words, frame, depth, quote]) =>
    make("li", { style: `margin-inline-start: ${Math.min(depth, 6)}rem` }, isolated(words), quote && make("blockquote", { dir: "auto" }, quote), frame !== null && aside(momentLink(atlas, here, frame)));
  if (cell?.links.length) return [verdict, make("ol", { class: "chain" }, cell.links.map(passing))];
  if (cell?.common) return [verdict, aside("It is common knowledge.")];
  if (cell?.stance === "better") {
    const rival = fact.rivals.find((other) => ["knows", "believes"].includes(atlas.cell(person, other, here.frame)?.stance));
    if (!rival) return [verdict, aside("They made it up.")];
    return [verdict, make("p", {}, "This rules it out: ", factLink(atlas, here, rival, person)), make("ol", { class: "chain" }, atlas.cell(person, rival, here.frame).links.map(passing))];
  }
  if (cell) return [verdict, aside(atlas.turns(person, fact).some((frame) => frame && frame <= here.frame) ? "The author set this. Nobody passed it on." : "They had this from the start.")];
  return [verdict, fact.about.includes(person) && aside("They have a stake in it.")];
}

function overTime(atlas, here, person, fact) {
  const turn = (frame) => {
    const cell = atlas.cell(person, fact, frame);
    return make("li", { class: frame > here.frame && "ahead" }, mark(cell), make("div", {}, capital(verbOf(cell)), aside("From ", momentLink(atlas, here, frame))));
  };
  const turns = atlas.turns(person, fact);
  return turns.length > 0 && [make("h3", {}, "Over time"), make("ul", { class: "plain" }, turns.map(turn))];
}

function holders(atlas, here, fact) {
  const truth = atlas.truth(fact, here.frame);
  if (!truth) return aside("The story hasn't brought this in yet.");
  if (truth === "public") return aside("Everyone knows this.");
  const order = (person) => [...Object.keys(VERBS), undefined].indexOf(atlas.cell(person, fact, here.frame)?.stance);
  const living = atlas.minds.filter((person) => !valueAt(person.dead, here.frame)).toSorted((one, other) => order(one) - order(other));
  const group = ([verb, people]) => {
    const names = people.map((person) => make("a", { href: here.href({ fact: fact.key, holder: person.name }), dir: "auto" }, person.name));
    return make("li", {}, mark(atlas.cell(people[0], fact, here.frame)), make("div", {}, make("b", {}, `${capital(verb)}: `), parted(names, ", ")));
  };
  const [, gaps] = valueAt(fact.thread, here.frame) ?? [];
  const groups = Map.groupBy(living, (person) => verbOf(atlas.cell(person, fact, here.frame)));
  return [make("ul", { class: "plain" }, [...groups].map(group)), gaps && atlas.weighed.includes(here.frame) && aside(isolated(gaps))];
}
