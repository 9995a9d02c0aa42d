// The run's data, and the few elements that every part of the page uses.

/**
 * @typedef {{label: string, count: number, forbidden?: boolean}} Bar
 * @typedef {{impact: string, name: string, clause?: string, message?: string}} Finding
 * @typedef {{mismatches?: {index: number, expected: string, got: string}[], replay?: string, source?: string,
 *   build_options?: string, build_log?: string, output?: string, needs_batch?: boolean,
 *   findings?: Finding[]}} Evidence
 * @typedef {{status: string, message?: string, notes?: Record<string, string>,
 *   histograms?: Record<string, Bar[]>, evidence?: Evidence}} Outcome
 * @typedef {[[words: number[], verdict: number, cause: number, ms: number], Outcome?, string?, string[]?]} Row
 * @typedef {{suite: string, device: Record<string, string>, seed: number, wimpy: boolean, planned: number,
 *   shard: ?{index: number, count: number}, tests: {area: string, name: string, description: string}[]}} Header
 * @typedef {{header: Header, clauses: string[], judged: boolean, verdicts: string[], words: string[],
 *   causes: string[], notices: string[], suite_errors: number[]}} Run
 * @typedef {{name: string, area: string, description: string, clause: string, cases: Case[]}} Test
 * @typedef {{name?: string, test: Test, params: string[], verdict: number, cause: number, ms: number,
 *   outcome?: Outcome, remark?: string, clauses?: string[], isSuiteError?: boolean}} Case
 * @typedef {Node | string | false | undefined} Child
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {[Row[], Run]} */
const [rows, run] = JSON.parse(byId("data").textContent ?? "");

/** Verdicts are numbers, from best to worst. @type {Record<string, number>} */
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
const cases = rows.map(([[numbers, verdict, cause, ms], outcome, remark, clauses]) => {
  const test = testOf(numbers[0], numbers[1]);
  const params = numbers.slice(2).map((number) => run.words[number]);
  const item = { test, params, verdict, cause, ms, outcome, remark, clauses };
  test.cases.push(item);
  return item;
});
for (const index of run.suite_errors) cases[index].isSuiteError = true;

/** Made only when needed, since most names are never shown. @param {Case} item @returns {string} */
const nameOf = (item) => (item.name ??= [item.test.name, ...item.params].join("."));

/** @template T, K @param {Iterable<T>} items @param {(item: T) => K} key @returns {Map<K, T[]>} */
function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    const name = key(item);
    (groups.get(name) ?? groups.set(name, []).get(name)).push(item);
  }
  return groups;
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

/** Spells out the characters that would be invisible or would reorder a line. @param {string} text */
const visible = (text) => text.replaceAll("\r\n", "\n")
  .replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`);

/**
 * An element. A string becomes a text node, never markup.
 * @param {string} selector a tag with its classes, as in `span.badge`
 * @param {...(Child | Child[])} children
 * @returns {HTMLElement}
 */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length > 0) element.className = classes.join(" ");
  for (const child of children.flat()) {
    if (child) element.append(typeof child === "string" ? visible(child) : child);
  }
  return element;
}

/** @param {string} selector @param {string} text @param {() => void} onclick @returns {HTMLElement} */
const button = (selector, text, onclick) => Object.assign(el(`button.${selector}`, text), { onclick });

/** A fold whose body is made when first opened. @param {Child[]} head @param {() => Child[]} body */
function fold(head, body, open = false) {
  const details = Object.assign(el("details", el("summary", head)), { open });
  const fill = () => details.append(el("div", body()));
  if (open) fill();
  else details.addEventListener("toggle", fill, { once: true });
  return details;
}

/** A card that shows a page of items at a time. @template T @param {T[]} items @param {(item: T, index: number) => Node} draw */
function paged(items, draw, size = 50) {
  const card = el("div.card");
  /** @param {number} start */
  const show = (start) => {
    const end = start + size;
    card.append(...items.slice(start, end).map((item, index) => draw(item, start + index)));
    if (end >= items.length) return;
    const more = button("more", `Show more (${numeral(items.length - end)} left)`, () => {
      more.remove();
      show(end);
    });
    card.append(more);
  };
  show(0);
  return card;
}

/** @param {number} verdict @returns {HTMLElement} */
const badge = (verdict) => el(`span.badge.${run.verdicts[verdict]}`, run.verdicts[verdict]);

/** @param {number[]} counts @returns {string} such as `3 Pass, 1 Fail` */
const inWords = (counts) => counts.flatMap((n, verdict) => (n ? `${numeral(n)} ${run.verdicts[verdict]}` : [])).join(", ");

/** @param {string} tone @param {number} share @returns {HTMLElement} a part of a bar */
function segment(tone, share) {
  const part = el(`span.${tone}`);
  part.style.width = `${100 * share}%`;
  return part;
}

/** The shares of the verdicts, the worst first. @param {Case[]} items @returns {HTMLElement} */
function verdictBar(items) {
  const counts = tally(items);
  const parts = counts.map((count, verdict) => count > 0 && segment(run.verdicts[verdict], count / items.length));
  return Object.assign(el("span.bar", parts.reverse()), { title: inWords(counts) });
}
