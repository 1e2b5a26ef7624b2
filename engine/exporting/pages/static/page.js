// What every page shares. Text reaches a page only as text nodes, and a chart only as a label that has no markup.
const $ = (id) => document.getElementById(id);
const dark = matchMedia("(prefers-color-scheme: dark)");
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const palette = () => ["believes", "disbelieves", "knows", "suspects", "plum", "slate"].map(colour);

// An attribute that is false or missing is left out, and so is such a child.
function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) if (value !== false && value != null) element.setAttribute(name, value);
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

function draw(element, option) {
  const chart = echarts.getInstanceByDom(element) ?? echarts.init(element, null, { renderer: "svg" });
  const textStyle = { color: colour("ink"), fontFamily: getComputedStyle(document.body).fontFamily };
  chart.resize();
  chart.setOption({ animation: false, textStyle, ...option }, true);
  return chart;
}

function axis(fields) {
  const lineStyle = { color: colour("line") };
  return { axisLine: { lineStyle }, splitLine: { lineStyle }, ...fields, axisLabel: { color: colour("soft"), ...fields.axisLabel } };
}
