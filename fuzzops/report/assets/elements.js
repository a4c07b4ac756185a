// The data, and what builds elements and words from it. Nothing on this page is parsed as HTML.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const distinct = (values) => [...new Set(values)];
const clock = (seconds) => (seconds < 120 ? `${Math.round(seconds)} s` : `${Math.round(seconds / 60)} min`);
const wordsIn = (search) => search.toLowerCase().split(/\s+/).filter(Boolean);
const own = (object, key) => (Object.hasOwn(object, key) ? object[key] : undefined);
const isNews = ({ status }) => status === "new" || status === "regressed";

function tally(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

// Children that are strings become text nodes, and those that are false or empty are left out.
function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

function withAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

const html = (tag, attributes, ...children) => fill(withAttributes(document.createElement(tag), attributes), children);
const svg = (tag, attributes, ...children) =>
  fill(withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), children);
const drawing = (width, height, label, ...children) =>
  svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label }, children);
const remark = (...children) => html("p", { class: "muted" }, children);
const definitions = (rows) => rows.map(([label, value]) => [html("dt", {}, label), html("dd", {}, value)]);

// Each row is what its heading holds, and then its cells.
function table(label, header, rows) {
  const head = html("thead", {}, html("tr", {}, header.map((name) => html("th", { scope: "col" }, name))));
  const lines = rows.map(([name, ...cells]) => html("tr", {}, html("th", { scope: "row" }, name), cells));
  const frame = { class: "scroll", tabindex: 0, role: "region", "aria-label": label };
  return html("div", frame, html("table", {}, head, html("tbody", {}, lines)));
}
