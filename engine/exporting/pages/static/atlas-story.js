// The timeline, and the text of one moment.
function timelineView(atlas, here) {
  const search = atlas.search(here.q);
  const isFound = (step) => search.hasText(`${step.summary} ${atlas.titleOf(step.frame)}`);
  const stepsAt = (frame) => (atlas.stepsOf.get(frame) ?? []).filter(isFound);
  const frames = inHeadedOrder(atlas).filter((frame) => stepsAt(frame).length || search.hasText(`${atlas.titleOf(frame)} ${here.q && wordsOf(atlas.frames[frame].text)}`));
  if (atlas.frames.length === 1) return nothing("Nothing has happened yet.");
  if (!frames.length) return unfound(here);
  // A mark stands above its steps, so its date is theirs to give.
  const dates = frames.map((frame) => (frame && atlas.isMark(frame) ? "" : atlas.frames[frame].date));
  const isNow = (frame) => frame === here.frame || (frame > atlas.frameBefore(here.frame) && frame < here.frame);
  const entry = (frame, index) => {
    const { named, name, flashback } = atlas.frames[frame];
    const date = dates[index] !== dates.findLast((earlier, at) => earlier && at < index) && dates[index];
    const href = here.href({ view: "text", frame });
    const [steps, more] = paged(here, stepsAt(frame).filter((step) => step.summary !== name || !named), "steps", 8);
    const line = (step) => make("p", {}, named ? isolated(step.summary) : make("a", { href, dir: "auto" }, step.summary), step.skipped && aside("Skipped: ", isolated(step.skipped)));
    return make(
      "li",
      { class: `${named ? "named" : ""} ${isNow(frame) ? "now" : ""} ${(atlas.isMark(frame) ? atlas.frameBefore(frame) + 1 : frame) > here.frame ? "ahead" : ""}`, "aria-current": frame === here.frame && "step" },
      date && make("p", { class: "kicker" }, date),
      named && make("h2", {}, momentLink(atlas, here, frame), flashback && tag("a flashback")),
      steps.map(line),
      more,
    );
  };
  return make("ol", { class: "timeline" }, frames.map(entry));
}

// A mark is the heading of the steps that lead up to it.
function inHeadedOrder(atlas) {
  const place = (frame) => (frame && atlas.isMark(frame) ? atlas.frameBefore(frame) + 0.5 : frame);
  return [...atlas.frames.keys()].sort((one, other) => place(one) - place(other));
}

function textView(atlas, here) {
  const frame = atlas.frames[here.frame];
  const setting = [frame.story, frame.date, frame.place].filter(Boolean).map(isolated);
  const present = (frame.present ?? []).map((index) => personLink(atlas, here, atlas.people[index]));
  const article = make(
    "article",
    {},
    make("h2", { dir: "auto" }, frame.name, frame.flashback && tag("a flashback")),
    setting.length + present.length > 0 && aside(parted([...setting, ...present], " · ")),
    frame.text ? [frame.text.map((words) => paragraph(words, frame.script)), neighbours(atlas, here)] : happenings(atlas, here),
  );
  return make("div", { class: "reading" }, article, here.frame > 0 && (frame.text || !atlas.player) && make("aside", { class: "card" }, make("h2", {}, "What this changed"), changes(atlas, here)));
}

// The scenes before and after it in its own story, in the order of telling.
function neighbours(atlas, here) {
  const own = atlas.frames.filter((frame) => frame.text && frame.story === atlas.frames[here.frame].story);
  const told = own.toSorted((one, other) => (one.order < other.order ? -1 : 1)).map((frame) => atlas.frames.indexOf(frame));
  const link = (offset, words) => {
    const frame = told[told.indexOf(here.frame) + offset];
    return frame !== undefined && make("a", { class: "button", href: here.href({ frame }) }, words);
  };
  return make("nav", { class: "neighbours", "aria-label": "Scenes" }, link(-1, "‹ The scene before"), link(1, "The next scene ›"));
}

function happenings(atlas, here) {
  const since = atlas.frameBefore(here.frame);
  const all = atlas.steps.filter((step) => step.frame > since && step.frame <= here.frame && step.summary !== atlas.frames[step.frame].name);
  const [steps, more] = paged(here, all, "steps");
  const scenes = [...atlas.frames.keys()].filter((frame) => atlas.frames[frame].text);
  const nearest = scenes.findLast((frame) => frame < here.frame) ?? scenes[0];
  return [
    here.frame === 0 && make("p", {}, "Nothing has happened yet. ", make("a", { href: here.href({ view: atlas.player ? "mind" : "grid" }) }, "See how things stand"), "."),
    steps.map((step) => make("p", { dir: "auto" }, step.summary)),
    more,
    aside("No scene tells of this moment.", nearest !== undefined && [" The nearest is ", momentLink(atlas, here, nearest), "."]),
  ];
}

function changes(atlas, here) {
  const before = atlas.frameBefore(here.frame);
  const moved = (fact) => [...fact.cells.keys()].filter((person) => atlas.isFresh(person, fact, here.frame));
  const hasTurned = (fact) => atlas.truth(fact, here.frame) !== atlas.truth(fact, before);
  const [facts, more] = paged(here, atlas.ranked.filter((fact) => hasTurned(fact) || moved(fact).length), "situations");
  const line = (fact) => {
    const truth = atlas.truth(fact, here.frame);
    const byStance = Map.groupBy(truth === "public" ? [] : moved(fact), (person) => verbOf(atlas.cell(person, fact, here.frame)));
    const group = ([verb, people]) => {
      const names = people.map((person) => make("a", { href: here.href({ fact: fact.key, holder: person.name }), dir: "auto" }, person.name));
      return make("p", { class: "aside" }, mark(atlas.cell(people[0], fact, here.frame)), atlas.player ? ` ${capital(verb)}` : [` Now ${verb}: `, parted(names, ", ")]);
    };
    return make("li", {}, make("div", {}, factLink(atlas, here, fact), hasTurned(fact) && truth === "true" && tag("now so", "fresh"), [...byStance].map(group)));
  };
  return facts.length ? [make("ul", { class: "plain" }, facts.map(line)), more] : aside("Nobody learned anything here.");
}
