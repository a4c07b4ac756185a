"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const findings = data.groups.flatMap((group) => group.findings);
const hasRun = !Array.isArray(data.run);
const SEVERITIES = ["crash", "wrong", "edge", "inexact"];
const PAGE = 25;
const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (values) => values.reduce((a, b) => a + b, 0);
const isNews = (finding) => finding.status === "new" || finding.status === "regressed";
const clock = (seconds) => (seconds < 120 ? `${Math.round(seconds)} s` : `${Math.round(seconds / 60)} min`);

// Children that are strings become text nodes. Nothing on this page is parsed as HTML.
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}
const h = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const s = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const drawing = (width, height, label, ...children) =>
  s("svg", { width, height, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label }, ...children);

function table(label, header, rows) {
  const head = h("thead", {}, h("tr", {}, header.map((name) => h("th", { scope: "col" }, name))));
  const lines = rows.map(([name, ...cells]) => h("tr", {}, h("th", { scope: "row" }, name), cells));
  const frame = { class: "scroll", tabindex: 0, role: "region", "aria-label": label };
  return h("div", frame, h("table", {}, head, h("tbody", {}, lines)));
}

// One finding

function picture({ of, shape, columns, cells, wrong }) {
  const side = Math.max(9, Math.min(56, Math.floor(480 / columns), Math.floor(224 / Math.ceil(cells.length / columns))));
  const times = (ratio) => (ratio >= data.unbounded ? "\u221e" : ratio >= 1e4 ? ratio.toExponential(0) : ratio) + "\u00d7";
  const squares = cells.flatMap((ratio, place) => {
    const [x, y] = [(place % columns) * side, Math.floor(place / columns) * side];
    const strength = ratio > 1 ? Math.min(0.35 + Math.log10(ratio) / 16, 0.6) : 0.08 + 0.2 * ratio;
    const look = { class: `cell ${ratio > 1 ? "past" : "within"}`, "fill-opacity": strength };
    const square = s("rect", { x, y, width: side, height: side, ...look }, s("title", {}, `${times(ratio)} the bound`));
    const mark = side >= 40 ? times(ratio) : ratio > 1 && "\u00d7";
    return [square, mark && s("text", { x: x + side / 2, y: y + side / 2 + 4, class: "mark" }, mark)];
  });
  const size = shape.reduce((a, b) => a * b, 1);
  const caption =
    `The error in ${of}, of shape [${shape.join(", ")}], as a multiple of its bound. Red is past it: ` +
    `${number(wrong)} of ${counted(size, "element")}.` +
    (shape.length > 1 ? " A row is the last axis." : "") +
    (size > cells.length ? " A cell shows the worst of its elements." : "");
  const image = drawing(columns * side, Math.ceil(cells.length / columns) * side, caption, squares);
  return h("figure", {}, image, h("figcaption", {}, caption));
}

function copyable(content, label) {
  const block = h("pre", { tabindex: 0, "aria-label": label, role: "region" }, content);
  const button = h("button", { type: "button" }, `Copy ${label}`);
  button.onclick = () => {
    getSelection().selectAllChildren(block);
    navigator.clipboard?.writeText(content).then(() => (button.textContent = "Copied"), () => {});
  };
  return [block, button];
}

function body(finding) {
  const facts = [...finding.facts, ["found on", `${finding.target} ${finding.version}`], ["id", finding.id]];
  const left = h(
    "div", {},
    h("dl", {}, facts.flatMap(([label, value]) => [h("dt", {}, label), h("dd", {}, value)])),
    finding.issue && h("p", {}, h("a", { href: finding.issue, rel: "noreferrer" }, "The upstream issue")),
    h("h3", {}, "Why this is not rounding"), h("p", {}, finding.why),
    finding.picture && picture(finding.picture),
  );
  const right = h(
    "div", {},
    h("h3", {}, "Reproducer"), h("p", { class: "muted" }, h("code", {}, `python ${finding.path}`)),
    copyable(finding.script, "the reproducer"),
    h("h3", {}, "Replay it, report it, or accept it"), h("pre", { tabindex: 0 }, finding.commands.join("\n")),
  );
  return h("div", { class: "halves" }, left, right);
}

