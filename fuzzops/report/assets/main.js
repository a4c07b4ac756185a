// Draws the view that the URL names. Links and forms only change the URL, so Back and reload need no more.

const PANELS = { list: showList, detail: showDetail, matrix: showMatrix, features: showFeatures, time: showCharts };
const FORMS = { "list-filters": "findings", "matrix-filters": "matrix", "features-filters": "features" };
const tabLinks = new Map(Object.entries(TABS).map(([tab, label]) => [tab, link(tab === "findings" ? opening.view : { tab }, label)]));
let shownGroup = null;
// The search box or menu whose keys made the present entry of the history. More keys there replace that entry.
let typingIn = null;

function panelOf(view) {
  if (view.tab !== "findings") return view.tab;
  return view.group || view.finding ? "detail" : "list";
}

// The link that was followed is often gone, and the keyboard must not start again from the top of the page.
function moveFocus(panel, previousGroup, membersScroll) {
  if (panel === "list" && previousGroup) focusRow(previousGroup);
  if (panel !== "detail") return;
  const member = byId("members")?.querySelector("[aria-current]");
  if (member && shownGroup === previousGroup) {
    byId("members").firstChild.scrollTop = membersScroll;
    member.focus();
  } else {
    byId("detail").querySelector("h2").focus({ preventScroll: true });
    scrollTo(0, 0);
  }
}

function show() {
  const { view, ignored } = location.hash ? parseFragment(location.hash) : { view: opening.view, ignored: [] };
  const [panel, previousGroup, membersScroll] = [panelOf(view), shownGroup, byId("members")?.firstChild.scrollTop];
  fill(byId("ignored"), `This part of the address means nothing here, and is ignored: ${ignored.join(" ")}`).hidden = !ignored.length;
  for (const id of Object.keys(PANELS)) byId(id).hidden = id !== panel;
  byId("about").hidden = panel === "detail";
  for (const [tab, anchor] of tabLinks) anchor.ariaCurrent = tab === view.tab ? "page" : null;
  // A tab leads back to the filters that it had.
  tabLinks.get(view.tab).href = fragmentOf(withoutDetail(view));
  shownGroup = PANELS[panel](view);
  document.title = `${shownGroup?.title ?? TABS[view.tab]} \u00b7 fuzzops report`;
  moveFocus(panel, previousGroup, membersScroll);
}

function setUpForm(form, tab) {
  let usesKeys = false;
  form.addEventListener("pointerdown", () => (usesKeys = false));
  form.onkeydown = ({ key }) => {
    usesKeys = true;
    if (key === "Enter") typingIn = null;
  };
  form.addEventListener("focusout", () => (typingIn = null));
  form.oninput = ({ target: control }) => {
    const fragment = fragmentOf(viewInForm(form, tab));
    if (control === typingIn) history.replaceState(null, "", fragment);
    else history.pushState(null, "", fragment);
    typingIn = control.type === "search" || (control.options && usesKeys) ? control : null;
    show();
  };
  form.onsubmit = (event) => event.preventDefault();
}

fill(byId("tabs"), [...tabLinks.values()]);
setUpOutcome();
setUpList();
setUpMatrix();
setUpFeatures();
for (const form of document.forms) setUpForm(form, FORMS[form.id]);
addEventListener("popstate", () => {
  typingIn = null;
  show();
});
show();
