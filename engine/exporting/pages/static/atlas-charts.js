// Threads and the plot. Each chart has a list under it that says the same in words, and leads to the same places.
const CHARTED = 5;
const SYMBOLS = Object.entries({ circle: "●", rect: "■", triangle: "▲", diamond: "◆", emptyCircle: "○", emptyRect: "□" });
const EDGES = { causes: ["slate", 2.5, "solid"], foreshadows: ["plum", 2, [2, 4]], "builds suspense": ["disbelieves", 2, [9, 4]], "is taken up in": ["believes", 2, [9, 4]] };
const HEIGHTS = { beginning: 0, hook: 0, side: 1, rising: 1.4, deepening: 1.8, climax: 3, falling: 0.9, aftermath: 0.9, ending: 0.2, closing: 0 };

// It is drawn once it is in the page, and so has a size.
function chart(attributes, optionOf, onClick) {
  const element = make("div", { class: "chart", role: "img", ...attributes });
  queueMicrotask(() => element.isConnected && draw(element, optionOf(element)).on("click", onClick));
  return element;
}

function threadsView(atlas, here) {
  const weightOf = (fact) => valueAt(fact.weight, here.frame);
  const isOpen = (fact) => Boolean(valueAt(fact.thread, here.frame)?.[0]);
  const wasOpen = (fact) => fact.thread.some(([frame, state]) => frame <= here.frame && state?.[0]);
  const search = atlas.search(here.q);
  // An untruth that is still believed, and has no weight, has given way to the truth that it goes against.
  const hasEnded = (fact) => wasOpen(fact) && ![...fact.cells.keys()].some((person) => atlas.cell(person, fact, here.frame)?.mistaken);
  const threads = atlas.ranked.filter((fact) => weightOf(fact) || (weightOf(fact) === 0 && hasEnded(fact)));
  if (!threads.length) return nothing("There is no thread at this moment: everyone knows the same things.");
  const found = threads.filter((fact) => search.hasFact(fact, here.frame));
  if (!found.length) return unfound(here);

  found.sort((one, other) => isOpen(other) - isOpen(one) || wasOpen(other) - wasOpen(one) || weightOf(other) - weightOf(one));
  const lines = here.chart === null ? found.slice(0, CHARTED) : atlas.facts.filter((fact) => here.chart.includes(fact.key));
  const groups = Map.groupBy(found, (fact) => (isOpen(fact) ? "Open" : wasOpen(fact) ? "Closed" : "With nobody's stake at risk"));
  const section = ([heading, facts]) => {
    const [shown, more] = paged(here, facts, "of these");
    return make("section", { "aria-label": heading }, make("h2", {}, `${heading} (${facts.length})`), make("ol", { class: "plain" }, shown.map((fact) => threadLine(atlas, here, fact, lines))), more);
  };
  const weighed = atlas.weighed.findLast((frame) => frame <= here.frame);
  const unweighed = atlas.facts.some((fact) => weightOf(fact) === null);
  return [
    aside(
      "A thread is open while someone with a stake in it lacks it. It weighs more the more that matters, and drops when they learn. ",
      weighed !== here.frame && ["These were last weighed at ", momentLink(atlas, here, weighed), ". "],
      unweighed && `Only the ${threads.filter(weightOf).length} heaviest were weighed.`,
    ),
    atlas.frames.length > 1 && weightsChart(atlas, here, lines),
    [...groups].map(section),
  ];
}

function threadLine(atlas, here, fact, lines) {
  const place = lines.indexOf(fact);
  const box = make("input", { type: "checkbox", checked: place >= 0, "data-key": `chart ${fact.key}`, "aria-label": `Chart: ${fact.text}` });
  box.onchange = () => here.go({ chart: (box.checked ? [...lines, fact] : lines.toSpliced(place, 1)).map(({ key }) => key) });
  const symbol = make("span", { class: "symbol", style: `color: ${palette()[place % 6]}`, "aria-hidden": true }, SYMBOLS[place % 6]?.[1]);
  const said = valueAt(fact.thread, here.frame)?.[1] ?? "There is no gap left.";
  const weight = make("span", { class: "end", title: "Its weight" }, valueAt(fact.weight, here.frame).toFixed(2));
  return make("li", {}, atlas.frames.length > 1 && [box, symbol], make("div", {}, factLink(atlas, here, fact), aside(isolated(said))), weight);
}

