// The few elements that every part of the page uses.

/** @typedef {Node | string | false | null | undefined} Child */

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

/** @param {string} classes @param {Child | Child[]} content @param {() => void} onclick @returns {HTMLElement} */
const button = (classes, content, onclick) => Object.assign(el(`button.${classes}`, content), { onclick });

/** @param {Child | Child[]} content @param {string} href @returns {HTMLElement} */
const link = (content, href) => Object.assign(el("a", content), { href });

/** @param {string} text @param {string} query @returns {HTMLElement} */
const searchLink = (text, query) => link(text, addressOf(new URLSearchParams({ q: query })));

/** @param {string[]} titles @returns {HTMLElement} */
const headRow = (titles) => el("tr", titles.map((title) => el("th", title)));

/** @param {string} id its key in the view @param {string} heading @param {...Child} body @returns {HTMLElement} */
const section = (id, heading, ...body) => Object.assign(el("section", el("h2", heading), body), { id });

/**
 * A fold whose body is made when it is opened.
 * @param {string} id its key in the view @param {Child[]} head @param {() => Child[]} body
 * @param {boolean} [isOpenAtFirst]
 * @returns {HTMLElement}
 */
function fold(id, head, body, isOpenAtFirst = false) {
  const summary = el("summary", head);
  const details = Object.assign(document.createElement("details"), { id });
  /** @param {boolean} open */
  const draw = (open) => {
    details.open = open;
    details.lastChild !== summary && details.lastChild?.remove();
    if (open) details.append(el("div", body()));
  };
  summary.onclick = (event) => {
    event.preventDefault();
    const open = !details.open;
    choose(id, open === isOpenAtFirst ? null : open ? "open" : "shut");
    draw(open);
  };
  details.append(summary);
  draw(view.has(id) ? view.get(id) === "open" : isOpenAtFirst);
  return details;
}

/**
 * A card that shows a page of items at a time, and at first all up to the last that the view has open.
 * @template T
 * @param {string} id @param {T[]} items
 * @param {(item: T) => string} name what an item's key has after `id`
 * @param {(id: string, item: T, index: number) => Node} draw @param {number} [size] of the first page
 * @returns {HTMLElement}
 */
function paged(id, items, name, draw, size = 50) {
  const [card, chosen] = [el("div.card"), chosenUnder(id)];
  /** @param {number} start @param {number} end */
  const show = (start, end) => {
    items.slice(start, end).forEach((item, index) => card.append(draw(`${id}/${name(item)}`, item, start + index)));
    if (end >= items.length) return;
    const more = button("more", `Show more (${numeral(items.length - end)} left)`, () => {
      more.remove();
      show(end, end + Math.max(size, 50));
      card.children[end].querySelector("summary")?.focus({ preventScroll: true });
    });
    card.append(more);
  };
  show(0, Math.max(size, chosen.size && items.findLastIndex((item) => chosen.has(name(item))) + 1));
  return card;
}

/** A command, with a button that copies it. @param {string} title @param {string} text @returns {HTMLElement} */
function command(title, text) {
  const shown = el("pre.command", text);
  const copy = button("copy", "Copy", () => {
    // `navigator.clipboard` is absent where a CI system serves the page without TLS.
    getSelection()?.selectAllChildren(shown);
    copy.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  });
  copy.onblur = () => (copy.textContent = "Copy");
  return el("div", el("h3", title, copy), shown);
}

/** @param {number} verdict @returns {HTMLElement} */
const badge = (verdict) => el(`span.badge.${run.verdicts[verdict]}`, run.verdicts[verdict]);

/** @param {number} count @returns {HTMLElement} */
const caseCount = (count) => el("span.count", counted(count, "case"));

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
