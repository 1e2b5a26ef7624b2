// The atlas: its controls, the grid and the text. A run is a list of [frame, value], one for each change of the value.
const atlas = JSON.parse($("atlas").textContent);
const { frames, people, facts } = atlas;
const ROWS = 40;
const COLUMNS = 40;
const VERBS = atlas.as
  ? { sure: "is sure", suspects: "suspects", rejects: "doesn't believe" }
  : { knows: "knows", believes: "believes", suspects: "suspects", disbelieves: "disbelieves" };
const TAGS = { false: "untrue", past: "no longer so", later: "not yet", open: "undecided", public: "common knowledge" };
const state = { view: "grid", frame: frames.length - 1, rows: ROWS };

const at = (run, frame = state.frame) => run?.findLast(([since]) => since <= frame)?.[1] ?? "";
const verb = (stance) => VERBS[stance] ?? "has no idea";
const text = (words) => make("bdi", {}, words);

for (const person of people) person.stake = 0;
for (const fact of facts) {
  fact.runs = new Map();
  fact.peak = Math.max(0, ...(fact.weights ?? []));
  for (const index of fact.about) people[index].stake += fact.peak + 0.001;
}
for (const [person, fact, run] of atlas.stances) facts[fact].runs.set(people[person], run);
const common = (fact) => at(fact.truth) === "public";
const ranked = facts.toSorted((one, other) => common(one) - common(other) || other.peak - one.peak || other.rank - one.rank);
const minds = atlas.as ? people.slice(0, 1) : people.toSorted((one, other) => one.reader - other.reader || other.stake - one.stake);

function stanceOf(person, fact, frame = state.frame) {
  return at(fact.truth, frame) === "public" ? "knows" : at(fact.runs.get(person), frame);
}

function isWrong(stance, fact) {
  return Boolean(stance && fact.truth) && ["true", "open", "public"].includes(at(fact.truth)) === (stance === "disbelieves");
}

function mark(stance, wrong = false) {
  const label = verb(stance) + (wrong ? ", wrongly" : "");
  return make("span", { class: `mark ${stance || "unaware"}${wrong ? " wrong" : ""}`, role: "img", "aria-label": label, title: label });
}

function statement(fact) {
  const tag = TAGS[at(fact.truth)];
  return make("span", {}, text(fact.text), ...(tag ? [" ", make("span", { class: "tag" }, tag)] : []));
}

