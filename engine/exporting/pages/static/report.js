// Each plot is a bar for each estimate, with a line for its interval.
const found = JSON.parse($("found").textContent);

function plot(element) {
  const { rows, measure, against } = element.dataset;
  const estimates = against ? Object.entries(found.comparisons[against].wins) : found[rows].map((row) => [row.method, row.means[measure]]);
  const given = estimates.filter(([, estimate]) => estimate);
  const lineStyle = { color: colour("ink"), width: 1.5, type: "solid" };
  const intervals = given.map(([, { low, high }], row) => [{ coord: [low, row] }, { coord: [high, row] }]);
  element.style.height = `${given.length * 26 + 36}px`;
  draw(element, {
    grid: { left: 4, right: 16, top: 4, bottom: 4, containLabel: true },
    xAxis: axis({ splitNumber: 2, max: against ? 1 : Math.max(...given.map(([, { high }]) => high)) * 1.05 || 1, axisLabel: { hideOverlap: true, showMaxLabel: Boolean(against) } }),
    yAxis: axis({ type: "category", inverse: true, data: given.map(([name]) => name.replaceAll("_", " ")) }),
    series: {
      type: "bar",
      barWidth: 14,
      data: given.map(([name, { mean }]) => ({ value: mean, itemStyle: { color: colour(against || name === "untold" ? "believes" : "soft"), opacity: 0.6 } })),
      markLine: { symbol: "none", silent: true, precision: 6, label: { show: false }, lineStyle, data: intervals },
    },
  });
}

(dark.onchange = window.onresize = () => document.querySelectorAll("figure div").forEach(plot))();
