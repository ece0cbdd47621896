// The editor's nodes: drawing a sentence's state in them, and the mouse.

import { h, replace } from "./dom.js";
import { drawLine, highlightLine } from "./line.js";
import * as panels from "./panels.js";
import { describe, drawTree, highlight } from "./tree.js";

const wordAt = (event) =>
  Number(document.elementFromPoint(event.clientX, event.clientY)?.closest(".token")?.dataset.word);

export class EditorView {
  toolbar = h("div", { class: "toolbar" });
  notices = h("div");
  line = h("div", { lang: "zh" });
  tree = h("div", { class: "tree", lang: "zh" });
  prompt = h("div", { class: "prompt", role: "status" });
  about = h("div", { "aria-live": "polite" });
  commands = h("div");
  changes = h("section", { class: "changes" });
  history = h("section", { class: "history" });

  /** `run(command, ...arguments)` queues one of the editor's commands. */
  constructor(node, { base, scheme }, run) {
    Object.assign(this, { base, scheme, run });
    // A clicked button would keep the focus, and take the next Space for itself.
    const onmousedown = (event) => event.target.closest("button") && event.preventDefault();
    this.root = h("div", { class: "editor", tabindex: -1, onmousedown },
      this.toolbar, this.notices, this.line,
      h("div", { class: "canvas" }, this.tree),
      h("div", { class: "panels" },
        h("section", { class: "word-panel" }, h("div", {}, this.prompt, this.about), this.commands),
        this.changes, this.history));
    replace(node, this.root);
    this.root.focus();
    this.tree.addEventListener("pointerdown", (event) => this.press(event));
    this.line.addEventListener("click", ({ target }) => target.dataset.word && run("go", Number(target.dataset.word)));
  }

  draw(state, marks) {
    const { run } = this;
    const edit = state.allowed.includes("edit") && ((...edit) => run("boundary", ...edit));
    this.tokens = state.tokens;
    replace(this.toolbar, panels.toolbar(state, run));
    replace(this.notices, panels.notices(state, this.base));
    replace(this.commands, panels.wordCommands(state, run));
    replace(this.changes, panels.changes(state, run));
    replace(this.history, panels.history(state, run));
    drawLine(this.line, state.tokens, edit || undefined);
    const { scrollTop } = this.tree.parentNode;
    drawTree(this.tree, state.tokens, this.scheme, marks);
    this.tree.parentNode.scrollTop = scrollTop;
    this.root.dataset.revision = state.revision;
    if (document.activeElement === document.body) this.root.focus();
  }

  /** `head` is a candidate for the word's head, and `place` one for a split. */
  select(word, { head, place, prompt } = {}) {
    highlight(this.tree, this.tokens, word, head);
    highlightLine(this.line, word, place);
    replace(this.about, describe(this.tokens, word, this.scheme));
    replace(this.prompt, prompt);
    this.tree.classList.toggle("choosing", head !== undefined);
    this.column(head || word).closest(".row").scrollIntoView({ block: "nearest" });
  }

  column(word) {
    return this.tree.querySelector(`.token[data-word="${word}"]`);
  }

  /** The word that an arrow, Home or End leads to. */
  neighbour(word, key) {
    const last = this.tokens.length;
    const along = { ArrowLeft: word - 1, ArrowRight: word + 1, Home: 1, End: last }[key];
    if (along !== undefined) return Math.max(1, Math.min(last, along));
    const column = this.column(word || 1);
    const row = column.closest(".row")[{ ArrowUp: "previousSibling", ArrowDown: "nextSibling" }[key]];
    const distance = (other) => Math.abs(other.offsetLeft - column.offsetLeft);
    const [nearest] = [...(row?.querySelectorAll(".token") ?? [])].sort((a, b) => distance(a) - distance(b));
    return nearest ? Number(nearest.dataset.word) : word;
  }

  /** A click on a cell, or a drag from a word to its head. */
  press(start) {
    const word = wordAt(start);
    if (!word || start.button) return;
    const released = new AbortController();
    const { signal } = released;
    addEventListener("pointermove", (event) => {
      const over = wordAt(event);
      highlight(this.tree, this.tokens, word, over === word ? undefined : over);
    }, { signal });
    addEventListener("pointercancel", () => released.abort(), { signal });
    addEventListener("pointerup", (event) => {
      released.abort();
      const over = wordAt(event);
      if (over && over !== word) this.run("attach", word, over);
      else this.run("click", word, over && start.target.dataset.cell);
    }, { signal });
  }
}
