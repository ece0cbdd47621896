// The sentence as one line of text, where a click between two characters splits or joins.

import { classes, h, replace } from "./dom.js";
import { t } from "./language.js";

const graphemes = new Intl.Segmenter();

/** The parts that a word can be split into, each with the number of code points before it. */
export function pieces(word) {
  return [...graphemes.segment(word)].map(({ segment, index }) => ({
    text: segment,
    at: [...word.slice(0, index)].length,
  }));
}

/** Without `edit`, the line can only be read. */
export function drawLine(node, tokens, edit) {
  const gap = (kind, word, value, title) =>
    h("span", { class: kind, title: edit && title, onclick: () => edit?.(kind, word, value) });
  node.className = classes({ line: true, editable: edit });
  replace(node, tokens.map((token, index) => [
    h("span", { class: "chunk", "data-word": index + 1 },
      pieces(token.text).map(({ text, at }) => [at > 0 && gap("split", index + 1, at, t("Split here")), text])),
    index + 1 < tokens.length && gap("join", index + 1, undefined, t("Join these words")),
  ]));
}

/** `place` counts the gaps inside the word from 1. */
export function highlightLine(node, word, place) {
  for (const chunk of node.querySelectorAll(".chunk")) {
    const own = Number(chunk.dataset.word) === word;
    chunk.classList.toggle("selected", own);
    chunk.querySelectorAll(".split").forEach((gap, i) => gap.classList.toggle("candidate", own && i + 1 === place));
    if (own) chunk.scrollIntoView({ block: "nearest" });
  }
}