// What is inside is built when it is first opened, so that thousands of findings cost nothing.
function row(finding, aside, contents) {
  const cells = [
    h("b", { class: finding.severity }, finding.severity),
    h("span", { class: finding.status === "regressed" ? "regressed" : isNews(finding) ? "" : "muted" }, finding.status),
    h("span", {}, finding.target),
    h("span", {}, finding.title),
    h("span", { class: "muted" }, [finding.shipped && "shipped", aside].filter(Boolean).join(" \u00b7 ")),
  ];
  const details = h("details", {}, h("summary", {}, cells));
  details.addEventListener("toggle", () => details.append(h("div", { class: "body" }, contents())), { once: true });
  return details;
}

function group({ why, members: [lead, ...others] }) {
  const ops = new Set([lead, ...others].map((each) => each.op)).size;
  const aside = others.length ? `${counted(others.length + 1, "finding")}, ${counted(ops, "op")}` : "";
  return row(lead, aside, () => [
    body(lead),
    others.length > 0 && h("h3", {}, `${number(others.length)} more with the same likely cause: ${why}`),
    ...others.map((each) => row(each, "", () => body(each))),
  ]);
}

// The list

const form = byId("filters");
const FIELDS = ["op", "target", "check", "severity", "status"];
const URGENCY = { regressed: 0, new: 1, known: 2, open: 2, accepted: 3, fixed: 4 };
let shown = [];

function showMore() {
  const list = byId("groups");
  const start = list.children.length;
  list.append(...shown.slice(start, start + (start ? 4 * PAGE : PAGE)).map(group));
  byId("more").hidden = list.children.length >= shown.length;
  byId("more").textContent = `Show more (${number(shown.length - list.children.length)} left)`;
  return list.children[start];
}

