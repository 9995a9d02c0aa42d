// Which cases a search means. docs/triage.md has the rules.

/** @typedef {(item: Case) => boolean} Filter */

/** A text as searches compare it. @param {string} text @returns {string} */
const folded = (text) => visible(text).toLowerCase().replaceAll('"', "").replace(/\s+/g, " ").trim();

/** For the texts that many cases share. */
const foldedOnce = remembered(folded);

const verdictNames = run.verdicts.map(folded);
const nameParts = new Set(run.words.map((word) => word.toLowerCase()));

/** The name between dots, so that each of its parts is. @type {(item: Case) => string} */
const dotted = remembered((item) => `.${nameOf(item).toLowerCase()}.`);

/** @type {(outcome: Outcome) => string} */
const textOf = remembered(({ message, notes, histograms, evidence = {} }) => folded([
  message,
  Object.entries(notes ?? {}),
  Object.entries(histograms ?? {}).map(([title, bars]) => [title, bars.map((bar) => bar.label)]),
  evidence.findings?.map(({ impact, name, clause, message }) => [`${impact}/${name}`, clause, message]),
  evidence.mismatches?.map(({ expected, got }) => [expected, got]),
  evidence.calls, evidence.build_log, evidence.output,
].flat(3).join(" ")));

/** Whether a case itself says this. @param {string} text @returns {Filter} */
const says = (text) => (item) => dotted(item).includes(text)
  || foldedOnce(item.summary).includes(text) || foldedOnce(item.remark).includes(text)
  || (item.outcome !== undefined && textOf(item.outcome).includes(text))
  || item.groups.some((group) => group.findings.some((key) => foldedOnce(key).includes(text)));

/** Whether the page shows this anywhere around a case. @param {string} text @returns {Filter} */
function showsNear(text) {
  const own = says(text);
  /** @param {string | undefined} shown */
  const has = (shown) => shown !== undefined && foldedOnce(shown).includes(text);
  return (item) => own(item) || has(item.test.description)
    || [item.outcome?.evidence?.source, item.outcome?.evidence?.build_options, item.outcome?.evidence?.replay].some(has)
    || item.groups.some((group) => has(group.title) || has(group.why) || group.remarks.some(has));
}

/** @type {Map<string, (value: string) => Filter>} */
const FIELDS = new Map([
  ["verdict", (name) => (item) => verdictNames[item.verdict] === name],
  ["area", (name) => (item) => foldedOnce(item.test.area) === name],
  ["impact", (name) => (item) => item.outcome?.evidence?.findings?.some((finding) => finding.impact === name)
    || item.groups.some((group) => group.findings.some((key) => key.startsWith(`${name}/`)))],
  ["skip", (feature) => {
    const lacks = remembered((/** @type {string} */ summary) => lacking(summary).map(folded).includes(feature));
    return (item) => item.verdict === V.Skip && lacks(item.summary);
  }],
]);

/** What a word means, unless it is mere text. @param {string} word @returns {Filter | undefined} */
function filterOf(word) {
  const [, field, value] = folded(word).match(/^(\w+):(.+)/) ?? [];
  if (FIELDS.has(field)) return FIELDS.get(field)?.(value);
  const [verdict, parts] = [verdictNames.indexOf(word), word.split(".").filter((part) => part)];
  if (verdict >= 0) return (item) => item.verdict === verdict || item.status === verdict;
  if (/[.=]/.test(word) && parts.length > 0 && parts.every((part) => nameParts.has(part))) {
    const whole = `.${parts.join(".")}.`;
    return (item) => dotted(item).includes(whole);
  }
}

/** Words in quotes are one. @param {string} query @returns {string[]} */
const wordsOf = (query) => query.toLowerCase().match(/(?:[^\s"]+|"[^"]*"?)+/g) ?? [];

/**
 * The cases of the strictest reading that finds any: the text as one phrase, then as separate words, and then the
 * whole query as a phrase, since a message may hold a word such as `Fail`.
 * @param {string} query @returns {Case[]}
 */
function search(query) {
  const words = wordsOf(query);
  const texts = words.filter((word) => !filterOf(word)).map(folded);
  const filtered = words.flatMap((word) => filterOf(word) ?? []).reduce((items, filter) => items.filter(filter), cases);
  /** @type {[Case[], string[]][]} */
  const readings = [[filtered, texts.length > 1 ? [texts.join(" ")] : texts]];
  // A label and its value, as in `signal: 11`, are never taken apart.
  if (texts.length > 1 && !texts.some((text) => text.endsWith(":"))) readings.push([filtered, texts]);
  if (texts.length > 0 && texts.length < words.length) readings.push([cases, [folded(query)]]);
  for (const test of [says, showsNear]) {
    for (const [items, wanted] of readings) {
      const found = wanted.reduce((items, text) => items.filter(test(text)), items);
      if (found.length > 0) return found;
    }
  }
  return [];
}

/**
 * The tests of `found` that `query` names, first those that it names in full.
 * @param {string} query @param {Case[]} found @returns {Test[]}
 */
function namedTests(query, found) {
  const words = wordsOf(query).filter((word) => !verdictNames.includes(word));
  /** @param {Test} test */
  const isWhole = (test) => words.some((word) => word.split(".").includes(test.name.toLowerCase().split(".")[1]));
  /** @param {Test} test */
  const isPart = (test) => words.some((word) => test.name.toLowerCase().includes(word));
  const named = worstFirst([...new Set(found.map((item) => item.test))]);
  return [...named.filter(isWhole), ...named.filter((test) => !isWhole(test) && isPart(test))];
}
