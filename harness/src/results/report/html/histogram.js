// How often a case saw each outcome.

/** The heading and the meaning of a litmus case's histograms. */
const LITMUS = new Map([
  ["outcomes", ["Outcomes", "The case fails if a forbidden outcome has a count above 0."]],
  ["control", ["Outcomes of the control", "The control is the same program without its ordering, and runs beside it. "
    + "In a test of coherence, which holds without any ordering, it also has one thread's accesses reversed. "
    + "It may show the weak outcomes that the case forbids. If it does, the case could have caught such a fault. "
    + "If it does not, a pass says less."]],
]);

/**
 * Bars on a logarithmic scale, since the rare outcomes matter most.
 * @param {string} title @param {Bar[]} bars @param {Set<string>} weak the labels of outcomes to point out
 * @returns {HTMLElement}
 */
function histogram(title, bars, weak) {
  const most = bars.reduce((most, bar) => Math.max(most, bar.count), 1);
  const lines = bars.toSorted((a, b) => +!a.forbidden - +!b.forbidden).map(({ label, count, forbidden }) => el("tr",
    el("td.name", label),
    el("td", numeral(count)),
    el("td", forbidden ? el("b", "forbidden") : weak.has(label) && "weak, and allowed here"),
    el("td", el("span.bar", count > 0 && segment(forbidden ? "Fail" : "Pass", Math.log1p(count) / Math.log1p(most)))),
  ));
  const [heading, meaning] = LITMUS.get(title) ?? [title];
  const table = el("table.facts.histogram", headRow(["outcome", "count", "", "logarithmic scale"]), lines);
  return el("div", el("h3", heading), meaning && el("p.faint", meaning), el("div.scroll", table));
}

/** The case's own outcomes come before its control's. @param {Record<string, Bar[]>} all @returns {HTMLElement[]} */
function histograms(all) {
  // The first release left out the forbidden outcomes that a case never saw, but listed all that its control allows.
  const unlisted = all.control?.filter(({ label }) => all.outcomes?.every((bar) => bar.label !== label)) ?? [];
  all.outcomes?.push(...unlisted.map(({ label }) => ({ label, count: 0, forbidden: true })));
  const weak = new Set(all.outcomes?.filter((bar) => bar.forbidden).map((bar) => bar.label));
  const titles = Object.keys(all).sort((a, b) => +(a === "control") - +(b === "control"));
  return titles.map((title) => histogram(title, all[title], title === "control" ? weak : new Set()));
}

/** @returns {Child} */
function histogramSection() {
  const byTest = [...groupBy(cases.filter((item) => item.outcome?.histograms), (item) => item.test)];
  byTest.sort(([a], [b]) => collator.compare(a.name, b.name));
  const card = () => paged("histograms", byTest, ([test]) => test.name, (id, [test, items]) => fold(id,
    [badge(worst(items)), el("span.name.grow", test.name), caseCount(items.length)],
    () => [caseList(id, items)],
  ), 20);
  return byTest.length > 0 && section("histograms", "Histograms", card());
}
