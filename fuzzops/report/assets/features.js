// Which boundary features the judged cases have had.

// Most features belong to one op's arguments. The table of all ops lists those that this share of them has had.
const COMMON_SHARE = 0.1;

function showFeatures(view) {
  if (!runOps.length) return;
  const { op } = view;
  showInForm(byId("features-filters"), view);
  const met = data.targets.map((target) =>
    tally((op ? [own(target.features, op) ?? [], dtypesOf(target, op).judged] : Object.values(target.features)).flat()));
  const isCommon = (feature) => met.some((counts) => counts.get(feature) >= COMMON_SHARE * runOps.length);
  const features = distinct(met.flatMap((counts) => [...counts.keys()]))
    .filter((feature) => op || isCommon(feature))
    .sort((first, second) => first.localeCompare(second, "en", { numeric: true }));
  const cell = (count) => html("td", { class: count ? "passed" : "unreached" }, !count ? "not met" : op ? "met" : counted(count, "op"));
  const rows = features.map((feature) => [feature, met.map((counts) => cell(counts.get(feature)))]);
  const header = ["feature", ...data.targets.map((target) => target.name)];
  fill(byId("features-table"), rows.length ? table("Boundary features", header, rows) : html("p", {}, "No feature is on record."));
}

function setUpFeatures() {
  if (runOps.length) offer(byId("features-filters").elements.op, runOps);
  else fill(byId("features"), html("p", {}, "This needs the record of a run that has tried an op."));
}