function weightsChart(atlas, here, lines) {
  const last = atlas.frames.length - 1;
  const optionOf = (element) => {
    const series = lines.map((fact, index) => ({
      type: "line",
      data: atlas.weighed.map((frame) => [frame, valueAt(fact.weight, frame)]),
      step: "end",
      color: palette()[index % 6],
      symbol: SYMBOLS[index % 6][0],
      symbolSize: element.clientWidth / atlas.weighed.length > 20 ? 10 : 6,
      lineStyle: { width: 2.5, type: ["solid", [9, 4], [2, 4]][index % 3] },
    }));
    const markLine = { symbol: "none", silent: true, label: { show: false }, lineStyle: { color: colour("accent"), type: "solid" }, data: [{ xAxis: here.frame }] };
    const named = atlas.frames.flatMap((frame, index) => (frame.named ? [index] : []));
    const axisLabel = { customValues: named, formatter: (frame) => atlas.frames[frame].name, hideOverlap: true, width: 76, overflow: "break", verticalAlign: "top", margin: 10, lineHeight: 15 };
    return {
      grid: { left: 40, right: 44, top: 30, bottom: 48 },
      xAxis: axis({ min: 0, max: last, splitLine: { show: false }, axisTick: { customValues: named }, axisLabel }),
      yAxis: axis({ name: "Weight", position: "right", axisLine: { onZero: false, show: false }, nameTextStyle: { color: colour("soft") } }),
      series: [...series, { type: "line", markLine }],
    };
  };
  const open = ({ seriesIndex, value }) => here.go({ frame: value[0], fact: lines[seriesIndex].key });
  return chart({ "aria-label": "Each thread's weight over time. The lists below give the weights at this moment." }, optionOf, open);
}

function plotView(atlas, here) {
  const plot = atlas.plots.find(({ title }) => title === here.story) ?? atlas.plots.find(({ title }) => title === atlas.frames[here.frame].story) ?? atlas.plots[0];
  if (!plot) return nothing("There is no story in this world yet, so there is no plot. ", make("a", { href: here.href({ view: "timeline" }) }, "The timeline"), " has what has happened.");
  const stories = choice("Story", "story", atlas.plots.map(({ title }) => title), plot.title, (story) => here.go({ story }));
  if (!plot.beats.length) return [stories, nothing("This story has no plan and no scene yet.")];
  const isPlanned = plot.beats.some((beat) => beat.links.some(([kind]) => kind === "causes"));
  const key = isPlanned ? "Solid lines are causes, dotted ones foreshadow, and dashed ones build suspense." : "It has no plan, so lines join the scenes on each thread.";
  const beatLine = (beat, index) => {
    const leads = [beat.stage, ...beat.links.map(([kind, number]) => `${kind} ${number}`)].join(" · ");
    const scene = beat.frame === null ? "not written yet" : make("a", { href: here.href({ view: "text", frame: beat.frame }) }, "Read the scene");
    return [
      beat.chapter && beat.chapter !== plot.beats[index - 1]?.chapter && make("li", {}, make("h2", { dir: "auto" }, beat.chapter)),
      make("li", { tabindex: -1, "data-beat": beat.number }, make("span", { class: "number" }, `${beat.number}`), make("div", {}, isolated(beat.text), aside(`${leads} · `, scene))),
    ];
  };
  const list = make("ol", { class: "plain" }, plot.beats.map(beatLine));
  const open = ({ data: { beat } }) => {
    if (beat?.frame === null) list.querySelector(`[data-beat="${beat.number}"]`).focus();
    else if (beat) here.go({ view: "text", frame: beat.frame });
  };
  const arc = chart({ style: `height: 19rem; min-width: ${plot.beats.length * 64}px`, "aria-label": "The plot. The list below says the same." }, () => arcOf(plot.beats, here.frame), open);
  return [stories, aside(key, " Filled circles have happened by this moment."), make("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": "Graph" }, arc), list];
}

function arcOf(beats, frame) {
  const nodes = beats.map((beat, index) => {
    const isPast = beat.frame !== null && beat.frame <= frame;
    return {
      beat,
      name: `beat ${beat.number}`,
      value: [index, HEIGHTS[beat.stage]],
      symbolSize: 34,
      itemStyle: { color: colour(isPast ? "accent" : "card"), borderColor: colour("accent"), borderWidth: 2, opacity: 1 },
      label: { show: true, formatter: () => `${beat.number}`, color: colour(isPast ? "card" : "ink"), fontWeight: 700 },
    };
  });
  const edge = (beat, [kind, number]) => {
    const [tint, width, type] = EDGES[kind];
    const curveness = kind === "causes" ? (number - beat.number > 1 ? -0.12 : 0) : 0.22;
    return { source: `beat ${beat.number}`, target: `beat ${number}`, lineStyle: { color: colour(tint), width, type, curveness, opacity: 1 } };
  };
  return {
    grid: { left: 0, right: 0, top: 0, bottom: 30 },
    xAxis: axis({ type: "category", data: beats.map((beat) => beat.stage), axisLine: { show: false, onZero: false }, axisTick: { show: false }, axisLabel: { interval: 0, fontSize: 11 } }),
    yAxis: { show: false, min: -0.5, max: 3.9 },
    series: { type: "graph", coordinateSystem: "cartesian2d", data: nodes, links: beats.flatMap((beat) => beat.links.map((link) => edge(beat, link))), edgeSymbol: ["none", "arrow"], emphasis: { disabled: true } },
  };
}
