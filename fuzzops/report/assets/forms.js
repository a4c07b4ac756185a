// A form of filters. Each of its controls is named for a key of the view.

function offer(select, values, label = (value) => value) {
  fill(select, new Option("all", ""), values.map((value) => new Option(label(value), value)));
}

function showInForm(form, view) {
  for (const control of form.querySelectorAll("[name]")) {
    const value = view[control.name];
    if (control.type === "checkbox") {
      control.checked = value.includes(control.value);
    } else if (control.value !== value) {
      control.value = value;
      // A link from another report may name what this one lacks. The filter must still be seen.
      if (control.value !== value && control.options) control.add(new Option(value, value, false, true));
    }
  }
}

function viewInForm(form, tab) {
  const view = viewOf({ tab });
  for (const [key, value] of new FormData(form)) {
    if (own(CHOICES, key)) view[key].push(value);
    else view[key] = value;
  }
  return view;
}
