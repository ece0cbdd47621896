// Choices that take several keys. Each has `key(name)` and `close()`, and calls `done(value)`.
// None uses a text box, so an input method never opens over it.

import { classes, h, replace } from "./dom.js";
import { meaning, t } from "./language.js";

const STEPS = { ArrowUp: -1, ArrowDown: 1, ArrowLeft: -1, ArrowRight: 1, PageUp: -10, PageDown: 10 };
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

function matching(entries, typed) {
  const rank = ({ name, en }, index) => {
    const lower = name.toLowerCase();
    const tests = [
      lower === typed, String(index + 1) === typed, lower.startsWith(typed), lower.includes(typed),
      en.toLowerCase().includes(typed),
    ];
    return tests.indexOf(true);
  };
  const ranked = entries.map((entry, index) => ({ ...entry, number: index + 1, rank: rank(entry, index) }));
  const found = ranked.filter((entry) => entry.rank >= 0).sort((a, b) => a.rank - b.rank);
  // A scheme may allow more than it lists, such as any subtype. The server knows.
  return found.length ? found : [{ name: typed }];
}

/** One of a scheme's tags or labels, in a list under or over `anchor`. */
export function pickEntry(anchor, entries, current, done) {
  const node = h("div", { class: "picker" });
  let typed = "";
  let shown = matching(entries, typed);
  let at = Math.max(0, shown.findIndex((entry) => entry.name === current));

  function draw() {
    const options = shown.map(({ name, number }, index) =>
      h("div", { role: "option", "aria-selected": String(index === at), onclick: () => done(name) },
        h("span", { class: "quiet" }, number), h("b", {}, name), h("span", {}, meaning(entries, name))));
    replace(node,
      h("div", { class: classes({ typed: true, quiet: !typed }) }, typed || t("Type letters or a number, then Enter")),
      h("div", { role: "listbox" }, options));
    options[at]?.scrollIntoView({ block: "nearest" });
  }

  document.body.append(node);
  draw();
  const word = anchor.getBoundingClientRect();
  node.style.left = `${clamp(word.left - 40, 4, innerWidth - node.offsetWidth - 4)}px`;
  // Clear of the word's own row, which the choice depends on.
  if (word.bottom + node.offsetHeight < innerHeight) node.style.top = `${word.bottom + 2}px`;
  else node.style.bottom = `${Math.min(innerHeight - word.top + 28, innerHeight - node.offsetHeight)}px`;
  return {
    close: () => node.remove(),
    key(name) {
      if (name === "Enter" || name === " ") return shown[at] && done(shown[at].name);
      const character = name.replace("Shift+", "");
      if (name in STEPS) at = clamp(at + STEPS[name], 0, shown.length - 1);
      else if (name === "Backspace" || character.length === 1) {
        typed = name === "Backspace" ? typed.slice(0, -1) : typed + character;
        [shown, at] = [matching(entries, typed), 0];
      }
      draw();
    },
  };
}

/** Reads a number digit by digit. A digit that would pass `most` starts a new number. */
export function numberReader(most) {
  let digits = "";
  return (name) => {
    if (!/^\d$/.test(name)) return void (digits = "");
    digits = Number(digits + name) <= most ? digits + name : name;
    return Math.min(Number(digits), most);
  };
}

/** A number from `low` to `high`, moved by `step(value, key)` or typed. `show(null)` ends it. */
export function pickNumber({ start, low, high, step, show }, done) {
  const read = numberReader(high);
  let value = start;
  show(value);
  return {
    close: () => show(null),
    key(name) {
      if (name === "Enter" || name === " ") return done(value);
      value = clamp(read(name) ?? step?.(value, name) ?? value + (STEPS[name] ?? 0), low, high);
      show(value);
    },
  };
}
