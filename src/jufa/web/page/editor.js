// Proofreading one sentence. The server keeps the state: each edit is saved before it is shown.

import { get, post, projectPath } from "./api.js";
import { numberReader, pickEntry, pickNumber } from "./choices.js";
import { ask, dialog, toast } from "./dialogs.js";
import { h, replace } from "./dom.js";
import { EditorView } from "./editor-view.js";
import { COMMANDS, help, keyName } from "./keys.js";
import { t } from "./language.js";
import { pieces } from "./line.js";
import { cellMarks } from "./marks.js";
import { joining } from "./panels.js";
import { isDoubtful, onResize } from "./tree.js";

const CHOICE_KEYS = /^((Shift\+)?.|Enter|Escape|Backspace|Page(Up|Down))$/;

export async function nextSentence(node, { project, item, query, signal }) {
  const base = projectPath(project);
  const { id } = await post(`${base}/next`, { pass: item, after: Number(query.get("after")) || null });
  if (signal.aborted) return;
  if (id) return location.replace(`#/${base}/sentence/${id}`);
  const message = item === "first"
    ? t("No sentence is waiting for a first pass.")
    : t("No sentence is waiting for your second pass. Your own first passes are for someone else.");
  replace(node, h("p", { class: "empty" }, message, " ", h("a", { href: `#/${base}` }, t("Dashboard"))));
}

export async function editor(node, { project, item, signal }) {
  const base = projectPath(project);
  const [scheme, state] = await Promise.all([get(`${base}/scheme`), post(`${base}/sentences/${Number(item)}/open`)]);
  if (!signal.aborted) new Editor(node, { base, scheme, signal }).show(state);
}

class Editor {
  word = 1;
  choice = null;
  waiting = [];

  constructor(node, context) {
    Object.assign(this, context);
    const { signal } = context;
    this.view = new EditorView(node, context, (command, ...values) => this.queue(() => this.run(command, ...values)));
    document.addEventListener("keydown", (event) => this.keyDown(event), { signal });
    document.addEventListener("pointerdown", ({ target }) => target.closest(".picker, .token") || this.endChoice(), { signal });
    signal.addEventListener("abort", () => this.choice?.close());
    onResize(this.view.tree, signal, () => this.draw());
  }

  get token() {
    return this.state.tokens[this.word - 1];
  }

  get path() {
    return `${this.base}/sentences/${this.state.id}`;
  }

  show(state, previous) {
    // A split or a join leads to another sentence.
    history.replaceState(null, "", `#/${this.base}/sentence/${state.id}`);
    this.state = state;
    this.marks = cellMarks(state, previous);
    this.word = Math.min(this.word, state.tokens.length);
    this.readNumber = numberReader(state.tokens.length);
    this.draw();
  }

  draw() {
    this.view.draw(this.state, this.marks);
    this.view.select(this.word);
  }

  /** Keys may be typed ahead of the server. They run in order, and a failure drops the rest. */
  async queue(step) {
    if (this.waiting.push(step) > 1) return;
    try {
      for (; this.waiting.length && !this.signal.aborted; this.waiting.shift()) await this.waiting[0]();
    } finally {
      this.waiting = [];
    }
  }

  keyDown(event) {
    const key = keyName(event);
    const onControl = event.target.closest("button, a") && (key === " " || key === "Enter");
    if (onControl || event.target.closest("dialog") || !(key in COMMANDS || CHOICE_KEYS.test(key))) return;
    event.preventDefault();
    if (event.repeat && !key.startsWith("Arrow") && (this.waiting.length || key === "Ctrl+Enter")) return;
    this.queue(() => {
      if (key === "Escape") return this.endChoice();
      if (this.choice) return this.choice.key(key);
      // Digits make one number only if they are typed together.
      if (event.timeStamp - this.lastKeyTime > 1000) this.readNumber("");
      this.lastKeyTime = event.timeStamp;
      const number = this.readNumber(key);
      return number ? this.go(number) : key in COMMANDS && this.run(COMMANDS[key], key);
    });
  }

  run(command, ...values) {
    if (command === "click" && this.choice?.takesWord) return this.attach(this.word, values[0]);
    this.endChoice();
    return this[command](...values);
  }

  endChoice() {
    this.choice?.close();
    this.choice = null;
  }

  /** Sends a step, if it is allowed here, and shows what the server made of it. */
  async send(step, body, permission = "edit") {
    this.endChoice();
    if (!this.state.allowed.includes(permission)) return false;
    try {
      const state = await post(`${this.path}/${step}`, { revision: this.state.revision, ...body });
      if (!this.signal.aborted) this.show(state, step === "edit" ? this.state : undefined);
      return !this.signal.aborted;
    } catch (error) {
      const theirs = error.code === "conflict" && (await get(this.path));
      if (theirs && !this.signal.aborted) this.show(theirs);
      throw error;
    }
  }

  edit(kind, value) {
    return this.send("edit", { kind, word: this.word, value });
  }

