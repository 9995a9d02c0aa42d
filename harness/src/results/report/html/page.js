// The page: heading, totals, search and sections.

const searchBox = /** @type {HTMLInputElement} */ (byId("search"));

/** Whether the run fails, and why. @returns {HTMLElement} */
function banner() {
  const [counts, errors] = [tally(cases), run.suite_errors.length];
  /** @type {[number, string][]} */
  const kinds = [
    [counts[V.Fail] + counts[V.Crash] + counts[V.Timeout], run.judged ? "new failure" : "failure"],
    [counts[V.UnexpectedPass], "unexpected pass"],
    [counts[V.LostFeature], "newly skipped case"],
    [counts[V.Missing] - errors + Math.max(0, run.header.planned - cases.length), "missing case"],
  ];
  const changes = kinds.filter(([count]) => count > 0).map(([count, noun]) => counted(count, noun));
  if (errors > 0) changes.push(`${counted(errors, "error")} of the suite`);
  const isIdle = counts[V.Skip] + counts[V.LostFeature] + counts[V.Missing] - errors === cases.length;
  if (changes.length > 0) return el("div.banner.Fail", isIdle && "Nothing ran: ", changes.join(", "));
  if (isIdle) return el("div.banner.Warn", "Nothing ran");
  return el("div.banner.Pass", counts[V.KnownFault] ? "Only known faults of this driver" : "No failures");
}

/** @returns {HTMLElement} */
function heading() {
  const { device, suite, wimpy, seed, shard } = run.header;
  const mode = `clverdict ${suite}, ${wimpy ? "wimpy" : "full"} mode, seed ${seed}`;
  return el("div",
    el("h1", device.name),
    el("div.faint", `${device.platform} ${device.driver_version} \u00b7 ${device.version}`),
    el("div.faint", mode, shard ? `, shard ${shard.index}/${shard.count}` : ""),
    ...run.notices.map((line) => el("div.faint", line)));
}

/** A row per area. Each count searches for its cases. @returns {HTMLElement} */
function totals() {
  const present = tally(cases).flatMap((count, verdict) => (count ? verdict : []));
  const areas = [...groupBy(cases, (item) => item.test.area)].sort((a, b) => collator.compare(a[0], b[0]));
  /** @param {string} title @param {string} query @param {Case[]} items */
  const row = (title, query, items) => {
    const counts = tally(items);
    /** @param {number} verdict */
    const link = (verdict) => button("plain", numeral(counts[verdict]), () => search(`${query} ${run.verdicts[verdict]}`.trim()));
    return el("tr", el("th", title), el("td", numeral(items.length)),
      present.map((verdict) => el("td", counts[verdict] > 0 && link(verdict))), el("td", verdictBar(items)));
  };
  return el("div.card", el("div.scroll", el("table.totals",
    el("tr", el("th.faint", "Area"), el("th.faint", "Cases"), present.map((verdict) => el("th", badge(verdict))), el("th")),
    areas.map(([area, items]) => row(area, `${area}.`, items)),
    areas.length > 1 && row("All", "", cases))));
}

/** Every test, the worst first; the first one's map is open. @returns {HTMLElement} */
function testSection() {
  const ranked = [...tests.values()].filter((test) => test.cases.length > 0).map((test) => ({ test, verdict: worst(test.cases) }));
  ranked.sort((a, b) => b.verdict - a.verdict || collator.compare(a.test.name, b.test.name));
  const first = ranked.findIndex(({ test }) => test.cases[0].params.length > 1);
  return el("section", el("h2", "Tests"), paged(ranked, ({ test }, index) => fold(
    [el("span.name.grow", test.name), verdictBar(test.cases), el("span.count", counted(test.cases.length, "case"))],
    () => heatMap(test),
    index === first,
  ), 1000));
}

/** @returns {Child} */
function histogramSection() {
  const byTest = [...groupBy(cases.filter((item) => item.outcome?.histograms), (item) => item.test)];
  return byTest.length > 0 && el("section", el("h2", "Histograms"), paged(byTest, ([test, items]) => fold(
    [badge(worst(items)), el("span.name.grow", test.name), el("span.count", counted(items.length, "case"))],
    () => [caseList(items)],
  )));
}

/**
 * Shows the cases that have every word of `query`. A verdict's name means that verdict; any other word is part
 * of the case's name or cause.
 * @param {string} query
 */
function search(query) {
  if (searchBox.value !== query) searchBox.value = query;
  history.replaceState(null, "", `#${encodeURIComponent(query)}`);
  const words = query.toLowerCase().split(/\s+/).filter((word) => word);
  byId("overview").hidden = words.length > 0;
  byId("found").hidden = words.length === 0;
  if (words.length === 0) return;
  const found = words.reduce((items, word) => {
    const verdict = run.verdicts.findIndex((name) => name.toLowerCase() === word);
    if (verdict >= 0) return items.filter((item) => item.verdict === verdict);
    const inCause = run.causes.map((cause) => cause.toLowerCase().includes(word));
    return items.filter((item) => inCause[item.cause] || nameOf(item).toLowerCase().includes(word));
  }, cases);
  byId("found").replaceChildren(el("h2", `${counted(found.length, "case")} found`), found.length ? caseList(found) : "");
}

document.title = `clverdict: ${run.header.device.name}`;
byId("heading").append(heading(), banner());
byId("totals").append(totals());
byId("overview").append(el("div",
  groupSection(run.judged ? "New failures" : "Failures", (verdict) => verdict >= V.Fail && verdict !== V.Missing),
  groupSection("Errors of the suite, not of the driver", (_, item) => item.isSuiteError === true),
  groupSection("Never run", (verdict, item) => verdict === V.Missing && !item.isSuiteError),
  groupSection("Lost features", (verdict) => verdict === V.LostFeature),
  groupSection("Unexpected passes", (verdict) => verdict === V.UnexpectedPass),
  groupSection("Known faults of this driver", (verdict) => verdict === V.KnownFault),
  groupSection("Known flakes", (verdict) => verdict === V.KnownFlake),
  groupSection("Warnings", (verdict) => verdict === V.Warn),
  testSection(),
  histogramSection(),
  skipSection()));
searchBox.oninput = () => search(searchBox.value);
onhashchange = () => search(decodeURIComponent(location.hash.slice(1)));
if (location.hash) search(decodeURIComponent(location.hash.slice(1)));
