// When the groups were found.

const DAY_MILLISECONDS = 864e5;
// With fewer, the bar of a single day would fill the chart.
const LEAST_DAYS = 14;

// `shapes` is given the functions that place a share of the width, and a value.
function chart(caption, top, [first, last], shapes) {
  const [left, width, height] = [48, 440, 130];
  const [x, y] = [(share) => left + share * width, (value) => 12 + height * (1 - value / top)];
  const label = (at, level, anchor, words) => svg("text", { x: at, y: level, "text-anchor": anchor }, words);
  const image = drawing(
    left + width + 8, height + 36, caption,
    [0, top].map((value) => [
      svg("line", { x1: left, x2: x(1), y1: y(value), y2: y(value), class: "axis" }),
      label(left - 6, y(value) + 4, "end", number(value)),
    ]),
    label(left, height + 30, "start", first), label(x(1), height + 30, "end", last), shapes(x, y),
  );
  return html("figure", {}, image, html("figcaption", {}, caption));
}

function chartOfRun() {
  const firstReported = (group) => Math.min(...group.findings.filter(isNews).map((finding) => finding.seconds));
  const times = data.groups.map(firstReported).filter(Number.isFinite).sort((first, second) => first - second);
  if (!times.length || !data.run.seconds) return null;
  const caption = `New groups during the run: ${number(times.length)}, half of them within ${clock(times[(times.length - 1) >> 1])}.`;
  return chart(caption, times.length, ["0", clock(data.run.seconds)], (x, y) => {
    const steps = times.map((time, count) => `H${x(time / data.run.seconds).toFixed(1)}V${y(count + 1).toFixed(1)}`);
    return svg("path", { d: `M${x(0)} ${y(0)}${steps.join("")}H${x(1)}`, class: "curve" });
  });
}

function chartOfDays() {
  const firstDay = (group) => Math.min(...group.findings.map((finding) => Date.parse(finding.found)).filter(Number.isFinite));
  const days = tally(data.groups.map(firstDay).filter(Number.isFinite));
  if (!days.size) return null;
  const last = Math.max(...days.keys());
  const first = Math.min(...days.keys(), last - (LEAST_DAYS - 1) * DAY_MILLISECONDS);
  const span = last - first + DAY_MILLISECONDS;
  const name = (day) => new Date(day).toISOString().slice(0, 10);
  return chart("Groups by the day on which they were first stored.", Math.max(...days.values()), [name(first), name(last)], (x, y) =>
    [...days].map(([day, count]) => {
      const width = Math.max(x((0.85 * DAY_MILLISECONDS) / span) - x(0), 1);
      const box = { x: x((day - first) / span), y: y(count), width, height: y(0) - y(count) };
      return svg("rect", { ...box, class: "day" }, svg("title", {}, `${name(day)}: ${number(count)}`));
    }));
}

function showCharts() {
  const charts = [chartOfRun(), chartOfDays()].filter(Boolean);
  fill(byId("time"), charts.length ? charts : html("p", {}, "No finding has a time on record."));
}
