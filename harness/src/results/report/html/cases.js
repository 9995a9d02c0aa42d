// One case, and lists of them.

/** @param {Test} test @returns {Child} */
function aboutTest(test) {
  const link = test.clause && Object.assign(el("a", "Clause of the specification"), { href: test.clause });
  return el("p.faint", test.description, " ", link);
}

/** Bars on a logarithmic scale, since the rare outcomes matter most. @param {string} title @param {Bar[]} bars */
function histogram(title, bars) {
  const most = bars.reduce((most, bar) => Math.max(most, bar.count), 1);
  const lines = bars.map(({ label, count, forbidden }) => el("tr",
    el("td.name", label),
    el("td", numeral(count)),
    el(count ? "td" : "td.faint", forbidden && "forbidden"),
    el("td", el("span.bar", count > 0 && segment(forbidden ? "Fail" : "Pass", Math.log1p(count) / Math.log1p(most)))),
  ));
  return el("div.scroll", el("h3", `${title} (logarithmic)`), el("table.facts.histogram", lines));
}

/** @param {Finding[]} findings @param {string[]} links the address of each one's clause @returns {HTMLElement} */
function findingTable(findings, links) {
  const lines = findings.map(({ impact, name, clause, message }, index) => el("tr",
    el("td", impact),
    el("td.name", name),
    el("td", clause && Object.assign(el("a", clause), { href: links[index] })),
    el("td", message),
  ));
  const head = el("tr", ["impact", "finding", "clause", "message"].map((title) => el("th", title)));
  return el("div.scroll", el("table.facts", head, lines));
}

/** @param {Case} item @returns {Child[]} */
function caseDetails({ outcome, remark, clauses, verdict, cause, ms }) {
  if (!outcome) {
    const leftOut = verdict > V.Pass && verdict !== V.Missing;
    return [
      el("p", run.causes[cause] || `Took ${ms} ms.`),
      leftOut && el("p.faint", "The page has no room for this case's details; they are in results.jsonl and evidence/."),
    ];
  }
  const evidence = outcome.evidence ?? {};
  const known = verdict === V.KnownFault ? "Known fault of this driver" : verdict === V.KnownFlake && "Known flake";
  const alone = evidence.needs_batch ? "did not recur" : "recurs";
  const notes = Object.entries(outcome.notes ?? {});
  if (evidence.needs_batch !== undefined) notes.push(["built and run alone", alone]);
  /** @param {string} title @param {string | undefined} text */
  const long = (title, text, open = false) => text && fold([title], () => [el("pre", text)], open);
  return [
    known ? el("p", el("b", `${known} (${outcome.status}). `), remark) : remark && el("p", remark),
    outcome.message && el("pre", outcome.message),
    evidence.findings && findingTable(evidence.findings, clauses ?? []),
    el("table.facts", notes.map(([key, value]) => el("tr", el("td.faint", key), el("td", value)))),
    evidence.mismatches && el("table.facts",
      el("tr", ["index", "expected", "got"].map((title) => el("th", title))),
      evidence.mismatches.map((m) => el("tr", [`${m.index}`, m.expected, m.got].map((text) => el("td.name", text))))),
    ...Object.entries(outcome.histograms ?? {}).map(([title, bars]) => histogram(title, bars)),
    evidence.replay && el("div", el("h3", "Replay"), el("pre.replay", evidence.replay)),
    long("Build log", evidence.build_log, true),
    long("What the driver printed", evidence.output),
    long(`Source ${evidence.build_options ?? ""}`, evidence.source),
  ];
}

/** Cases, the worst first. @param {Case[]} items @returns {HTMLElement} */
function caseList(items) {
  const sorted = items.toSorted((a, b) => b.verdict - a.verdict);
  return paged(sorted, (item) => fold(
    [badge(item.verdict), el("span.name.grow", nameOf(item)), el("span.count", `${numeral(item.ms)} ms`)],
    () => [aboutTest(item.test), ...caseDetails(item)],
    items.length === 1,
  ));
}
