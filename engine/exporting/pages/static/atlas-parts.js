// The small parts that the views share. A view is a function of an Atlas and of `here`, which has the frame,
// the other fields of the address, and `href(changes)` and `go(changes)` for leading elsewhere.
const VERBS = { knows: "knows", believes: "believes", suspects: "suspects", disbelieves: "disbelieves", better: "knows better", sure: "is sure", rejects: "doesn't believe", dropped: "has given it up" };
const TAGS = { false: "untrue", past: "no longer so", later: "not yet", open: "undecided", public: "common knowledge" };
const PAGE = 40;

const isolated = (words) => make("bdi", {}, words);
const aside = (...words) => make("p", { class: "aside" }, words);
const nothing = (...words) => make("p", { class: "nothing" }, words);
const tag = (words, kind = "") => words && make("span", { class: `tag ${kind}` }, words);
const parted = (parts, between) => parts.filter(Boolean).map((part, index) => [index > 0 && between, part]);
const verbOf = (cell) => (cell ? VERBS[cell.stance] + (cell.mistaken ? ", wrongly" : "") : "has no idea");
const capital = (words) => words[0].toUpperCase() + words.slice(1);

// Each stance has a shape of its own, so that none rests on colour.
const mark = (cell) => make("span", { class: `mark ${cell?.stance ?? "unaware"}${cell?.mistaken ? " wrong" : ""}`, "aria-hidden": true });

function paragraph(runs, isScript) {
  const emphasised = ([words, italic, bold]) => {
    const slanted = italic ? make("em", {}, words) : words;
    return bold ? make("strong", {}, slanted) : slanted;
  };
  return make("p", { dir: "auto", class: isScript && "script" }, Array.isArray(runs) ? runs.map(emphasised) : runs);
}

function personLink(atlas, here, person) {
  const href = here.href(atlas.player ? { view: "people", q: person.name } : { view: "mind", who: person.name });
  return make("a", { href, dir: "auto" }, person.name);
}

function factLink(atlas, here, fact, holder) {
  const truth = atlas.truth(fact, here.frame);
  const href = here.href({ fact: fact.key, holder: holder?.name });
  return make("span", { class: "statement" }, make("a", { href, dir: "auto" }, fact.text), " ", tag(TAGS[truth], truth));
}

function momentLink(atlas, here, frame) {
  return make("a", { href: here.href({ view: "text", frame }), dir: "auto" }, atlas.titleOf(frame));
}

function caption(atlas, here) {
  const words = atlas.captionOf(here.frame);
  return words && make("p", { class: "caption pinned" }, make("span", { class: "kicker" }, "Just now "), isolated(words));
}

// A control that leads somewhere. Its key lets it keep the focus when its view is drawn again.
function choice(label, key, options, chosen, go) {
  const select = make("select", { "data-key": key }, options.map((name) => make("option", { selected: name === chosen, value: name }, name)));
  select.onchange = () => go(select.value);
  return make("label", { class: "choice" }, make("span", {}, label), select);
}

// The first pages of a long list, and a line that says so.
function paged(here, items, noun, size = PAGE) {
  const shown = items.slice(0, size * here.pages);
  const more = make("a", { class: "button", "data-key": "more", href: here.href({ pages: here.pages + 1 }) }, "Show more");
  const count = `${shown.length.toLocaleString()} of ${items.length.toLocaleString()} ${noun}. `;
  return [shown, shown.length < items.length && make("p", { class: "aside pinned" }, count, more)];
}

const unfound = (here) => nothing("Nothing here matches “", isolated(here.q.trim()), "”.");
