// Keys by name, the same whatever input method is on.

import { h, table } from "./dom.js";
import { t } from "./language.js";

const BY_CODE = { Space: " ", Semicolon: ":", Slash: "?", Minus: "-", NumpadEnter: "Enter" };

/** Such as "t", "Shift+j", "Ctrl+Enter" or "ArrowLeft". */
export function keyName(event) {
  let { key } = event;
  // An input method hides the key, or turns it into a full-width one. Its position still tells.
  if (key === "Process" || key === "Unidentified" || key > "~") {
    key = BY_CODE[event.code] ?? event.code.replace(/^(Key|Digit|Numpad)/, "");
  }
  const letter = /^[a-z]$/i.test(key);
  const control = event.ctrlKey || event.metaKey ? "Ctrl+" : "";
  const shift = letter && event.shiftKey ? "Shift+" : "";
  return (event.altKey ? "Alt+" : "") + control + shift + (letter ? key.toLowerCase() : key);
}

/** The editor's command for each key. */
export const COMMANDS = {
  ArrowLeft: "move", ArrowRight: "move", ArrowUp: "move", ArrowDown: "move", Home: "move", End: "move",
  n: "nextMarked", "Shift+n": "previousMarked",
  " ": "confirm", f: "free",
  t: "tag", l: "label", h: "head", r: "root",
  s: "split", j: "join", "Shift+j": "joinPrevious",
  e: "endSentence", m: "joinSentence", "Shift+m": "joinSentence",
  z: "undo", "Ctrl+z": "undo", y: "redo", "Ctrl+y": "redo", "Ctrl+Shift+z": "redo",
  "Ctrl+Enter": "finish", b: "sendBack", x: "setAside", o: "reopen", k: "skip",
  "?": "help",
};

export function help() {
  const rows = [
    ["← → ↑ ↓", t("Move between words; or type a word's number"), t("Click a word")],
    ["N", t("Next doubtful, changed or faulty word; Shift goes back"), ""],
    ["Space", t("Accept this word as it is, and go on"), ""],
    ["T", t("Tag: type a few letters or its number, then Enter"), t("Click the tag")],
    ["L", t("Label: the same"), t("Click the label")],
    ["H", t("Head: arrows or its number, then Enter"), t("Drag the word onto its head")],
    ["R", t("Make this word the root"), ""],
    ["S", t("Split; in a longer word, choose the place, then Enter"), t("Click inside a word in the top line")],
    ["J", t("Join to the next word; with Shift, to the one before"), t("Click between words in the top line")],
    ["E", t("End the sentence after this word"), ""],
    ["M", t("Join the next sentence of the text; with Shift, the one before"), ""],
    ["F", t("Give this word back to the parser"), ""],
    ["Z Y", t("Undo and redo"), ""],
    ["Ctrl+Enter", t("Finish this pass, and take the next sentence"), ""],
    ["K X B O", t("Skip; set aside; send back; reopen"), ""],
    ["Esc", t("Cancel a choice"), ""],
  ];
  const keys = (names) => names.split(" ").map((name) => h("kbd", {}, name));
  return table([t("Key"), "", t("Mouse")], rows.map(([names, ...rest]) => [keys(names), ...rest]));
}