function filter() {
  const words = form.elements.text.value.toLowerCase().split(/\s+/);
  const matches = (finding) =>
    FIELDS.every((name) => ["", finding[name]].includes(form.elements[name].value)) &&
    !(form.elements.unseen.checked && finding.shipped) &&
    words.every((word) => finding.haystack.includes(word));
  const urgency = (finding) => URGENCY[finding.status] ?? 2;
  shown = data.groups
    .map(({ why, findings }) => ({ why, members: findings.filter(matches).sort((a, b) => urgency(a) - urgency(b)) }))
    .filter(({ members }) => members.length)
    .sort(({ members: [a] }, { members: [b] }) =>
      urgency(a) - urgency(b) || SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  const count = sum(shown.map(({ members }) => members.length));
  byId("count").textContent = count
    ? `${counted(count, "finding")} in ${counted(shown.length, "group")}, the most severe first.`
    : findings.length ? "No finding matches." : "There are no findings.";
  byId("groups").replaceChildren();
  showMore();
}

function choose(values) {
  for (const name of [...FIELDS, "text"]) form.elements[name].value = values[name] ?? "";
  filter();
  byId("groups").querySelector("summary")?.focus();
}

function setUpList() {
  for (const each of findings) each.haystack = [each.id, each.title, ...each.facts.flat()].join(" ").toLowerCase();
  for (const name of FIELDS) {
    const values = name === "severity" ? SEVERITIES : [...new Set(findings.map((each) => each[name]))].sort();
    form.elements[name].append(new Option("all", ""), ...values.map((value) => new Option(value, value)));
  }
  form.oninput = filter;
  form.onsubmit = (event) => event.preventDefault();
  form.onreset = () => setTimeout(filter);
  byId("more").onclick = () => showMore().firstChild.focus();
  filter();
}

// The rest of the page

function setUpNews() {
  const news = findings.filter(isNews);
  const groups = data.groups.filter((each) => each.findings.some(isNews)).length;
  const shipped = news.filter((each) => each.shipped).length;
  const passing = [["fixed", "open", "pass now"], ["stale", "accepted", "no longer fail"]]
    .filter(([key]) => data.passing[key])
    .map(([key, state, what]) => ` Of the ${state} findings, ${number(data.passing[key])} ${what}.`);
  byId("headline").textContent = data.problem
    ? `The run could not do its job: ${data.problem}`
    : !hasRun
    ? `No run is on record for this corpus, which has ${counted(findings.length, "finding")}.`
    : (news.length
        ? `${counted(news.length, "new or regressed finding")} in ${counted(groups, "group")}.` +
          (shipped ? ` fuzzops ships ${number(shipped)} of them as known.` : "")
        : "Nothing is new.") + passing.join("");
  const tile = (count, label, values, look) => {
    const button = h("button", { type: "button" }, h("b", { class: look }, number(count)), label);
    button.onclick = () => choose(values);
    return count > 0 && button;
  };
  const having = (values) => findings.filter((each) => Object.keys(values).every((key) => each[key] === values[key]));
  const status = hasRun ? { status: "new" } : {};
  const tiles = [
    ["regressed", { status: "regressed" }, "regressed"],
    ...SEVERITIES.map((severity) => [`${hasRun ? "new " : ""}${severity}`, { ...status, severity }, severity]),
    ...["known", "accepted"].map((name) => [name, { status: name }, "muted"]),
  ];
  filled(byId("tiles"), {}, tiles.map(([label, values, look]) => tile(having(values).length, label, values, look)));
  const cases = sum(data.targets.flatMap((target) => Object.values(target.counts).flat()));
  const targets = data.targets.map((target) => `${target.name} ${target.version}`).join(", ");
  const hardware = [...new Set(data.targets.map((target) => target.hardware))].join("; ");
  const run = hasRun && `${counted(cases, "case")} in ${clock(data.run.seconds)} on ${targets} (${hardware}). Seed ${data.run.seeds.join(", ")}. `;
  byId("about").textContent = `${run || ""}Corpus ${data.corpus}, fuzzops ${data.version}.`;
}

const MARKS = {
  passed: "\u2713 passed", failed: "\u2717 failed", inconclusive: "? inconclusive",
  unsupported: "\u2013 unsupported", unreached: "\u00b7 not reached",
};
const own = (object, key) => (Object.hasOwn(object, key) ? object[key] : undefined);

function verdict(target, op) {
  const counts = own(target.counts, op);
  const [judged, refused] = own(target.dtypes, op) ?? [[], []];
  if (!counts) return h("td", { class: "unsupported" }, MARKS.unsupported);
  const [passed, failed, unsupported, inconclusive] = counts;
  const kind = failed ? "failed" : passed ? "passed" : inconclusive ? "inconclusive"
    : unsupported || refused.length || target.lacks.includes(op) ? "unsupported" : "unreached";
  const amount = failed ? ` ${number(failed)} of ${number(passed + failed)}` : passed ? ` ${number(passed)}` : "";
  const title = `judged: ${judged.join(" ") || "none"}\nunsupported: ${refused.join(" ") || "none"}`;
  return h("td", { class: kind, title }, MARKS[kind] + amount);
}

function setUpCoverage() {
  const ops = [...new Set(data.targets.flatMap((target) => Object.keys(target.counts)))].sort();
  const names = data.targets.map((target) => target.name);
  if (!ops.length) {
    for (const id of ["matrix", "boundaries"]) byId(id).append(h("p", { class: "muted" }, "This needs the record of a run."));
    return;
  }
  filled(byId("legend"), {}, Object.entries(MARKS).map(([kind, mark]) => h("span", { class: kind }, mark)));
  const rows = ops.map((op) => [op, ...data.targets.map((target) => verdict(target, op))]);
  byId("matrix").append(table("Ops by target", ["op", ...names], rows));

  const select = h("select", { id: "feature-op" }, new Option("all", ""), ops.map((op) => new Option(op, op)));
  const place = h("div", {});
  select.oninput = () => {
    const op = select.value;
    const met = data.targets.map((target) => {
      const counts = new Map();
      const lists = op ? [own(target.features, op) ?? [], own(target.dtypes, op)?.[0] ?? []] : Object.values(target.features);
      for (const name of lists.flat()) counts.set(name, (counts.get(name) ?? 0) + 1);
      return counts;
    });
    const most = (name) => Math.max(...met.map((counts) => counts.get(name) ?? 0));
    const features = [...new Set(met.flatMap((counts) => [...counts.keys()]))]
      .filter((name) => op || most(name) >= ops.length / 10)
      .sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
    const cell = (count) =>
      h("td", { class: count ? "passed" : "unreached" }, !count ? "\u00b7 not met" : op ? "\u2713 met" : counted(count, "op"));
    const lines = features.map((name) => [name, ...met.map((counts) => cell(counts.get(name)))]);
    place.replaceChildren(table("Boundary features", ["feature", ...names], lines));
  };
  const about = "What the judged cases of each op have had, on eager targets and with the earlier runs that the state remembers. " +
    "For all ops, only the common features are listed.";
  byId("boundaries").append(h("p", { class: "muted" }, about), h("form", {}, h("label", {}, "Op ", select)), h("p", {}), place);
  select.oninput();
}

function chart(caption, top, [first, last], shapes) {
  const [left, width, height] = [48, 440, 130];
  const [x, y] = [(share) => left + share * width, (value) => 12 + height * (1 - value / top)];
  const label = (at, level, anchor, words) => s("text", { x: at, y: level, "text-anchor": anchor }, words);
  const image = drawing(
    left + width + 8, height + 36, caption,
    [0, top].flatMap((value) => [
      s("line", { x1: left, x2: x(1), y1: y(value), y2: y(value), class: "axis" }),
      label(left - 6, y(value) + 4, "end", number(value)),
    ]),
    label(left, height + 30, "start", first), label(x(1), height + 30, "end", last), shapes(x, y),
  );
  return h("figure", {}, image, h("figcaption", {}, caption));
}

function setUpTime() {
  const charts = [];
  const times = findings.filter(isNews).map((each) => each.seconds).sort((a, b) => a - b);
  if (times.length) {
    const caption = `New findings during the run: ${number(times.length)}, half of them within ${clock(times[times.length >> 1])}.`;
    charts.push(chart(caption, times.length, ["0", clock(data.run.seconds)], (x, y) => {
      const steps = times.map((time, count) => `H${x(time / data.run.seconds).toFixed(1)}V${y(count + 1).toFixed(1)}`);
      return s("path", { d: `M${x(0)} ${y(0)}${steps.join("")}H${x(1)}`, class: "curve" });
    }));
  }
  const days = new Map();
  for (const day of findings.map((each) => Date.parse(each.found)).filter(Number.isFinite)) days.set(day, (days.get(day) ?? 0) + 1);
  if (days.size) {
    const DAY = 864e5;
    const last = Math.max(...days.keys());
    const first = Math.min(...days.keys(), last - 13 * DAY);
    const name = (day) => new Date(day).toISOString().slice(0, 10);
    const share = DAY / (last - first + DAY);
    charts.push(chart("Findings by the day on which they were first stored.", Math.max(...days.values()), [name(first), name(last)], (x, y) =>
      [...days].map(([day, count]) => {
        const box = { x: x(((day - first) / DAY) * share), y: y(count), width: Math.max(x(0.85 * share) - x(0), 1), height: y(0) - y(count) };
        return s("rect", { ...box, class: "bar" }, s("title", {}, `${name(day)}: ${number(count)}`));
      })));
  }
  byId("charts").append(charts.length ? h("div", { class: "halves" }, charts) : h("p", { class: "muted" }, "There is nothing to show."));
}

setUpNews();
setUpList();
setUpCoverage();
setUpTime();
