// A view is all that the reader has chosen. It lives in the URL's fragment, which a file:// page has too.
// An empty value chooses everything. `tab` is left out where `group` or `finding` implies it.

const TABS = { findings: "Findings", matrix: "Ops by target", features: "Boundary features", time: "Over time" };
const SINGLE_KEYS = ["q", "op", "target", "check", "dtype", "result", "group", "finding"];
const CHOICES = { status: data.statuses, severity: data.severities, listed: ["no", "yes"] };

function viewOf(values) {
  const singles = SINGLE_KEYS.map((key) => [key, ""]);
  const lists = Object.keys(CHOICES).map((key) => [key, []]);
  return { tab: "findings", ...Object.fromEntries([...singles, ...lists]), ...values };
}

// Returns the view, and the parts of the fragment that mean nothing.
function parseFragment(fragment) {
  const [view, ignored] = [viewOf({}), []];
  for (const [key, value] of new URLSearchParams(fragment.slice(1))) {
    if (SINGLE_KEYS.includes(key)) {
      view[key] = value;
    } else if (key === "tab" && own(TABS, value)) {
      view.tab = value;
    } else if (own(CHOICES, key)) {
      for (const word of value.split(",").filter(Boolean)) {
        if (CHOICES[key].includes(word)) view[key].push(word);
        else ignored.push(`${key}=${word}`);
      }
    } else {
      ignored.push(value ? `${key}=${value}` : key);
    }
  }
  return { view, ignored };
}

function fragmentOf(values) {
  const view = viewOf(values);
  const pairs = new URLSearchParams(view.group || view.finding ? {} : { tab: view.tab });
  for (const [key, words] of Object.entries(CHOICES)) {
    if (view[key].length) pairs.set(key, words.filter((word) => view[key].includes(word)).join());
  }
  for (const key of SINGLE_KEYS) if (view[key]) pairs.set(key, view[key]);
  return `#${String(pairs).replaceAll("%2C", ",")}`;
}

const link = (view, ...children) => html("a", { href: fragmentOf(view) }, children);
