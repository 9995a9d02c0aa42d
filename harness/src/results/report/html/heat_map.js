// Tests, and their verdicts over two of their parameters.

/** @typedef {{at: number, key: string, size: number}} Axis a parameter's position, name and number of values */

/** The most rows or columns of a map, and the most cells of a strip. */
const MAP_SIDE = 64;
const STRIP_CELLS = 2000;
/** On an axis with more values than this, those with failures come first, where they need no scrolling. */
const IN_SIGHT = 12;

/**
 * The parameters, first those that best tell the verdicts apart: the fewer cases differ from the commonest verdict
 * of their value, the better.
 * @param {Case[]} items @returns {Axis[]}
 */
function rankedAxes(items) {
  const axes = items[0].params.map((param, at) => {
    const groups = [...groupBy(items, (item) => item.params[at]).values()];
    /** @param {Case[]} group */
    const odd = (group) => group.length - Math.max(...tally(group));
    /** @param {Case[]} group */
    const isClean = (group) => worst(group) <= V.Warn;
    const mixed = groups.reduce((sum, group) => sum + odd(group) + (isClean(group) ? 0 : 2 * group.length), 0);
    return { at, key: param.split("=")[0], size: groups.length, mixed: groups.length > MAP_SIDE ? Infinity : mixed };
  });
  return axes.sort((a, b) => a.mixed - b.mixed || b.size - a.size);
}

/** The parameters that a case has on these axes, which name its cell. @param {Case} item @param {Axis[]} axes */
const cellOf = (item, axes) => [...new Set(axes.map((axis) => item.params[axis.at]))].join(" ");

/** Such as `4 of 4` above `3 Fail, 1 Crash`. Skips are not among the four. @param {Case[]} members @returns {Child[]} */
function cellText(members) {
  const counts = tally(members);
  const wrong = counts.map((count, verdict) => (verdict > V.Warn ? count : 0));
  const share = wrong.reduce((sum, count) => sum + count);
  if (share === 0) return [el("span", inWords(counts))];
  const ran = members.length - counts[V.Skip];
  return [el("b", `${numeral(share)} of ${numeral(ran)}`), el("span", inWords(wrong))];
}

/**
 * @param {Case[]} items @param {Axis[]} axes of the columns and of the rows @param {(cell: string) => void} pick
 * @returns {HTMLElement}
 */
function grid(items, [across, down], pick) {
  /** @param {string | undefined} param */
  const value = (param) => param?.split("=")[1] ?? "";
  /** @param {Axis} axis */
  const params = (axis) => {
    const wrong = new Set(items.filter((item) => axis.size > IN_SIGHT && item.verdict > V.Warn).map((item) => item.params[axis.at]));
    const all = [...new Set(items.map((item) => item.params[axis.at]))];
    return all.sort((a, b) => +wrong.has(b) - +wrong.has(a) || collator.compare(a, b));
  };
  const cells = groupBy(items, (item) => cellOf(item, [across, down]));
  /** @param {string} name @param {Child} [label] */
  const cell = (name, label) => {
    const members = cells.get(name);
    if (!members) return undefined;
    const drawn = button(`cell.${run.verdicts[worst(members)]}`, [label, ...cellText(members)], () => pick(name));
    return Object.assign(drawn, { name, title: `${name}: ${inWords(tally(members))}` });
  };
  /** @param {string[]} all @param {number} limit */
  const cut = (all, limit) => all.length > limit && el("p.faint", `The first ${limit} of ${numeral(all.length)} values; search finds the others.`);
  const columns = params(across);
  if (across === down) {
    const strip = el("div.strip", columns.slice(0, STRIP_CELLS).map((x) => cell(x, el("span.name", value(x)))));
    return el("div", el("div.scroll", strip), cut(columns, STRIP_CELLS));
  }
  const [lines, shown] = [params(down), columns.slice(0, MAP_SIDE)];
  const table = el("table.heat",
    headRow(["", ...shown.map(value)]),
    lines.slice(0, MAP_SIDE).map((y) => el("tr", el("th", value(y)), shown.map((x) => el("td", cell(`${x} ${y}`))))));
  return el("div", el("div.scroll", table), cut(columns, MAP_SIDE), cut(lines, MAP_SIDE));
}

/** The map, menus for its axes, and the cases of the picked cell. @param {string} id @param {Test} test @returns {Child[]} */
function heatMap(id, test) {
  const axes = rankedAxes(test.cases);
  if (axes.length === 0) return [aboutTest(test), ...caseDetails(id, test.cases[0])];
  const [axesKey, cellKey] = [`${id}/axes`, `${id}/cell`];
  const fitting = axes.filter((axis, rank) => rank === 0 || axis.size <= MAP_SIDE).slice(0, 2).sort((a, b) => b.size - a.size);
  const menus = [fitting[0], fitting[1] ?? fitting[0]].map((usual, index) => {
    const key = view.get(axesKey)?.split(" ")[index];
    const chosen = axes.find((axis) => axis.key === key) ?? usual;
    const menu = document.createElement("select");
    menu.append(...axes.map((axis) => new Option(axis.key, axis.key, false, axis === chosen)));
    return menu;
  });
  const chosenAxes = () => menus.map((menu) => axes[menu.selectedIndex]);
  const [map, picked] = [el("div"), Object.assign(el("div"), { id: cellKey })];
  const drawPicked = () => {
    const [name, chosen] = [view.get(cellKey), chosenAxes()];
    const members = test.cases.filter((item) => cellOf(item, chosen) === name);
    for (const cell of map.querySelectorAll("button")) cell.ariaPressed = `${cell.name === name}`;
    picked.replaceChildren(...(members.length > 0 ? [el("h3", `Cases with ${name}`), caseList(cellKey, members)] : []));
  };
  const draw = () => {
    map.replaceChildren(grid(test.cases, chosenAxes(), (name) => {
      choose(cellKey, name);
      drawPicked();
    }));
    drawPicked();
  };
  menus[0].onchange = menus[1].onchange = () => {
    forget(cellKey);
    choose(axesKey, menus.map((menu) => menu.value).join(" "));
    draw();
  };
  draw();
  const controls = Object.assign(el("p", el("label", "Columns ", menus[0]), el("label", "Rows ", menus[1])), { id: axesKey });
  const legend = el("p.faint", "A cell such as \u201c3 of 4\u201d counts what went wrong among its cases, without skips. Click it for them.");
  return [aboutTest(test), axes.length > 1 && controls, map, legend, picked];
}

/** @type {(test: Test) => number} */
const verdictOf = remembered((test) => worst(test.cases));

/** @param {Test[]} some @returns {Test[]} */
const worstFirst = (some) => some.toSorted((a, b) => verdictOf(b) - verdictOf(a) || collator.compare(a.name, b.name));

/** @param {Test[]} some @param {number} open the position of the one whose map shows at first @param {number} size */
const testSection = (some, open, size) => section("tests", "Tests", paged("tests", some, (test) => test.name, (id, test, index) => fold(id,
  [badge(verdictOf(test)), el("span.name.grow", test.name), verdictBar(test.cases), caseCount(test.cases.length)],
  () => heatMap(id, test),
  index === open,
), size));
