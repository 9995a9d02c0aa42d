// The view: all that the reader has searched for, opened or picked. The address holds it, and each change is a step
// of the history.
//
// The search is the choice `q`. Any other has a path as its key, such as `tests/svm.svm_map/cell`, and lasts only as
// long as those above it. A search alone is written `#words`, and any other view `#?key=value&...`.

/** Unlike `decodeURIComponent`, this takes any text. @returns {URLSearchParams} */
function viewOfAddress() {
  const text = location.hash.slice(1);
  return new URLSearchParams(text.startsWith("?") ? text : `q=${text.replace(/[&+]/g, encodeURIComponent)}`);
}

let view = viewOfAddress();

/** @param {URLSearchParams} choices @returns {string} */
const addressOf = (choices) =>
  [...choices.keys()].every((key) => key === "q") ? `#${encodeURIComponent(choices.get("q") ?? "")}` : `#?${choices}`;

/** Forgets a choice and those under it. @param {string} key */
function forget(key) {
  for (const other of [...view.keys()]) if (other === key || other.startsWith(`${key}/`)) view.delete(other);
}

/** Records a choice that the caller draws. @param {string} key @param {?string} value null for the default */
function choose(key, value) {
  forget(key);
  if (value !== null) view.append(key, value);
  history.pushState({}, "", addressOf(view));
}

/** Starts a view with a search. A word that is being typed is one step. @param {string} query */
function chooseSearch(query) {
  const before = view.get("q") ?? "";
  const goesOn = history.state?.isTyped && query && before && (query.startsWith(before) || before.startsWith(query));
  view = new URLSearchParams({ q: query });
  history[goesOn ? "replaceState" : "pushState"]({ isTyped: true }, "", addressOf(view));
}

/** Makes whatever is typed next a step of its own. */
const endStep = () => history.replaceState({}, "");

/** @param {string} key @returns {Set<string>} the next part of each chosen path under `key` */
const chosenUnder = (key) =>
  new Set([...view.keys()].filter((other) => other.startsWith(`${key}/`)).map((other) => other.slice(key.length + 1).split("/")[0]));

/** Brings the last choice into sight. */
function scrollToChoice() {
  const target = document.getElementById([...view.keys()].at(-1) ?? "");
  if (target) target.scrollIntoView();
  else scrollTo(0, 0);
}
