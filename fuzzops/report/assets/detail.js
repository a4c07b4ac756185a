// One group, with one of its findings in full.

// The group and the member that a view names. As on the command line, the beginning of an id is enough.
function named(view) {
  const id = view.finding || view.group;
  const groups = data.groups.map((group) => ({ id: group.id, group, member: group.findings[0] }));
  const members = data.groups.flatMap((group) => membersOf(group).map((member) => ({ id: member.id, group, member })));
  // A group that was joined to another is still found, by the entry whose id it bore.
  const candidates = view.finding ? [...members, ...groups] : [...groups, ...members];
  const exact = candidates.find((candidate) => candidate.id === id);
  const begun = candidates.filter((candidate) => candidate.id.startsWith(id));
  return exact ?? (distinct(begun.map((candidate) => candidate.id)).length === 1 ? begun[0] : null);
}

const withoutDetail = (view) => ({ ...view, group: "", finding: "" });
const shellQuoted = (words) => `'${words.replaceAll("'", "'\\''")}'`;
const block = (label, content) => html("pre", { tabindex: 0, role: "region", "aria-label": label }, content);
const issueLink = (address) => (/^https?:\/\//.test(address) ? html("a", { href: address, rel: "noreferrer" }, address) : address);

// A heading, and a button that copies what `source` holds.
function copyBar(title, source) {
  const button = html("button", { type: "button", "aria-label": `Copy: ${title}` }, "Copy");
  const result = html("span", { class: "muted", role: "status" });
  button.onblur = () => fill(result);
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(source.textContent);
      fill(result, "Copied");
    } catch {
      // A page that is served over plain HTTP, or in a sandbox, has no clipboard.
      source.closest("details")?.setAttribute("open", "");
      getSelection().selectAllChildren(source);
      fill(result, "Selected: press Ctrl+C or \u2318C");
    }
  };
  return html("div", { class: "bar" }, html("h3", {}, title), result, button);
}

function copyable(title, content) {
  const source = block(title, content);
  return [copyBar(title, source), source];
}

function bugReport(finding) {
  if (!finding.report) return copyable("Write the bug report", finding.commands.markdown);
  const source = block("Bug report", finding.report.map((piece) => finding.texts[piece.text] ?? piece).join(""));
  const folded = html("details", {}, html("summary", {}, "Markdown for the framework's tracker, with the reproducer"), source);
  return [copyBar("Bug report", source), folded];
}

// Until a reason is typed the command has an empty one, which `accept` refuses.
function acceptance(finding) {
  const reason = html("input", { name: "reason", placeholder: "why it is by design", autocomplete: "off" });
  const source = block("Accept the group", "");
  reason.oninput = () => fill(source, `${finding.commands.accept} --reason ${shellQuoted(reason.value.trim())}`);
  reason.oninput();
  return [copyBar("Accept the group", source), html("label", { class: "reason" }, "Reason", reason), source];
}

function evidence(finding) {
  const { script, native, python } = finding.texts;
  const facts = [...finding.facts, ["found on", `${finding.target} ${finding.version}`], ["id", link({ finding: finding.id }, finding.id)]];
  return html(
    "div", {},
    html("dl", { class: "facts" }, definitions(facts)),
    html("h3", {}, "Why this is not rounding"), html("p", {}, finding.not_rounding),
    finding.picture && picture(finding.picture),
    script ? copyable("Reproducer", script) : html("h3", {}, "Reproducer"),
    remark(script ? "File: " : finding.report ? "There is none at " : "It is too long for this page. File: ", html("code", {}, finding.path)),
    native && copyable("Native stack", native),
    python && copyable("Python stack", python),
  );
}

function actions(finding) {
  return html(
    "div", { class: "actions" },
    bugReport(finding),
    copyable("Write a regression test", finding.commands.pytest),
    copyable("Replay it", finding.commands.replay),
    acceptance(finding),
  );
}

function groupFacts(group) {
  const { listed } = group;
  const rows = [
    ["harm", group.harm],
    ["verdict", group.state + (group.fixed_in && ` in ${group.fixed_in}`) + (group.reason && `: ${group.reason}`)],
    ["cause", group.cause],
    ["issue", group.issue && issueLink(group.issue)],
    ["known bug", listed
      ? [`In fuzzops' list of known bugs, as ${listed.id}. `, !group.cause && `${listed.cause} `, !group.issue && issueLink(listed.issue)]
      : "Not in fuzzops' list of known bugs."],
    ["ops", group.size > 1 && group.ops.join(", ")],
    ["why one bug", group.why],
    ["group", link({ group: group.id }, group.id)],
  ];
  return html("dl", {}, definitions(rows.filter(([, value]) => value)));
}

function memberTable(group, chosen, view) {
  const rows = membersOf(group).map((member) => {
    const title = link({ ...withoutDetail(view), finding: member.id }, member.title);
    if (member === chosen) title.setAttribute("aria-current", "true");
    const status = group.findings.includes(member) ? statusMark(member) : html("span", { class: "muted" }, "only counted");
    return [title, [severityMark(member), status, member.target, html("code", {}, member.id)].map((content) => html("td", {}, content))];
  });
  const caption = counted(group.size, "finding") + (group.counted.length ? `, ${number(group.findings.length)} of them stored in full` : "");
  return html("div", { id: "members" }, table("The findings of this group", [caption, "severity", "status", "target", "id"], rows));
}

function neighbours(group, view) {
  const groups = groupsIn(view);
  const place = groups.indexOf(group);
  const step = (other, label) => other && link(viewOfRow(other, view), label);
  return html(
    "nav", { "aria-label": "Groups" },
    link(view, "\u2190 The list"),
    place >= 0 && [
      html("span", { class: "muted" }, `${number(place + 1)} of ${number(groups.length)}`),
      step(groups[place - 1], "Previous"), step(groups[place + 1], "Next"),
    ],
  );
}

function countedMember(member, group) {
  const facts = ["op", "target", "check", "dtype", "id"].map((key) => [key, member[key]]).filter(([, value]) => value);
  return [
    html("dl", { class: "facts" }, definitions(facts)),
    html("p", {}, "This finding was only counted, so it has no case or reproducer of its own. ", link({ group: group.id }, "See one that has.")),
  ];
}

// Returns the group that it has shown, if there is one.
function showDetail(view) {
  const { group, member } = named(view) ?? {};
  if (!group) {
    fill(
      byId("detail"),
      html("h2", { tabindex: -1 }, "Not in this report"),
      html("p", {}, "No single finding or group here has the id ", html("code", {}, view.finding || view.group), ". ", link({}, "Show everything")),
    );
    return null;
  }
  fill(
    byId("detail"),
    neighbours(group, withoutDetail(view)),
    html("h2", { tabindex: -1 }, severityMark(group), " ", statusMark(group), " ", `${group.findings[0].target}: ${group.title}`),
    groupFacts(group),
    group.size > 1 && memberTable(group, member, view),
    html(
      "section", { id: "finding", "aria-label": "The finding" },
      group.size > 1 && [html("h2", {}, member.title), member.why && member.why !== group.why && remark(member.why)],
      group.findings.includes(member) ? html("div", { class: "columns" }, evidence(member), actions(member)) : countedMember(member, group),
    ),
  );
  return group;
}