  /** Opens a choice whose value makes an edit, before any key that was typed ahead. */
  choose(open, use) {
    if (!this.state.allowed.includes("edit")) return;
    this.choice = open((value) => (this.waiting.length ? use(value) : this.queue(() => use(value))));
  }

  async leave(move, note) {
    const { id, stage } = this.state;
    if (!(await this.send("move", { move, note }, move))) return;
    toast(t("Sentence {id} is saved. Go back in the browser to see it again.", { id }));
    this.takeNext(stage);
  }

  takeNext(stage, query = "") {
    this.waiting.length = 1;
    location.hash = `#/${this.base}/next/${stage === "second" || stage === "done" ? "second" : "first"}${query}`;
  }

  // The commands, which keys.js and the buttons name.

  go(word) {
    this.view.select((this.word = word));
  }

  move(key) {
    this.go(this.view.neighbour(this.word, key));
  }

  nextMarked(_, direction = 1) {
    const { tokens } = this.state;
    const order = tokens.map((_, i) => ((this.word - 1 + direction * (i + 1) + tokens.length) % tokens.length) + 1);
    const marked = (word) => this.view.column(word).querySelector(".faulty, .changed, .moved") || isDoubtful(tokens[word - 1]);
    this.go(order.find(marked) ?? this.word);
  }

  previousMarked(key) {
    this.nextMarked(key, -1);
  }

  click(word, cell) {
    this.go(word);
    if (cell === "tag" || cell === "label") this[cell]();
  }

  async confirm() {
    if (this.token.fixed.length < 4 || isDoubtful(this.token)) await this.edit("confirm");
    this.move("ArrowRight");
  }

  free() {
    return this.edit("free");
  }

  tag() {
    this.pick("tag", this.scheme.tags);
  }

  label() {
    this.pick("label", this.scheme.labels);
  }

  pick(cell, entries) {
    const open = (done) => pickEntry(this.view.column(this.word), entries, this.token[cell], done);
    this.choose(open, (name) => this.edit(cell, name));
  }

  head() {
    const prompt = t("Head of {text}: click it, or use the arrows or its number and then Enter. 0 is the root.", this.token);
    const range = {
      start: this.word, low: 0, high: this.state.tokens.length,
      step: (value, key) => this.view.neighbour(value, key),
      show: (head) => this.view.select(this.word, head === null ? {} : { head, prompt }),
    };
    this.choose((done) => ({ ...pickNumber(range, done), takesWord: true }), (head) => this.attach(this.word, head));
  }

  attach(word, head) {
    this.endChoice();
    this.go(word);
    return head !== word && this.edit("head", head);
  }

  root() {
    return this.edit("head", 0);
  }

  split() {
    const parts = pieces(this.token.text);
    const at = (place) => this.edit("split", parts[place].at);
    if (parts.length <= 2) return parts.length === 2 && at(1);
    const spell = (from, to) => parts.slice(from, to).map((part) => part.text).join("");
    const show = (place) => this.view.select(this.word, place === null ? {} : {
      place, prompt: t("{left} | {right}: move with the arrows or a number, then Enter.", { left: spell(0, place), right: spell(place) }),
    });
    this.choose((done) => pickNumber({ start: parts.length >> 1, low: 1, high: parts.length - 1, show }, done), at);
  }

  join() {
    return this.word < this.state.tokens.length && this.edit("join");
  }

  joinPrevious() {
    return this.word > 1 && this.boundary("join", this.word - 1);
  }

  boundary(kind, word, value) {
    this.go(word);
    return this.edit(kind, value);
  }

  endSentence() {
    return this.word < this.state.tokens.length && this.send("split", { word: this.word });
  }

  async joinSentence(key) {
    const side = key === "Shift+m" ? "previous" : "next";
    if (!this.state[side] || !this.state.allowed.includes("edit")) return;
    if (await this.open(dialog(t("Join sentences"), joining(this.state, side), t("Join")))) await this.send("join", { side });
  }

  /** Waits for a dialog. Keys that were typed ahead were meant for it, and are no commands. */
  open(answer) {
    this.waiting.length = 1;
    return answer;
  }

  undo() {
    return this.state.can_undo && this.send("undo");
  }

  redo() {
    return this.state.can_redo && this.send("redo");
  }

  restore(to) {
    return this.send("restore", { to });
  }

  finish() {
    return this.leave("finish");
  }

  setAside() {
    return this.explain("set_aside", t("Set aside"), t("It leaves the queue, the exports and training. You may say why."));
  }

  sendBack() {
    return this.explain("send_back", t("Send back"), t("Say what needs another look."), true);
  }

  async explain(move, title, hint, required) {
    const note = this.state.allowed.includes(move) ? await this.open(ask(title, hint, title, { required, maxlength: 1000 })) : null;
    if (note !== null) await this.leave(move, note);
  }

  reopen() {
    return this.send("move", { move: "reopen" }, "reopen");
  }

  skip() {
    const { id, stage, allowed } = this.state;
    this.takeNext(stage === "second" && !allowed.includes("edit") ? "first" : stage, `?after=${id}`);
  }

  help() {
    return dialog(t("Keys"), help());
  }
}
