// The atlas's three charts. Each has a list under it that says the same in words.
const THOUGHTS = 9;
const LINES = {
  knows: ["knows", 4, "solid"],
  sure: ["knows", 4, "solid"],
  believes: ["believes", 2.5, [9, 4]],
  suspects: ["suspects", 2, [2, 4]],
  disbelieves: ["disbelieves", 2, [9, 3, 2, 3]],
  rejects: ["disbelieves", 2, [9, 3, 2, 3]],
  causes: ["slate", 2.5, "solid"],
  foreshadows: ["plum", 2, [2, 4]],
  "builds suspense": ["disbelieves", 2, [9, 4]],
  "is taken up in": ["believes", 2, [9, 4]],
};
const HEIGHTS = { beginning: 0, hook: 0, side: 1, rising: 1.4, deepening: 1.8, climax: 3, falling: 0.9, aftermath: 0.9, ending: 0.2, closing: 0 };
const SYMBOLS = Object.entries({ circle: "●", rect: "■", triangle: "▲", diamond: "◆", emptyCircle: "○", emptyRect: "□" });
const charted = new Set(ranked.filter((fact) => fact.peak).slice(0, 5));

function line(kind, fields = {}) {
  const [name, width, type] = LINES[kind];
  return { color: colour(name), width, type, opacity: 1, ...fields };
}

// A graph whose nodes have their places already, in pixels.
function drawGraph(element, height, nodes, links, fields = {}) {
  element.style.height = `${height}px`;
  const hidden = (max) => ({ show: false, min: 0, max });
  return draw(element, {
    grid: { left: 0, right: 0, top: 0, bottom: 0 },
    xAxis: hidden(element.clientWidth),
    yAxis: { ...hidden(height), inverse: true },
    series: { type: "graph", coordinateSystem: "cartesian2d", data: nodes.map((node, id) => ({ name: `n${id}`, ...node })), links, emphasis: { disabled: true }, ...fields },
  });
}

function showMind() {
  const person = minds[$("person").value];
  const held = ranked.map((fact) => [fact, person && stanceOf(person, fact)]).filter(([, stance]) => stance);
  $("portrait").textContent = person?.about ?? "";
  const rest = held.length > 200 ? [make("li", {}, `And ${held.length - 200} more, which the grid can find.`)] : held.length ? [] : [make("li", {}, "Nothing yet.")];
  $("thoughts").replaceChildren(...held.slice(0, 200).map(([fact, stance]) => make("li", {}, mark(stance, isWrong(stance, fact)), statement(fact))), ...rest);
  if (!person) return;

  const shown = held.slice(0, THOUGHTS);
  const others = [...new Set(shown.flatMap(([fact]) => fact.about))].filter((index) => people[index] !== person).slice(0, 12);
  const width = $("mind").clientWidth;
  const height = Math.max(shown.length * 66, others.length * 46, 160) + 24;
  const spread = (index, count) => 12 + ((index + 0.5) * (height - 24)) / count;
  const box = (words, x, y, size, fill, ink) => ({
    value: [x, y],
    symbol: "rect",
    symbolSize: size,
    itemStyle: { color: fill, opacity: 1 },
    label: { show: true, formatter: () => words, color: ink, fontSize: 13, lineHeight: 16, width: size[0] - 16, height: size[1] - 4, overflow: "break", lineOverflow: "truncate" },
  });
  const [left, middle, right] = [width * 0.39, width * 0.57, width * 0.75];
  const nodes = [box(person.name, 72, height / 2, [120, 56], colour("believes"), colour("card"))];
  const links = [];
  const point = (x, y) => nodes.push({ value: [x, y], symbolSize: 0 }) - 1;
  const from = point(132, height / 2);
  const ends = others.map((index, row) => {
    nodes.push(box(people[index].name, width - 72, spread(row, others.length), [120, 38], colour("wash"), colour("ink")));
    return point(width - 132, spread(row, others.length));
  });
  shown.forEach(([fact, stance], row) => {
    const y = spread(row, shown.length);
    const label = { show: true, position: "insideEndTop", distance: [8, 7], formatter: () => verb(stance) + (isWrong(stance, fact) ? ", wrongly" : ""), color: line(stance).color, fontSize: 12, fontWeight: 600 };
    nodes.push(box(fact.text, middle, y, [right - left, 54], colour("wash"), colour("ink")));
    const [bend, start, end] = [point(left - 130, y), point(left, y), point(right, y)];
    links.push({ source: from, target: bend, lineStyle: line(stance) }, { source: bend, target: start, lineStyle: line(stance), label });
    const about = fact.about.filter((index) => others.includes(index));
    links.push(...about.map((index) => ({ source: end, target: ends[others.indexOf(index)], lineStyle: { color: colour("soft"), opacity: 0.45 } })));
  });
  drawGraph($("mind"), height, nodes, links);
}

