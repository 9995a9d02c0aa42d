// A test's verdicts over two of its parameters.

/** The most rows or columns of a map, and the most cells of a strip. */
const MAP_SIDE = 64;
const STRIP_CELLS = 2000;

/**
 * The positions of the parameters, first those that best tell the verdicts apart: the fewer cases differ from
 * the commonest verdict of their value, the better.
 * @param {Case[]} items @returns {{at: number, key: string, size: number}[]}
 */
function rankedAxes(items) {
  const axes = items[0].params.map((param, at) => {
    const groups = [...groupBy(items, (item) => item.params[at]).values()];
    /** @param {Case[]} group */
    const odd = (group) => group.length - Math.max(...tally(group));
    /** @param {Case[]} group */
    const isClean = (group) => worst(group) <= V.Warn;
    const mixed = groups.reduce((sum, group) => sum + odd(group) + (isClean(group) ? 0 : 2 * group.length), 0);
    return { at, key: keyOf(param), size: groups.length, mixed: groups.length > MAP_SIDE ? Infinity : mixed };
  });
  return axes.sort((a, b) => a.mixed - b.mixed || b.size - a.size);
}

/**
 * @param {Case[]} items
 * @param {number} across the position of the columns' parameter
 * @param {number} down the same for the rows
 * @param {(items: Case[]) => void} pick
 * @returns {HTMLElement}
 */
function grid(items, across, down, pick) {
  /** @param {Case} item @param {number} at */
  const value = (item, at) => item.params[at]?.split("=")[1] ?? "";
  /** @param {number} at */
  const values = (at) => [...new Set(items.map((item) => value(item, at)))].sort(collator.compare);
  /** @param {Case[] | undefined} members @param {string} [label] */
  const cell = (members, label) => {
    if (!members) return undefined;
    const [counts, verdict] = [tally(members), worst(members)];
    const share = counts[verdict] < members.length && verdict > V.Pass ? `${counts[verdict]}/${members.length}` : `${counts[verdict]}`;
    return Object.assign(button(`cell.${run.verdicts[verdict]}`, label ?? share, () => pick(members)), { title: inWords(counts) });
  };
  /** @param {string[]} all @param {number} limit */
  const cut = (all, limit) => all.length > limit && el("p.faint", `The first ${limit} of ${numeral(all.length)} values; search finds the others.`);
  const columns = values(across);
  if (across === down) {
    const cells = groupBy(items, (item) => value(item, across));
    return el("div", el("div.strip", columns.slice(0, STRIP_CELLS).map((x) => cell(cells.get(x), x))), cut(columns, STRIP_CELLS));
  }
  const [lines, shown] = [values(down), columns.slice(0, MAP_SIDE)];
  const cells = groupBy(items, (item) => `${value(item, across)} ${value(item, down)}`);
  const table = el("table.heat",
    el("tr", el("th"), shown.map((x) => el("th", x))),
    lines.slice(0, MAP_SIDE).map((y) => el("tr", el("th", y), shown.map((x) => el("td", cell(cells.get(`${x} ${y}`)))))));
  return el("div", el("div.scroll", table), cut(columns, MAP_SIDE), cut(lines, MAP_SIDE));
}

/** The map, menus for its axes, and the cases of the cell last clicked. @param {Test} test @returns {Child[]} */
function heatMap(test) {
  const axes = rankedAxes(test.cases);
  if (axes.length === 0) return [aboutTest(test), ...caseDetails(test.cases[0])];
  const [map, picked] = [el("div"), el("div")];
  const fitting = axes.filter((axis, rank) => rank === 0 || axis.size <= MAP_SIDE).slice(0, 2).sort((a, b) => b.size - a.size);
  const [across, down] = [fitting[0], fitting[1] ?? fitting[0]].map((chosen) => {
    const menu = document.createElement("select");
    menu.append(...axes.map((axis) => new Option(axis.key, `${axis.at}`, false, axis === chosen)));
    return menu;
  });
  const draw = () => map.replaceChildren(
    grid(test.cases, +across.value, +down.value, (members) => picked.replaceChildren(caseList(members))));
  across.onchange = down.onchange = draw;
  draw();
  const menus = el("p", el("label", "Columns ", across), el("label", "Rows ", down),
    el("span.faint", "A cell shows its worst verdict; click it for its cases."));
  return [aboutTest(test), axes.length > 1 && menus, map, picked];
}