function showGrid() {
  const words = $("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const named = (person) => words.some((word) => person.name.toLowerCase().includes(word));
  const columns = [...minds.filter(named), ...minds.filter((person) => !named(person))].slice(0, COLUMNS);
  const found = ranked.filter((fact) => {
    const said = [fact.text, ...fact.about.map((index) => people[index].name)].join(" ").toLowerCase();
    return at(fact.truth ?? fact.runs.get(minds[0])) && words.every((word) => said.includes(word));
  });
  const cell = (person, fact) => {
    const stance = stanceOf(person, fact);
    const fresh = state.frame > 0 && stance !== stanceOf(person, fact, state.frame - 1);
    const staked = fact.about.some((index) => people[index] === person);
    const shown = stance || staked || fresh ? mark(stance, isWrong(stance, fact)) : "";
    return make("td", fresh ? { class: "fresh", title: "Just changed" } : {}, shown);
  };
  const heading = (name) => make("th", { scope: "col" }, make("span", { dir: "auto" }, name));
  const row = (fact) => make("tr", {}, make("th", { scope: "row" }, statement(fact)), ...columns.map((each) => cell(each, fact)));
  $("knowledge").classList.toggle("many", columns.length > Math.max(1, innerWidth / 140));
  $("knowledge").replaceChildren(
    make("thead", {}, make("tr", {}, heading("Situation"), ...columns.map((person) => heading(person.name)))),
    make("tbody", {}, ...found.slice(0, state.rows).map(row)),
  );
  const hidden = minds.length > COLUMNS ? ` ${COLUMNS} of ${minds.length} people: find a name to bring it to the front.` : "";
  $("count").textContent = `${Math.min(state.rows, found.length)} of ${found.length.toLocaleString()} situations.${hidden}`;
  $("more").hidden = found.length <= state.rows;
}

function showText() {
  const frame = frames[state.frame];
  const emphasised = (words) => words.split(/\*([^*\n]+)\*/).map((part, index) => (index % 2 ? make("em", {}, part) : part));
  const paragraphs = frame.text?.split(/\n\s*\n/).map((words) => make("p", { dir: "auto", class: frame.script ? "script" : "" }, ...emphasised(words)));
  $("prose").replaceChildren(
    make("h2", { dir: "auto" }, frame.label),
    make("p", { class: "aside" }, ...[frame.story, ...(frame.setting ?? [])].filter(Boolean).flatMap((name, index) => [index ? " · " : "", text(name)])),
    ...(paragraphs ?? [make("p", { class: "aside" }, "This moment is no scene, so it has no text.")]),
  );
  const changes = [];
  for (const fact of state.frame || frame.text ? ranked : []) {
    const truth = fact.truth?.find(([since]) => since === state.frame)?.[1];
    if (truth) changes.push([make("span", { class: "tag" }, TAGS[truth] ?? "true"), text(fact.text)]);
    for (const [person, run] of fact.runs) {
      const stance = run.find(([since]) => since === state.frame)?.[1];
      const says = stance ? ` now ${verb(stance)}: ` : " no longer holds: ";
      if (stance || (stance === "" && state.frame)) changes.push([mark(stance, isWrong(stance, fact)), make("span", {}, make("b", {}, text(person.name)), says, text(fact.text))]);
    }
  }
  const rest = changes.length > 60 ? [[`And ${changes.length - 60} more.`]] : changes.length ? [] : [["Nobody learned anything."]];
  $("changed").replaceChildren(...[...changes.slice(0, 60), ...rest].map((parts) => make("li", {}, ...parts)));
}

function show(changes = {}) {
  Object.assign(state, changes);
  const frame = frames[state.frame];
  for (const tab of document.querySelectorAll("[role=tab]")) {
    const panel = $(tab.getAttribute("aria-controls"));
    panel.hidden = panel.id !== state.view;
    tab.setAttribute("aria-selected", !panel.hidden);
    tab.tabIndex = panel.hidden ? -1 : 0;
  }
  $("slider").value = state.frame;
  $("moment").textContent = frame.story ? `${frame.label} of ${frame.story}` : frame.label;
  $("slider").setAttribute("aria-valuetext", $("moment").textContent);
  ({ grid: showGrid, eyes: showMind, threads: showThreads, plot: showPlot, text: showText })[state.view]();
}

function start() {
  const tabs = [...document.querySelectorAll("[role=tab]")];
  tabs.forEach((tab, index) => {
    tab.onclick = () => show({ view: tab.getAttribute("aria-controls") });
    tab.onkeydown = ({ key }) => {
      const next = tabs.at({ ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[key] ?? index);
      if (next !== tab) [next.focus(), next.click()];
    };
  });
  $("slider").oninput = () => show({ frame: Number($("slider").value) });
  $("back").onclick = () => show({ frame: Math.max(state.frame - 1, 0) });
  $("forward").onclick = () => show({ frame: Math.min(state.frame + 1, frames.length - 1) });
  $("search").oninput = () => show({ rows: ROWS });
  $("more").onclick = () => show({ rows: state.rows + ROWS });
  $("person").append(...minds.map((person, index) => new Option(person.name, index)));
  $("story")?.append(...atlas.plots.map((plot, index) => new Option(plot.title, index)));
  for (const select of document.querySelectorAll("select")) select.onchange = () => show();
  dark.onchange = window.onresize = () => show();

  const keys = Object.keys(VERBS).map((stance) => [mark(stance), verb(stance)]);
  if (!atlas.as) keys.push([mark("believes", true), " wrongly"], [mark(""), "has a stake, and no idea"]);
  keys.push([make("span", { class: "mark fresh", style: "border: 0" }), "just changed"]);
  $("legend").append(...keys.map(([symbol, meaning]) => make("li", {}, symbol, ` ${meaning}`)));
  show();
}