function showThreads() {
  const threads = ranked.filter((fact) => fact.peak).slice(0, 40);
  const sample = atlas.weighed.findLastIndex((frame) => frame <= state.frame);
  const lines = threads.filter((fact) => charted.has(fact));
  const tint = (fact) => palette()[lines.indexOf(fact) % 6] ?? colour("soft");
  const series = lines.map((fact, index) => ({
    type: "line",
    data: atlas.weighed.map((frame, at) => [frame, fact.weights[at]]),
    step: "end",
    color: tint(fact),
    symbol: SYMBOLS[index % 6][0],
    symbolSize: 9,
    lineStyle: { width: 2.5, type: ["solid", [9, 4], [2, 4]][index % 3] },
  }));
  const markLine = { symbol: "none", silent: true, label: { show: false }, lineStyle: { color: colour("accent"), type: "solid" }, data: [{ xAxis: state.frame }] };
  const short = (frame) => (frames[frame]?.text ? frames[frame].label.replace(/.*scene /i, "Sc. ") : frame ? "" : "Opening");
  draw($("weights"), {
    grid: { left: 36, right: 44, top: 30, bottom: 30 },
    xAxis: axis({ min: 0, max: Math.max(frames.length - 1, 1), interval: Math.ceil(frames.length / 24), splitLine: { show: false }, axisLabel: { formatter: short, hideOverlap: true } }),
    yAxis: axis({ name: "Weight", position: "right", axisLine: { onZero: false, show: false }, nameTextStyle: { color: colour("soft") } }),
    series: [...series, { type: "line", markLine }],
  });
  const focused = document.activeElement.id;
  $("ranking").replaceChildren(
    ...threads.map((fact, index) => {
      const box = make("input", { type: "checkbox", id: `thread-${index}` });
      box.checked = charted.has(fact);
      box.onchange = () => [charted[box.checked ? "add" : "delete"](fact), show()];
      const number = make("span", { class: "number", style: `color: ${tint(fact)}`, "aria-hidden": true }, SYMBOLS[lines.indexOf(fact) % 6]?.[1] ?? "");
      return make("li", {}, make("label", {}, box, number, statement(fact), make("span", { class: "end" }, fact.weights[sample].toFixed(2))));
    }),
  );
  if (focused.startsWith("thread-")) $(focused).focus();
}

// With no plan, the scenes stand for the beats, and each leads to the next on its thread.
function beatsOf(plot) {
  if (plot.beats.length) return plot.beats;
  const scenes = frames.filter((frame) => frame.story === plot.title);
  return scenes.map((scene, index) => {
    const next = scenes.findIndex((later, at) => at > index && scene.focus !== null && later.focus === scene.focus);
    return { number: index + 1, stage: scene.role, description: facts[scene.focus]?.text ?? scene.label, links: next < 0 ? [] : [["is taken up in", next]] };
  });
}

function showPlot() {
  const plot = atlas.plots[$("story").value];
  const beats = plot ? beatsOf(plot) : [];
  const written = frames.slice(0, state.frame + 1).filter((frame) => frame.story === plot?.title).length;
  const how = plot?.beats.length ? "Solid lines are causes, dotted ones foreshadow, and dashed ones build suspense." : "It has no plan, so lines join the scenes on each thread.";
  $("plotted").textContent = beats.length ? `${how} Filled circles are written by this moment.` : "There is no story yet.";
  $("arc").style.width = `max(100%, ${beats.length * 64}px)`;
  const step = $("arc").clientWidth / beats.length;
  const nodes = beats.map((beat, index) => ({
    value: [(index + 0.5) * step, 280 - HEIGHTS[beat.stage] * 70],
    symbolSize: 34,
    itemStyle: { color: colour(beat.number <= written ? "accent" : "card"), borderColor: colour("accent"), borderWidth: 2, opacity: 1 },
    label: { show: true, formatter: () => `${beat.number}`, color: colour(beat.number <= written ? "card" : "ink"), fontWeight: 700 },
  }));
  const stages = beats.map((beat, index) => ({ value: [nodes[index].value[0], 325], symbolSize: 0, label: { show: true, formatter: () => beat.stage, color: colour("soft"), fontSize: 11 } }));
  const curve = (kind, span) => (kind === "causes" ? (span > 1 ? -0.12 : 0) : 0.22);
  const links = beats.flatMap((beat, source) => beat.links.map(([kind, target]) => ({ source, target, lineStyle: line(kind, { curveness: curve(kind, target - source) }) })));
  drawGraph($("arc"), 345, [...nodes, ...stages], links, { edgeSymbol: ["none", "arrow"] });
  $("beats").replaceChildren(
    ...beats.map((beat) => {
      const leads = [beat.stage, ...beat.links.map(([kind, target]) => `${kind} ${beats[target].number}`)].join(" · ");
      return make("li", {}, make("span", { class: "number" }, `${beat.number}`), make("span", {}, text(beat.description), " ", make("span", { class: "aside" }, leads)));
    }),
  );
}
