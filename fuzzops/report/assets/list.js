// The list of groups, and its filters.

// So many rows are drawn at first, and with each "Show more". Thousands at once would make typing slow.
const FIRST_ROWS = 50;
const MORE_ROWS = 200;
const MOST_OPS_IN_A_ROW = 6;
const NEWS = ["regressed", "new"];
const SERIOUS = ["crash", "wrong"];
const LEGENDS = {
  status: data.run ? "Status (known: the corpus had it before the run; open: the run did not meet it)" : "Status",
  severity: "Severity",
  listed: "In fuzzops' list of known bugs",
};

const choiceOf = (group, key) => (key === "listed" ? (group.listed ? "yes" : "no") : group[key]);
const membersOf = (group) => [...group.findings, ...group.counted];
const opsOf = (member) => [member.op, ...member.op.split("+")];

const searchTexts = new Map();
function searchText(member, group) {
  if (!searchTexts.has(member)) {
    const ofGroup = [group.id, group.title, group.harm, group.reason, group.cause, group.issue, group.listed?.cause];
    const ofMember = [member.id, member.op, member.target, member.title, member.why, member.dtype, member.facts];
    searchTexts.set(member, [ofGroup, ofMember, member.texts?.native, member.texts?.python].flat(Infinity).join(" ").toLowerCase());
  }
  return searchTexts.get(member);
}

// The first member that the view's search, op, target and check all fit.
function matchingMember(group, view) {
  const words = wordsIn(view.q);
  return membersOf(group).find((member) =>
    (!view.op || opsOf(member).includes(view.op)) &&
    (!view.target || member.target === view.target) &&
    (!view.check || member.check === view.check) &&
    words.every((word) => searchText(member, group).includes(word)));
}

function groupsIn(view) {
  const isChosen = (group) => Object.keys(CHOICES).every((key) => !view[key].length || view[key].includes(choiceOf(group, key)));
  return data.groups.filter((group) => isChosen(group) && matchingMember(group, view));
}

// The first of these views that shows anything, with the reason why the page has come down to it.
function openingView() {
  const steps = data.run ? [
    [{ status: NEWS, severity: SERIOUS, listed: ["no"] }, ""],
    [{ status: NEWS, listed: ["no"] }, "No new crash or wrong result is outside fuzzops' list of known bugs. These new groups are less severe."],
    [{ status: NEWS }, "Every new group is in fuzzops' list of known bugs, so those are shown."],
    [{ status: ["known", "open"] }, "No group here is new, so those that are still open are shown."],
  ] : [
    [{ status: ["open"], severity: SERIOUS, listed: ["no"] }, "Without a run nothing is new, so the open crashes and wrong results outside fuzzops' list of known bugs are shown."],
    [{ status: ["open"] }, "Without a run nothing is new, so the open groups are shown."],
  ];
  const [values, reason] = steps.find(([step]) => groupsIn(viewOf(step)).length) ??
    [{}, data.groups.length ? "No group is new or open, so all are shown." : ""];
  return { view: viewOf(values), reason };
}
const opening = openingView();

// Where a row of the list leads: to the group, or to the member that the filters have picked out of it.
function viewOfRow(group, view) {
  const member = matchingMember(group, view);
  return member === group.findings[0] ? { ...view, group: group.id } : { ...view, finding: member.id };
}

const severityMark = ({ severity }) => html("b", { class: severity }, severity);
const statusMark = (item) => html("span", { class: isNews(item) ? `news ${item.status}` : "muted" }, item.status);

function row(group, view) {
  const more = group.ops.length - MOST_OPS_IN_A_ROW;
  const ops = group.ops.slice(0, MOST_OPS_IN_A_ROW).join(", ") + (more > 0 ? ` and ${number(more)} more` : "");
  const notes = [group.size > 1 && `${counted(group.size, "finding")} in ${ops}. ${group.why}`, group.reason || group.cause || group.listed?.cause];
  return html(
    "li", {},
    severityMark(group), statusMark(group), html("span", {}, group.harm),
    html("span", {}, distinct(membersOf(group).map((member) => member.target)).join(", ")),
    html("div", {}, link(viewOfRow(group, view), group.title), notes.filter(Boolean).map((note) => remark(note))),
  );
}

