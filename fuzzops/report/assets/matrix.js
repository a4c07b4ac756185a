// What the run did with each op on each target.

const RESULTS = {
  failed: ["failed", "At least one case failed."],
  passed: ["passed", "Every case that was judged passed."],
  judged: ["judged", "A case of this dtype passed or failed. The run does not count cases by dtype."],
  inconclusive: ["inconclusive", "Cases ran, but none could be judged."],
  unreached: ["not reached", "No case of it was judged or refused."],
  unsupported: ["unsupported", "The target refused every case, or is declared not to support it."],
  uncalled: ["no call", "fuzzops has no call for this op on this target."],
  excluded: ["not in scope", "The target is not meant to have this op, or fuzzops does not draw this dtype for it."],
};
const WITH_DTYPES = ["failed", "passed", "inconclusive", "unsupported"];
const GRAPHS_ROW = "(graphs)";
const runOps = distinct(data.targets.flatMap((target) => Object.keys(target.counts))).sort();
const targetsWithFindings = new Map();
for (const member of data.groups.flatMap(membersOf)) {
  for (const op of opsOf(member)) targetsWithFindings.set(op, (targetsWithFindings.get(op) ?? new Set()).add(member.target));
}

// A finding is stored under the simplest mode that shows it, which may be another target than the one that ran.
function findingsLink(target, op) {
  const targets = targetsWithFindings.get(op);
  return targets && link({ op, target: targets.has(target.name) ? target.name : "" }, "findings");
}

function dtypesOf(target, op) {
  const [judged, unsupported] = own(target.dtypes, op) ?? [[], []];
  const unreached = (own(data.dtypes_by_op, op) ?? []).filter((dtype) => !judged.includes(dtype) && !unsupported.includes(dtype));
  return { judged, unsupported, unreached };
}

function resultOf(target, op, dtype) {
  const counts = own(target.counts, op);
  if (!counts) return "excluded";
  if (target.lacks.includes(op)) return "uncalled";
  const dtypes = dtypesOf(target, op);
  if (dtype) return Object.keys(dtypes).find((result) => dtypes[result].includes(dtype)) ?? (own(data.dtypes_by_op, op) ? "excluded" : "unreached");
  const [passed, failed, unsupported, inconclusive] = counts;
  if (failed) return "failed";
  if (passed) return "passed";
  if (inconclusive) return "inconclusive";
  return unsupported || dtypes.unsupported.length ? "unsupported" : "unreached";
}

// Whether the cell says `result`, of the op or of some of its dtypes.
function cellHas(target, op, dtype, result) {
  const whole = resultOf(target, op, "");
  if (!dtype) return whole === result || (WITH_DTYPES.includes(whole) && own(dtypesOf(target, op), result)?.length > 0);
  const ofDtype = resultOf(target, op, dtype);
  return ofDtype === result || (ofDtype === "judged" && whole === result);
}

function matrixCell(target, op, dtype) {
  const result = resultOf(target, op, dtype);
  const [passed, failed] = own(target.counts, op) ?? [];
  const cases = failed ? `${number(failed)} of ${counted(passed + failed, "case")} failed` : `${counted(passed ?? 0, "case")} passed`;
  const words = result === "failed" || result === "passed" ? cases : RESULTS[result][0];
  const hasDtypes = !dtype && WITH_DTYPES.includes(result);
  const lines = Object.entries(hasDtypes ? dtypesOf(target, op) : {}).filter(([, names]) => names.length);
  return html(
    "td", {},
    html("b", { class: result }, words),
    result === "failed" && [" ", findingsLink(target, op)],
    result === "judged" && failed > 0 && html("div", {}, `In all dtypes, ${cases}.`),
    result === "unreached" && own(target.counts, GRAPHS_ROW) && html("div", {}, "It may have run inside graphs."),
    lines.map(([kind, names]) => html("div", {}, html("span", { class: kind }, `${RESULTS[kind][0]}: `), names.join(" "))),
  );
}

function targetInWords(target, ops, dtype) {
  const counts = tally(ops.filter((op) => op !== GRAPHS_ROW).map((op) => resultOf(target, op, dtype)));
  const parts = Object.keys(RESULTS).filter((result) => counts.has(result)).map((result) => `${RESULTS[result][0]} ${number(counts.get(result))}`);
  const partly = ops.filter((op) => cellHas(target, op, dtype, "unreached")).length - (counts.get("unreached") ?? 0);
  return parts.length > 0 && remark(
    `Ops on ${target.name}${dtype && ` in ${dtype}`}: ${parts.join(", ")}.`,
    partly > 0 && ` Some dtypes of ${counted(partly, "op")} were not reached.`,
  );
}

function showMatrix(view) {
  if (!runOps.length) return;
  const { dtype, result } = view;
  showInForm(byId("matrix-filters"), view);
  const words = wordsIn(view.q);
  const targets = data.targets.filter((target) => !view.target || target.name === view.target);
  const ops = runOps.filter((op) =>
    (!words.length || words.some((word) => op.toLowerCase().includes(word))) &&
    !(dtype && op === GRAPHS_ROW) &&
    targets.some((target) => !result || cellHas(target, op, dtype, result)));
  const hidden = runOps.length - ops.length;
  fill(
    byId("matrix-count"),
    html(
      "p", {},
      ops.length ? `${counted(ops.length, "op")}. ` : "No op matches. ",
      hidden ? [`Filtered out: ${number(hidden)}. `, link({ tab: "matrix" }, "Show everything")] : "None is filtered out.",
    ),
    targets.map((target) => targetInWords(target, ops, dtype)),
  );
  const header = ["op", ...targets.map((target) => (dtype ? `${target.name}, ${dtype}` : target.name))];
  const rows = ops.map((op) => [op, targets.map((target) => matrixCell(target, op, dtype))]);
  fill(byId("matrix-table"), ops.length > 0 && table("Ops by target", header, rows));
}

function setUpMatrix() {
  if (!runOps.length) {
    fill(byId("matrix"), html("p", {}, "This needs the record of a run that has tried an op."));
    return;
  }
  const { target, dtype, result } = byId("matrix-filters").elements;
  offer(target, data.targets.map(({ name }) => name));
  offer(dtype, data.dtypes);
  offer(result, Object.keys(RESULTS), (key) => RESULTS[key][0]);
  fill(byId("legend"), definitions(Object.values(RESULTS)));
}
