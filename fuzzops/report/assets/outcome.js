// What the run came to, above every tab. No filter changes it.

function newsInWords() {
  const news = data.groups.filter(isNews);
  if (!news.length) return data.run.exit_status || data.run.absent || data.run.accepted ? "" : "Nothing is new.";
  const statuses = tally(news.map((group) => group.status));
  const parts = [...statuses].map(([status, count]) => counted(count, `${status} group`));
  const listed = news.filter((group) => group.listed).length;
  const share = !listed ? "none" : listed === news.length ? "all" : number(listed);
  if (news.length === 1) return `${parts[0]}, which is ${listed ? "" : "not "}in fuzzops' list of known bugs.`;
  return `${parts.join(" and ")}, ${share} of them in fuzzops' list of known bugs.`;
}

function headline() {
  const { run } = data;
  if (!run) return [`No run is on record for this corpus, which has ${counted(data.groups.length, "group")}.`];
  const failure = run.problems.length
    ? `The run could not do its job: ${run.problems.join("; ").replace(/\.?$/, ".")}`
    : run.exit_status && `The run ended with status ${run.exit_status}.`;
  return [
    failure && html("b", { class: "failed" }, failure),
    run.interrupted && !run.problems.length && "It was interrupted.",
    newsInWords(),
    run.absent && `This corpus lacks ${counted(run.absent, "new or regressed finding")} of the run.`,
    run.accepted && `${counted(run.accepted, "new or regressed finding")} of the run ${run.accepted === 1 ? "is" : "are"} accepted.`,
    run.passing.fixed && `Open findings that pass now: ${number(run.passing.fixed)}.`,
    run.passing.stale && `Accepted findings that no longer fail: ${number(run.passing.stale)}.`,
  ];
}

function runInWords() {
  if (!data.targets.length) return "";
  const cases = sum(data.targets.flatMap((target) => Object.values(target.counts).flat()));
  const targets = data.targets.map((target) => `${target.name} ${target.version}`).join(", ");
  const hardware = distinct(data.targets.map((target) => target.hardware).filter(Boolean)).join("; ");
  const where = hardware ? `${targets} (${hardware})` : targets;
  return `${counted(cases, "case")} in ${clock(data.run.seconds)} on ${where}. Seed ${data.run.seeds.join(", ")}. `;
}

function setUpOutcome() {
  fill(byId("headline"), headline().filter(Boolean).map((sentence, place) => [place > 0 && " ", sentence]));
  fill(byId("about"), `${runInWords()}Corpus ${data.corpus}, fuzzops ${data.version}.`);
}
