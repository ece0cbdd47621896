// A sentence as rows of words, each under its label and its arc. Words are numbered from 1.

import { classes, h, replace, svg } from "./dom.js";
import { meaning, t } from "./language.js";
import { breakRows, combs } from "./layout.js";

// Heads are the least sure cells. At the same bar, a third of them would be marked.
const DOUBT = { word: 0.8, tag: 0.8, head: 0.6 };
const GUTTER = 52;
const LEVEL = 12;
const FOOT = 6;
const CORNER = 6;

export const doubts = (token, cell) => token.confidence?.[cell] < DOUBT[cell];
export const isDoubtful = (token) => Object.keys(DOUBT).some((cell) => doubts(token, cell));

/** `marks(word, cell)` gives further class flags for a word's "word", "tag", "head" or "label". */
export function drawTree(node, tokens, scheme, marks = () => ({})) {
  const flags = (word, cell) => ({ doubtful: doubts(tokens[word - 1], cell), ...marks(word, cell) });
  const columns = tokens.map((token, index) => {
    const cell = (name, text, title) =>
      h("span", { class: classes({ [name]: true, ...flags(index + 1, name) }), title, "data-cell": name }, text ?? "?");
    return h("div", { class: "token", "data-word": index + 1 },
      cell("label", token.label, meaning(scheme.labels, token.label)),
      cell("word", token.text),
      cell("tag", token.tag, meaning(scheme.tags, token.tag)),
      h("span", { class: "number" }, index + 1));
  });
  replace(node, h("div", { class: "words" }, columns));
  const widths = columns.map((column) => column.getBoundingClientRect().width);
  const width = node.clientWidth;
  const rows = breakRows(tokens, widths, width - 2 * GUTTER);
  replace(node, rows.map((row) => {
    const centres = new Map();
    let x = GUTTER;
    for (const index of row) {
      centres.set(index, Math.round(x + widths[index] / 2) + 0.5);
      x += widths[index];
    }
    const words = h("div", { class: "words", style: { paddingLeft: `${GUTTER}px` } }, row.map((i) => columns[i]));
    return h("div", { class: "row" }, drawArcs(tokens, centres, [GUTTER - 4, x + 4], width, flags), words);
  }));
}

function drawArcs(tokens, centres, edges, width, flags) {
  const all = combs(tokens, centres, edges);
  const floor = FOOT + LEVEL * Math.max(1, ...all.map((comb) => comb.level)) + 7;
  const arc = (word, head, line, end) =>
    svg("g", { class: classes({ arc: true, ...flags(word, "head") }), "data-word": word, "data-head": head },
      svg("path", { d: line }),
      centres.has(word - 1) && svg("path", { class: "tip", d: `M${end} ${floor}l-3.5 -7h7z` }));
  const shapes = all.map(({ head, side, start, level, teeth }) => {
    // Sure arcs are drawn last, so that only a doubtful arc's own stretch is dashed.
    teeth.sort((a, b) => doubts(tokens[b.dependent], "head") - doubts(tokens[a.dependent], "head"));
    const y = floor - FOOT - level * LEVEL + 0.5;
    const turn = side * CORNER;
    const from = centres.has(head) ? `M${start} ${floor}V${y + CORNER}q0 ${-CORNER} ${turn} ${-CORNER}` : `M${start} ${y}`;
    const to = (dependent, end) =>
      centres.has(dependent) ? `H${end - turn}q${turn} 0 ${turn} ${CORNER}V${floor - 6}` : `H${end}`;
    const name = [...tokens[head].text].slice(0, 3).join("");
    return [
      teeth.map(({ dependent, end }) => arc(dependent + 1, head + 1, from + to(dependent, end), end)),
      !centres.has(head) && svg("text", { x: start - 3 * side, y: y + 4, "text-anchor": side > 0 ? "end" : "start" }, name),
    ];
  });
  const roots = [...centres].filter(([index]) => tokens[index].head === 0);
  shapes.push(roots.map(([index, x]) => arc(index + 1, 0, `M${x - 5} 2.5h10M${x} 2.5V${floor - 6}`, x)));
  return svg("svg", { width, height: floor, "aria-hidden": "true" }, shapes);
}

/** Marks a word, its head and its arcs; and a word that may become its head. */
export function highlight(node, tokens, word, candidate) {
  for (const part of node.querySelectorAll("[data-word]")) {
    const own = Number(part.dataset.word);
    part.classList.toggle("selected", own === word);
    if (part.matches(".token")) {
      part.classList.toggle("governor", own === tokens[word - 1]?.head);
      part.classList.toggle("candidate", own === candidate);
    } else if (own === word) part.parentNode.append(part); // above the arcs that share its line
  }
}

/** A word's tag, label and head in words, each with the model's confidence. */
export function describe(tokens, word, scheme) {
  const token = tokens[word - 1];
  const sure = (cell) => {
    const chance = token.confidence?.[cell];
    return chance < 1 && h("span", { class: classes({ chance: true, doubtful: doubts(token, cell) }) }, `${Math.floor(100 * chance)}%`);
  };
  const line = (name, value, ...more) => [h("dt", {}, name), h("dd", {}, h("b", {}, value ?? "?"), " ", more)];
  const head = token.head === 0 ? t("root") : tokens[token.head - 1]?.text;
  return h("dl", { class: "description" },
    line(t("word"), token.text, sure("word")),
    line(t("tag"), token.tag, meaning(scheme.tags, token.tag), sure("tag")),
    line(t("head"), head, token.head > 0 && `(${token.head})`, sure("head")),
    line(t("label"), token.label, meaning(scheme.labels, token.label)));
}

/** Calls `redraw` when the node's width changes. */
export function onResize(node, signal, redraw) {
  let width = node.clientWidth;
  const observer = new ResizeObserver(() => {
    if (node.clientWidth !== width) requestAnimationFrame(redraw);
    width = node.clientWidth;
  });
  observer.observe(node);
  signal.addEventListener("abort", () => observer.disconnect());
}
