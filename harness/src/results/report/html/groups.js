// Cases with one verdict and one cause, across tests, and the parameters that they share.

/** The most values of one parameter that a title lists. */
const TITLE_VALUES = 3;

/** @param {string} param such as `ty=int` @returns {string} */
const keyOf = (param) => param.slice(0, param.indexOf("="));

/** @param {Case[]} items @returns {Map<string, string[]>} the parameters that occur, by key */
function axesOf(items) {
  /** @type {Set<string>} */
  const params = new Set();
  for (const item of items) for (const param of item.params) params.add(param);
  return groupBy(params, keyOf);
}

/** Such as `Every case of 3 tests with scope=all_devices`. @param {Case[]} members @returns {string} */
function sharedTitle(members) {
  if (members.length === 1) return nameOf(members[0]);
  const own = [...new Set(members.map((item) => item.test))];
  const isSkip = members[0].verdict === V.LostFeature;
  let peers = own.flatMap((test) => test.cases.filter((item) => isSkip || item.verdict !== V.Skip));
  const shared = [];
  for (const [key, params] of [...axesOf(members)].sort((a, b) => a[1].length - b[1].length)) {
    /** @param {Case} item */
    const fits = (item) => params.some((param) => item.params.includes(param));
    if (params.length > TITLE_VALUES || !members.every(fits)) continue;
    // Several values are worth naming only if they rule out at least half.
    const fitting = peers.filter(fits);
    if (fitting.length === peers.length || (params.length > 1 && fitting.length > Math.max(peers.length / 2, members.length))) continue;
    peers = fitting;
    shared.push(`${key}=${params.map((param) => param.slice(key.length + 1)).sort(collator.compare).join("|")}`);
  }
  const share = `${numeral(members.length)} of ${numeral(peers.length)} cases`;
  const which = peers.length === members.length ? "Every case" : share;
  const where = own.length === 1 ? own[0].name : `${own.length} tests`;
  return `${which} of ${where}${shared.length ? ` with ${shared.join(", ")}` : ""}`;
}

/** @param {Case[]} members @param {boolean} open @returns {HTMLElement} */
function groupFold(members, open) {
  const example = members.find((item) => item.outcome) ?? members[0];
  const isJudged = example.verdict > V.Warn && example.verdict < V.Fail && example.remark;
  const why = (!isJudged && example.outcome?.message?.split("\n")[0].slice(0, 300)) || run.causes[example.cause];
  const head = el("span.grow", el("b", sharedTitle(members)), el("div.faint", why));
  return fold([badge(example.verdict), head, el("span.count", counted(members.length, "case"))], () => [
    members.length > 1 && el("p", "For example ", el("span.name", nameOf(example))),
    aboutTest(example.test),
    ...caseDetails(example),
    members.length > 1 && fold([`All ${counted(members.length, "case")}`], () => [caseList(members)]),
  ], open);
}

/** @param {string} title @param {(verdict: number, item: Case) => boolean} wanted @returns {Child} */
function groupSection(title, wanted) {
  const groups = [...groupBy(cases.filter((item) => wanted(item.verdict, item)), (item) => item.cause * run.verdicts.length + item.verdict).values()];
  groups.sort((a, b) => b[0].verdict - a[0].verdict || b.length - a.length);
  const open = groups.length === 1 && groups[0][0].verdict >= V.Fail;
  return groups.length > 0 && el("section", el("h2", title), paged(groups, (members) => groupFold(members, open), 12));
}

/** What the device does not claim, or a list leaves out. @returns {Child} */
function skipSection() {
  const reasons = [...groupBy(cases.filter((item) => item.verdict === V.Skip), (item) => item.cause)];
  reasons.sort((a, b) => b[1].length - a[1].length);
  return reasons.length > 0 && el("section", el("h2", "Skips"), paged(reasons, ([cause, members]) => fold(
    [el("span.grow", run.causes[cause]), el("span.count", counted(members.length, "case"))],
    () => [caseList(members)],
  ), 12));
}
