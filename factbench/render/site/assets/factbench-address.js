// A page's view lives in its address, so that a link, a reload and Back all bring the same view back.
"use strict";

const address = {
  get: (name) => new URLSearchParams(location.search).get(name) ?? "",

  // An empty value removes its name. A step is what Back undoes; any other change amends the last step.
  set(changes, { isStep = true } = {}) {
    const url = new URL(location);
    for (const [name, value] of Object.entries(changes)) {
      if (value) url.searchParams.set(name, value);
      else url.searchParams.delete(name);
    }
    if (url.href !== location.href) history[isStep ? "pushState" : "replaceState"](null, "", url);
  },

  follow(show) {
    addEventListener("popstate", show);
    show();
  },
};

for (const fold of document.querySelectorAll("details[id]")) {
  address.follow(() => (fold.open = address.get(fold.id) === "open"));
  fold.addEventListener("toggle", () => address.set({ [fold.id]: fold.open ? "open" : "" }, { isStep: false }));
}
