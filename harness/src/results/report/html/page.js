// The page: heading, totals, search and sections.

const searchBox = /** @type {HTMLInputElement} */ (byId("search"));

/** Whether the run fails, and why. @returns {HTMLElement} */
function banner() {
  const [counts, errors] = [tally(cases), run.suite_errors];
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
    const count = (verdict) => searchLink(numeral(counts[verdict]), `${query}verdict:${run.verdicts[verdict]}`);
    return el("tr", el("th", title), el("td", numeral(items.length)),
      present.map((verdict) => el("td", counts[verdict] > 0 && count(verdict))), el("td.shares", verdictBar(items)));
  };
  return el("div.card", el("div.scroll", el("table.totals",
    el("tr", el("th", "Area"), el("th", "Cases"), present.map((verdict) => el("th", badge(verdict))), el("th")),
    areas.map(([area, items]) => row(area, `area:${area} `, items)),
    areas.length > 1 && row("All", "", cases))),
  run.races.map((line) => el("div.faint.races", line)));
}

/** A link to each section of the overview. @returns {HTMLElement[]} */
function sectionLinks() {
  /** @param {string} label @param {number} [count] */
  const to = (label, count) => link([label, count !== undefined && el("span.faint", ` ${numeral(count)}`)], `#?${sectionId(label)}=`);
  return [
    ...[...groupsBySection].map(([label, groups]) => to(label, groups.length)),
    to("Tests"),
    ...(cases.some((item) => item.outcome?.histograms) ? [to("Histograms")] : []),
    ...(cases.some((item) => item.verdict === V.Skip) ? [to("Skips")] : []),
  ];
}

/** @returns {Child[]} */
function overview() {
  const ranked = worstFirst([...tests.values()].filter((test) => test.cases.length > 0));
  const open = ranked.findIndex((test) => test.cases[0].params.length > 1);
  return [...groupSections(), testSection(ranked, open, 25), histogramSection(), skipSection()];
}

/** The cases of a search, after the maps of the tests that it names. @param {string} query @returns {Child[]} */
function searchResults(query) {
  const found = search(query);
  const named = namedTests(query, found);
  return [
    named.length > 0 && testSection(named, 0, 5),
    section("cases", `${counted(found.length, "case")} found`, found.length > 0 && caseList("cases", found)),
  ];
}

function drawView() {
  const query = view.get("q") ?? "";
  if (searchBox.value !== query) searchBox.value = query;
  byId("view").replaceChildren(el("div", query.trim() ? searchResults(query) : overview()));
}

/** The browser itself scrolls to where a step of its history was left. A link or a pasted address has no state yet. */
function followAddress() {
  view = viewOfAddress();
  drawView();
  if (history.state === null) scrollToChoice();
  endStep();
}

document.title = `clverdict: ${run.header.device.name}`;
byId("heading").append(heading(), banner());
byId("totals").append(totals());
byId("links").append(...sectionLinks());
searchBox.oninput = () => {
  chooseSearch(searchBox.value);
  drawView();
  if (byId("totals").getBoundingClientRect().bottom < 0) scrollTo(0, 0);
};
searchBox.onchange = endStep;
onpopstate = followAddress;
followAddress();