let listing = { fragment: "", view: null, groups: [], links: [] };

function drawRows(count) {
  const { view, groups, links } = listing;
  for (let place = links.length; place < Math.min(count, groups.length); place++) {
    const group = groups[place];
    const listed = choiceOf(group, "listed");
    if (!place || listed !== choiceOf(groups[place - 1], "listed")) {
      const size = groups.filter((other) => choiceOf(other, "listed") === listed).length;
      const heading = `${group.listed ? "In" : "Not in"} fuzzops' list of known bugs`;
      byId("groups").append(html("h2", {}, heading, " ", html("span", { class: "muted" }, number(size))), html("ol", {}));
    }
    links.push(byId("groups").lastChild.appendChild(row(group, view)).querySelector("a"));
  }
  byId("more").hidden = links.length === groups.length;
  fill(byId("more"), `Show more (${number(groups.length - links.length)} left)`);
}

function countInWords(groups) {
  if (!data.groups.length) return "There are no findings.";
  const hidden = data.groups.length - groups.length;
  const hiddenNews = data.groups.filter(isNews).length - groups.filter(isNews).length;
  const order = groups.some(isNews) && !groups.every(isNews) ? "what is new first, and then by harm" : "the most harmful first";
  const shown = groups.length
    ? `${counted(groups.length, "group")} with ${counted(sum(groups.map((group) => group.size)), "finding")}, ${order}.`
    : "No group matches.";
  if (!hidden) return `${shown} None is filtered out.`;
  return [
    `${shown} Filtered out: ${counted(hidden, "group")}${hiddenNews ? `, ${hiddenNews === hidden ? "all" : `${number(hiddenNews)} of them`} new or regressed` : ""}. `,
    hiddenNews > 0 && [link({ status: NEWS }, "Show all that is new"), " \u00b7 "],
    link({}, "Show everything"),
  ];
}

// Beside each box, how many groups it stands for under the other filters.
function showChoiceCounts(view) {
  for (const key of Object.keys(CHOICES)) {
    const counts = tally(groupsIn({ ...view, [key]: [] }).map((group) => choiceOf(group, key)));
    for (const box of byId("choices").querySelectorAll(`[name=${key}]`)) {
      fill(box.parentNode.lastChild, number(counts.get(box.value) ?? 0));
    }
  }
}

function showList(view) {
  const fragment = fragmentOf(view);
  showInForm(byId("list-filters"), view);
  if (fragment === listing.fragment) return;
  listing = { fragment, view, groups: groupsIn(view), links: [] };
  showChoiceCounts(view);
  fill(byId("fallback"), opening.reason).hidden = !opening.reason || fragment !== fragmentOf(opening.view);
  fill(byId("count"), countInWords(listing.groups));
  fill(byId("groups"));
  drawRows(FIRST_ROWS);
}

function focusRow(group) {
  const place = listing.groups.indexOf(group);
  drawRows(place + 1);
  listing.links[place]?.focus();
}

function setUpList() {
  const [form, members] = [byId("list-filters"), data.groups.flatMap(membersOf)];
  form.hidden = !members.length;
  offer(form.elements.op, distinct(members.flatMap((member) => member.op.split("+"))).sort());
  for (const key of ["target", "check"]) offer(form.elements[key], distinct(members.map((member) => member[key])).sort());
  const box = (name, value) =>
    html("label", {}, html("input", { type: "checkbox", name, value }), value, html("span", { class: "muted" }));
  fill(byId("choices"), Object.entries(CHOICES).map(([key, values]) =>
    html("fieldset", {}, html("legend", {}, LEGENDS[key]), values.map((value) => box(key, value)))));
  byId("more").onclick = () => {
    const drawn = listing.links.length;
    drawRows(drawn + MORE_ROWS);
    listing.links[drawn].focus();
  };
}
