// The run's data, as `mod.rs` wrote it.

/**
 * @typedef {{label: string, count: number, forbidden?: boolean}} Bar
 * @typedef {{impact: string, name: string, clause?: string, message?: string}} Finding
 * @typedef {{mismatches?: {index: number, expected: string, got: string}[], replay?: string, source?: string,
 *   build_options?: string, build_log?: string, output?: string, needs_batch?: boolean,
 *   findings?: Finding[], calls?: string[]}} Evidence
 * @typedef {{status: string, message?: string, notes?: Record<string, string>,
 *   histograms?: Record<string, Bar[]>, evidence?: Evidence}} Outcome
 * @typedef {[words: number[], verdict: number, status: number, summary: number, remark: number, ms: number]} Brief
 * @typedef {[Brief, Outcome?, string[]?]} Row
 * @typedef {{suite: string, device: Record<string, string>, seed: number, wimpy: boolean, planned: number,
 *   shard: ?{index: number, count: number}, tests: {area: string, name: string, description: string}[]}} Header
 * @typedef {{section: [link: string, heading: string], verdict: number, title: string, why: string,
 *   remarks: string[], findings: string[], example: number, members: number[]}} Group
 * @typedef {{header: Header, clauses: string[], judged: boolean, verdicts: string[], words: string[],
 *   texts: string[], notices: string[], races: string[], suite_errors: number, groups: Group[],
 *   options: ?string}} Run
 * @typedef {{name: string, area: string, description: string, clause: string, cases: Case[]}} Test
 * @typedef {{name?: string, test: Test, params: string[], verdict: number, status: number, summary: string,
 *   remark: string, ms: number, outcome?: Outcome, clauses?: string[], groups: Group[]}} Case
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {[Row[], Run]} */
const [rows, run] = JSON.parse(byId("data").textContent ?? "");

/** Verdicts are numbers, from best to worst. A status has the number of its name. @type {Record<string, number>} */
const V = Object.fromEntries(run.verdicts.map((name, verdict) => [name, verdict]));

/** @type {Map<string, Test>} */
const tests = new Map(run.header.tests.map(({ area, name, description }, index) => [
  `${area}.${name}`,
  { name: `${area}.${name}`, area, description, clause: run.clauses[index], cases: [] },
]));

const collator = new Intl.Collator("en", { numeric: true });

/** @type {Test[][]} by the numbers of their two words */
const testsByWords = [];

/** @param {number} area @param {number} test @returns {Test} */
function testOf(area, test) {
  const known = (testsByWords[area] ??= []);
  if (known[test]) return known[test];
  const name = `${run.words[area]}.${run.words[test]}`;
  known[test] = tests.get(name) ?? { name, area: run.words[area], description: "", clause: "", cases: [] };
  tests.set(name, known[test]);
  return known[test];
}

/** @type {Case[]} */
const cases = rows.map(([[numbers, verdict, status, summary, remark, ms], outcome, clauses]) => {
  const test = testOf(numbers[0], numbers[1]);
  const params = numbers.slice(2).map((number) => run.words[number]);
  const texts = { summary: run.texts[summary], remark: run.texts[remark] };
  const item = { test, params, verdict, status, ms, outcome, clauses, groups: [], ...texts };
  test.cases.push(item);
  return item;
});
for (const group of run.groups) for (const index of group.members) cases[index].groups.push(group);

/** Made only when needed, since most names are never shown. @param {Case} item @returns {string} */
const nameOf = (item) => (item.name ??= [item.test.name, ...item.params].join("."));

/** The features that a skip names, or else its one reason. @param {string} summary @returns {string[]} */
const lacking = (summary) => (summary.startsWith("needs ") ? summary.slice("needs ".length).split(", ") : [summary]);

/** @template T, K @param {Iterable<T>} items @param {(item: T) => K} key @returns {Map<K, T[]>} */
function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    const name = key(item);
    (groups.get(name) ?? groups.set(name, []).get(name)).push(item);
  }
  return groups;
}

/** @template K, T @param {(key: K) => T} make @returns {(key: K) => T} `make`, called once per key */
function remembered(make) {
  const made = new Map();
  return (key) => made.get(key) ?? made.set(key, make(key)).get(key);
}

/** @param {Case[]} items @returns {number[]} the count of each verdict */
function tally(items) {
  const counts = run.verdicts.map(() => 0);
  for (const item of items) counts[item.verdict]++;
  return counts;
}

/** @param {Case[]} items @returns {number} */
const worst = (items) => tally(items).findLastIndex((count) => count > 0);

/** @param {number} count @returns {string} */
const numeral = (count) => count.toLocaleString("en");

/** @param {number} count @param {string} noun @returns {string} */
const counted = (count, noun) => `${numeral(count)} ${noun}${count === 1 ? "" : noun.endsWith("s") ? "es" : "s"}`;

/** @param {number[]} counts @returns {string} such as `3 Pass, 1 Fail` */
const inWords = (counts) => counts.flatMap((n, verdict) => (n ? `${numeral(n)} ${run.verdicts[verdict]}` : [])).join(", ");
