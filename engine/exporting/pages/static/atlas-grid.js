// Who knows: situations against people.
const COLUMNS = 40;

function gridView(atlas, here) {
  const search = atlas.search(here.q);
  const facts = atlas.ranked.filter((fact) => atlas.truth(fact, here.frame));
  const found = facts.filter((fact) => search.hasFact(fact, here.frame));
  const named = search.people.length > 0 && aside("See the mind of ", parted(search.people.slice(0, 8).map((person) => personLink(atlas, here, person)), ", "), ".");
  if (!facts.length) return nothing("There are no situations ", atlas.facts.length ? "yet at this moment." : "in this world yet.");
  if (!found.length) return [named, unfound(here)];

  const columns = [...new Set([...search.people, ...atlas.minds])].slice(0, COLUMNS);
  const [rows, more] = paged(here, found, "situations");
  const heading = (person) => make("th", { scope: "col", class: search.people.includes(person) && "found" }, personLink(atlas, here, person), valueAt(person.dead, here.frame) && tag("dead"));
  const row = (fact) => make("tr", {}, make("th", { scope: "row" }, factLink(atlas, here, fact)), columns.map((person) => gridCell(atlas, here, person, fact)));
  const table = make(
    "table",
    { class: `grid${columns.length > Math.max(1, innerWidth / 150) ? " many" : ""}`, "aria-label": "Who knows what" },
    make("thead", {}, make("tr", {}, make("th", { scope: "col" }, "Situation"), columns.map(heading))),
    make("tbody", {}, rows.map(row)),
  );
  walkable(table);
  const cut = atlas.minds.length > COLUMNS && make("p", { class: "aside pinned" }, `${COLUMNS} of ${atlas.minds.length} people. Find a name to bring it to the front.`);
  return [named, table, more, cut, legend()];
}

function gridCell(atlas, here, person, fact) {
  const cell = atlas.cell(person, fact, here.frame);
  const fresh = atlas.isFresh(person, fact, here.frame);
  const label = `${person.name} ${verbOf(cell)}${fresh ? " (just changed)" : ""}`;
  const href = here.href({ fact: fact.key, holder: person.name });
  return make("td", { class: fresh && "fresh" }, make("a", { href, "aria-label": label, title: label }, (cell || fresh || fact.about.includes(person)) && mark(cell)));
}

// The table is one stop for Tab, and the arrow keys move within it.
function walkable(table) {
  const links = table.querySelectorAll("a");
  for (const link of links) link.tabIndex = -1;
  let stop = table.querySelector("td a") ?? links[0];
  stop.tabIndex = 0;
  table.addEventListener("focusin", ({ target }) => {
    [stop.tabIndex, target.tabIndex, stop] = [-1, 0, target];
  });
  table.onkeydown = (event) => {
    const [down, across] = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key] ?? [];
    if (down === undefined || event.altKey) return;
    const cell = event.target.closest("td, th");
    table.rows[cell.parentElement.rowIndex + down]?.cells[cell.cellIndex + across]?.querySelector("a")?.focus();
    event.preventDefault();
  };
}

function legend() {
  const stances = ["knows", "believes", "suspects", "disbelieves", "better"].map((stance) => [mark({ stance }), VERBS[stance]]);
  const others = [[mark({ stance: "believes", mistaken: true }), "wrongly"], [mark(null), "has a stake, and no idea"], [make("span", { class: "mark fresh" }), "just changed"]];
  return make("ul", { class: "legend pinned", "aria-label": "Key" }, [...stances, ...others].map((parts) => make("li", {}, parts)));
}
