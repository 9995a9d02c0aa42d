// The entries per cause, which `groups/` has made and ordered, and the totals per missing feature.

/** The groups of each section, by the text of its link. */
const groupsBySection = groupBy(run.groups, (group) => group.section[0]);

/** @param {string} label the text of a section's link @returns {string} its key in the view */
const sectionId = (label) => label.toLowerCase().replaceAll(" ", "-");

/** @param {string} id @param {Group} group @returns {HTMLElement} */
function groupFold(id, group) {
  const [example, count] = [cases[group.example], group.members.length];
  const head = el("span.grow", el("b", group.title), el("div.faint", group.why.slice(0, 300)));
  const members = () => [caseList(`${id}/all`, group.members.map((index) => cases[index]))];
  const isAlone = group.verdict >= V.Fail && groupsBySection.get(group.section[0])?.length === 1 && group === run.groups[0];
  return fold(id, [badge(group.verdict), head, caseCount(count)], () => [
    ...group.remarks.map((remark) => el("p", remark)),
    count > 1 && el("p", "For example ", el("span.name", nameOf(example))),
    aboutTest(example.test),
    ...caseDetails(id, example),
    count > 1 && fold(`${id}/all`, [`All ${counted(count, "case")}`], members),
  ], isAlone);
}

/** @returns {HTMLElement[]} */
const groupSections = () => [...groupsBySection].map(([label, groups]) => {
  const id = sectionId(label);
  return section(id, groups[0].section[1], paged(id, groups, (group) => `${groups.indexOf(group) + 1}`, groupFold, 12));
});

/** @typedef {{feature: string, all: number, only: number}} Lack */

/** Each reason to skip, with the count of its cases and of those that have no other. @returns {Lack[]} */
function lacks() {
  /** @type {Map<string, Lack>} */
  const totals = new Map();
  for (const [summary, items] of groupBy(cases.filter((item) => item.verdict === V.Skip), (item) => item.summary)) {
    const features = new Set(lacking(summary));
    for (const feature of features) {
      const { all, only } = totals.get(feature) ?? { all: 0, only: 0 };
      totals.set(feature, { feature, all: all + items.length, only: only + (features.size === 1 ? items.length : 0) });
    }
  }
  return [...totals.values()].sort((a, b) => b.all - a.all || collator.compare(a.feature, b.feature));
}

/** What the device does not claim, or a list leaves out. @returns {Child} */
function skipSection() {
  const lines = lacks().map(({ feature, all, only }) => el("tr",
    el("td", feature),
    el("td", searchLink(numeral(all), `skip:"${feature.replaceAll('"', "")}"`)),
    el("td", numeral(only))));
  const head = headRow(["Missing feature, or other reason", "Skipped cases", "Skipped for this alone"]);
  return lines.length > 0 && section("skips", "Skips", el("div.card", el("div.scroll", el("table.totals", head, lines))));
}
