// One case, and lists of them.

/** @param {Test} test @returns {Child} */
const aboutTest = (test) =>
  el("p.faint", test.description, " ", test.clause && link("Clause of the specification", test.clause));

/** @param {Finding[]} findings @param {string[]} links the address of each one's clause @returns {HTMLElement} */
function findingTable(findings, links) {
  const lines = findings.map(({ impact, name, clause, message }, index) => el("tr",
    el("td", impact),
    el("td.name", name),
    el("td", clause && link(clause, links[index])),
    el("td", message),
  ));
  return el("div.scroll", el("table.facts", headRow(["impact", "finding", "clause", "message"]), lines));
}

/** @param {string[]} calls @returns {HTMLElement} */
const callList = (calls) => el("div", el("h3", "Calls that led to it"), el("pre.calls", calls.map((call) => el("div", call))));

/** What the baseline says of a case. @param {Case} item @returns {Child} */
function judgement({ verdict, status, remark }) {
  const known = verdict === V.KnownFault ? "Known fault of this driver" : verdict === V.KnownFlake && "Known flake";
  return known ? el("p", el("b", `${known} (${run.verdicts[status]}). `), remark) : remark && el("p", remark);
}

/** @param {string} id the key of the fold that holds them @param {Case} item @returns {Child[]} */
function caseDetails(id, item) {
  const { outcome, status } = item;
  if (!outcome) {
    const isLeftOut = status >= V.Fail && status !== V.Missing;
    return [
      judgement(item),
      el("p", item.summary || `Took ${numeral(item.ms)} ms.`),
      isLeftOut && el("p.faint", "The page has no room for this case's details; they are in results.jsonl and evidence/."),
    ];
  }
  const evidence = outcome.evidence ?? {};
  const notes = Object.entries(outcome.notes ?? {});
  if (evidence.needs_batch !== undefined) notes.push(["built and run alone", evidence.needs_batch ? "did not recur" : "recurs"]);
  /** @param {string} key @param {string} title @param {string | undefined} text @param {boolean} [open] */
  const long = (key, title, text, open = false) => text && fold(`${id}/${key}`, [title], () => [el("pre", text)], open);
  const hasRepro = evidence.replay && status >= V.Fail && status !== V.Missing && run.options !== null;
  return [
    judgement(item),
    outcome.message !== evidence.findings?.[0].message && outcome.message && el("pre", outcome.message),
    evidence.findings && findingTable(evidence.findings, item.clauses ?? []),
    el("table.facts", notes.map(([key, value]) => el("tr", el("td.faint", key), el("td", value)))),
    evidence.mismatches && el("table.facts",
      headRow(["index", "expected", "got"]),
      evidence.mismatches.map((m) => el("tr", [`${m.index}`, m.expected, m.got].map((text) => el("td.name", text))))),
    evidence.calls && callList(evidence.calls),
    ...histograms(outcome.histograms ?? {}),
    evidence.replay && command("Replay", evidence.replay),
    hasRepro && command("Write a C program and a bug report", `clverdict repro ${nameOf(item)} ${run.options}`.trim()),
    long("log", "Build log", evidence.build_log, true),
    long("output", "What the driver printed", evidence.output),
    long("source", `Source ${evidence.build_options ?? ""}`, evidence.source),
  ];
}

/** Cases, the worst first. @param {string} id @param {Case[]} items @returns {HTMLElement} */
function caseList(id, items) {
  const sorted = items.toSorted((a, b) => b.verdict - a.verdict);
  /** @param {Case} item */
  const status = (item) => (item.verdict === V.KnownFault || item.verdict === V.KnownFlake) && run.verdicts[item.status];
  return paged(id, sorted, nameOf, (id, item) => fold(id,
    [badge(item.verdict), status(item), el("span.name.grow", nameOf(item)), el("span.count", `${numeral(item.ms)} ms`)],
    () => [aboutTest(item.test), ...caseDetails(id, item)],
    items.length === 1,
  ));
}
