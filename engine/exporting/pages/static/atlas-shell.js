// The atlas's frame: its tabs, its clock, its search and its panel. All that they show follows from the address.
const AUTHORS_VIEWS = {
  grid: { name: "Who knows", draw: gridView, searches: true, captioned: true },
  mind: { name: "One mind", draw: mindView, searches: true, captioned: true },
  threads: { name: "Threads", draw: threadsView, searches: true, captioned: true },
  plot: { name: "Plot", draw: plotView },
  timeline: { name: "Timeline", draw: timelineView, searches: true },
  text: { name: "Text", draw: textView },
};
const PLAYERS_VIEWS = {
  mind: { name: "Beliefs", draw: mindView, searches: true },
  people: { name: "People", draw: peopleView, searches: true },
  timeline: AUTHORS_VIEWS.timeline,
  text: { name: "Memories", draw: textView },
};

function readAddress(atlas, views) {
  const fields = new URLSearchParams(location.hash.slice(1));
  const frame = atlas.frames.findIndex(({ when }) => when === fields.get("at"));
  const state = {
    view: Object.hasOwn(views, fields.get("view")) ? fields.get("view") : Object.keys(views)[0],
    frame: frame < 0 ? atlas.frames.length - 1 : frame,
    who: fields.get("who"),
    story: fields.get("story"),
    chart: fields.has("chart") ? fields.getAll("chart") : null,
    q: fields.get("q") ?? "",
    pages: Math.max(parseInt(fields.get("pages")) || 1, 1),
  };
  // A link closes the panel unless it says otherwise, and another view starts afresh.
  const href = (changes) => {
    const afresh = changes.view && changes.view !== state.view ? { q: "", pages: 1 } : {};
    const { frame, chart, pages, ...rest } = { ...state, ...afresh, ...changes };
    const charted = chart ? (chart.length ? chart : [""]).map((key) => ["chart", key]) : [];
    const given = Object.entries({ ...rest, at: atlas.frames[frame].when, pages: pages > 1 && pages }).filter(([, value]) => value);
    return `#${new URLSearchParams([...given, ...charted])}`;
  };
  return { ...state, fact: fields.get("fact"), holder: fields.get("holder"), href, go: (changes) => (location.hash = href(changes)) };
}

function clockOf(atlas) {
  const slider = make("input", { type: "range", min: 0, max: atlas.frames.length - 1, "aria-label": "Moment" });
  const option = (frame, index) => make("option", { value: index }, frame.named ? atlas.titleOf(index) : `${frame.name}: ${atlas.captionOf(index).replace(/^(.{80}\S{0,20})\s.*/su, "$1…")}`);
  const list = make("select", { "aria-label": "Go to a moment" }, atlas.frames.map(option));
  const [earlier, later] = [make("button", { "aria-label": "Earlier" }, "‹"), make("button", { "aria-label": "Later" }, "›")];
  return { slider, list, earlier, later, element: make("div", { class: "clock" }, earlier, slider, later, list) };
}

function mountAtlas(root, atlas) {
  const views = atlas.player ? PLAYERS_VIEWS : AUTHORS_VIEWS;
  const tabs = Object.entries(views).map(([id, { name }]) => make("a", { "data-view": id }, name));
  const [title, kicker] = atlas.player ? [atlas.people[0].name, atlas.title] : [atlas.title, "An atlas of who knows what"];
  const clock = clockOf(atlas);
  const search = make("input", { type: "search", placeholder: "Find words or a name", "aria-label": "Find words or a name" });
  const main = make("main", { tabindex: -1 });
  const [panel, close] = [make("div", {}), make("button", { class: "close", "aria-label": "Close" }, "×")];
  const dialog = make("dialog", { "aria-labelledby": "panel-title" }, close, panel);
  const heading = make("div", {}, make("p", { class: "kicker", dir: "auto" }, kicker), make("h1", { dir: "auto" }, title));
  root.classList.add("atlas");
  root.replaceChildren(make("header", {}, heading, make("nav", { "aria-label": "Views" }, tabs), clock.element, search), main, dialog);

  let here, drawn;
  function drawView() {
    const key = document.activeElement?.dataset.key;
    const isElsewhere = !drawn || drawn.view !== here.view || drawn.who !== here.who || (here.view === "text" && drawn.frame !== here.frame);
    const scrolled = isElsewhere ? [0, 0] : [main.scrollLeft, main.scrollTop];
    for (const old of main.querySelectorAll(".chart")) echarts.dispose(old);
    main.replaceChildren(make("div", { class: `view ${here.view}-view` }, views[here.view].captioned && caption(atlas, here), views[here.view].draw(atlas, here)));
    main.scrollTo(...scrolled);
    if (drawn?.frame !== here.frame || isElsewhere) main.querySelector("[aria-current]")?.scrollIntoView({ block: "center" });
    const focused = key && [...main.querySelectorAll("[data-key]")].find((control) => control.dataset.key === key);
    if (focused || (drawn && document.activeElement === document.body)) (focused || main).focus({ preventScroll: true });
    drawn = here;
  }

  function show(force = false) {
    here = readAddress(atlas, views);
    for (const tab of tabs) {
      tab.href = here.href({ view: tab.dataset.view });
      tab.setAttribute("aria-current", tab.dataset.view === here.view && "page");
    }
    clock.slider.value = clock.list.value = here.frame;
    clock.slider.setAttribute("aria-valuetext", atlas.titleOf(here.frame));
    if (search.value !== here.q) search.value = here.q;
    search.hidden = !views[here.view].searches;
    if (!here.fact && dialog.open) dialog.close();
    if (force || drawn?.href({}) !== here.href({})) drawView();
    if (here.fact) {
      panel.replaceChildren(make("div", {}, panelView(atlas, here)));
      if (dialog.open) close.focus();
      else dialog.showModal();
    }
  }

  // Typing and dragging change the address with no step for Back to take.
  const adjust = (changes) => [history.replaceState(null, "", here.href(changes)), show()];
  let isDragging = false;
  clock.slider.oninput = () => {
    if (!isDragging) history.pushState(null, "", location.hash || "#");
    isDragging = true;
    adjust({ frame: Number(clock.slider.value) });
  };
  clock.slider.onchange = () => (isDragging = false);
  clock.list.onchange = () => here.go({ frame: Number(clock.list.value) });
  clock.earlier.onclick = () => here.go({ frame: Math.max(here.frame - 1, 0) });
  clock.later.onclick = () => here.go({ frame: Math.min(here.frame + 1, atlas.frames.length - 1) });
  search.oninput = () => adjust({ q: search.value, pages: 1 });
  close.onclick = () => here.go({});
  dialog.oncancel = (event) => [event.preventDefault(), here.go({})];
  dialog.addEventListener("click", ({ target }) => target === dialog && here.go({}));
  addEventListener("hashchange", () => show());
  dark.addEventListener("change", () => show(true));
  let width = innerWidth; // A phone's keyboard changes only the height.
  addEventListener("resize", () => width !== innerWidth && [(width = innerWidth), show(true)]);
  show();
}
