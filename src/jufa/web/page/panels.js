// What surrounds the tree in the editor. `run(command, ...arguments)` does what a button says.

import { button, h } from "./dom.js";
import { KINDS, STAGES, t, when } from "./language.js";

const ACTIONS = {
  import: t("imported"), predict: t("pre-annotated"), split: t("split"), join: t("joined"),
  tag: t("tagged"), head: t("attached"), label: t("labelled"), confirm: t("accepted"),
  free: t("freed"), undo: t("undid"), redo: t("redid"), restore: t("restored"),
  split_sentence: t("split the sentence"), join_sentences: t("joined sentences"),
  finish: t("finished"), send_back: t("sent back"), set_aside: t("set aside"), reopen: t("reopened"),
};

const FAULTS = {
  "missing-head": t("has no head"),
  "unknown-head": t("has a head outside the sentence"),
  "own-head": t("is its own head"),
  cycle: t("is in a cycle"),
  "multiple-roots": t("is a second root"),
  "missing-tag": t("needs a tag"),
  "unknown-tag": t("has a tag that the scheme lacks"),
  "missing-relation": t("needs a label"),
  "unknown-relation": t("has a label that the scheme lacks"),
  "root-relation": t("must have the root's label if it is the root, and only then"),
};

const commandButton = (run) => (command, label, key, attributes, ...values) =>
  button([label, h("kbd", {}, key)], () => run(command, ...values), { "data-command": command, ...attributes });

export const stageBadge = (stage) => h("span", { class: `stage ${stage}` }, STAGES[stage] ?? t("Replaced"));

export function toolbar(state, run) {
  const command = commandButton(run);
  const can = (step) => state.allowed.includes(step);
  return [
    h("b", {}, `#${state.id}`),
    stageBadge(state.stage),
    state.first_by && h("span", { class: "quiet" }, t("first pass: {name}", { name: state.first_by })),
    state.second_by && h("span", { class: "quiet" }, t("second pass: {name}", { name: state.second_by })),
    h("span", { class: "legend" },
      h("span", { class: "doubtful" }, t("doubtful")),
      state.stage === "first"
        ? [h("span", { class: "fixed" }, t("fixed")), h("span", { class: "moved" }, t("just re-parsed"))]
        : h("span", { class: "changed" }, t("changed"))),
    can("edit") && [
      command("undo", t("Undo"), "Z", { disabled: !state.can_undo }),
      command("redo", t("Redo"), "Y", { disabled: !state.can_redo }),
    ],
    can("set_aside") && command("setAside", t("Set aside"), "X"),
    can("send_back") && command("sendBack", t("Send back"), "B"),
    can("reopen") && command("reopen", t("Reopen"), "O"),
    command("skip", can("edit") ? t("Skip") : t("Next sentence"), "K"),
    can("finish") && command("finish", state.stage === "second" ? t("Finish second pass") : t("Finish first pass"),
      "Ctrl ↵", { class: "primary", disabled: state.faults.length > 0 }),
    command("help", t("Keys"), "?"),
  ];
}

export function wordCommands(state, run) {
  const command = commandButton(run);
  return state.allowed.includes("edit") && h("div", { class: "commands" },
    command("confirm", t("Accept"), "␣"), command("tag", t("Tag"), "T"),
    command("head", t("Head"), "H"), command("label", t("Label"), "L"),
    command("root", t("Root"), "R"), command("split", t("Split"), "S"),
    command("join", t("Join"), "J"), command("free", t("Free"), "F"),
    command("endSentence", t("End sentence"), "E"),
    command("joinSentence", t("+ Previous"), "⇧M", { disabled: !state.previous, title: state.previous?.text }, "Shift+m"),
    command("joinSentence", t("+ Next"), "M", { disabled: !state.next, title: state.next?.text }));
}

/** The two sentences that a join would make one. */
export function joining(state, side) {
  return [
    (side === "next" ? [state, state.next] : [state.previous, state]).map(({ stage, text }) =>
      h("p", {}, stageBadge(stage), " ", h("span", { lang: "zh" }, text))),
    h("p", { class: "quiet" }, t("The new sentence keeps what is fixed, and needs both passes.")),
  ];
}

export function notices(state, base) {
  const notice = (...text) => h("p", { class: "notice" }, text);
  const returned = state.stage === "returned" && state.history.find((r) => r.action === "send_back");
  return [
    returned && notice(t("{author} sent this back: {note}", returned)),
    state.successor && notice(t("This sentence was split or joined."), " ",
      h("a", { href: `#/${base}/sentence/${state.successor}` }, `#${state.successor}`)),
    state.holder && notice(t("{holder} has this sentence open too.", state)),
    state.stage === "second" && !state.allowed.includes("edit") && notice(t("The second pass is for another person than the first.")),
  ];
}

const wordLink = (run, word, ...content) => h("li", { onclick: () => word && run("go", word) }, content);

export function changes(state, run) {
  const list = (title, found) => [
    h("h3", {}, title, " ", h("span", { class: "quiet" }, found.length)),
    h("ul", {}, found.map(({ word, text, kind, before, after }) =>
      wordLink(run, word, h("span", { class: "quiet" }, KINDS[kind]), " ", kind !== "word" && [h("b", {}, text), " "],
        h("del", {}, before ?? "?"), " → ", h("ins", {}, after ?? "?")))),
  ];
  return [
    state.faults.length > 0 && [
      h("h3", { class: "bad" }, t("Faults"), " ", state.faults.length),
      h("ul", { class: "faults" }, state.faults.map((fault) => wordLink(run, fault.word, faultText(fault, state)))),
    ],
    state.changes.second && list(t("Changed since the first pass"), state.changes.second),
    list(t("Changed in the first pass"), state.changes.first),
  ];
}

function faultText({ kind, word, message }, { tokens }) {
  return FAULTS[kind] ? [h("b", {}, tokens[word - 1].text), ` (${word}) `, FAULTS[kind]] : message;
}

export function history(state, run) {
  const restorable = (id) => state.allowed.includes("edit") && id !== state.revision;
  return [
    h("h3", {}, t("History")),
    h("ul", {}, state.history.map(({ id, author, time, action, note }) =>
      h("li", {},
        h("span", { class: "what", title: note }, h("b", {}, author ?? t("model")), " ", ACTIONS[action] ?? action, " ", note),
        h("time", { class: "quiet" }, when(time)),
        restorable(id) && button(t("Restore"), () => run("restore", id), { class: "plain" })))),
  ];
}
