// Paste text and see its trees.

import { get, post, request, session } from "./api.js";
import { button, download, form, h, replace } from "./dom.js";
import { count, t } from "./language.js";
import { describe, drawTree, highlight, onResize } from "./tree.js";

const EXAMPLE = "我们已经讨论过这个问题，但是还没有找到大家都满意的办法。";

const plain = ({ text, upos, xpos, head, deprel, confidence = {} }) => ({
  text,
  head,
  tag: upos ?? xpos,
  label: deprel,
  confidence: { ...confidence, tag: confidence.upos ?? confidence.xpos },
});

export async function playground(node, { signal }) {
  const scheme = await get("scheme");
  const input = h("textarea", { name: "text", rows: 3, lang: "zh", required: true, "aria-label": t("Chinese text") },
    sessionStorage.getItem("text") ?? EXAMPLE);
  const results = h("div", { class: "results" });
  const about = h("aside", { class: "about", "aria-live": "polite" });
  let shown = { text: "", sentences: [] };

  function draw() {
    replace(about);
    const trees = shown.sentences.map(() => h("div", { class: "tree card", tabindex: 0, lang: "zh" }));
    replace(results, trees);
    trees.forEach((tree, index) => explore(tree, shown.sentences[index].tokens.map(plain)));
  }

  function explore(tree, tokens) {
    drawTree(tree, tokens, scheme);
    let word = 1;
    const choose = (wanted) => {
      if (!tokens[wanted - 1]) return;
      results.querySelectorAll(".tree:has(.selected)").forEach((other) => highlight(other, [], 0));
      highlight(tree, tokens, (word = wanted));
      replace(about, describe(tokens, word, scheme));
    };
    tree.onpointerover = (event) => choose(Number(event.target.closest(".token")?.dataset.word));
    tree.onfocus = () => choose(word);
    tree.onkeydown = (event) => choose(word + ({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0));
  }

  async function analyse() {
    const text = input.value;
    const most = session.limits.detailed_characters;
    if ([...text].length > most) throw new Error(t("Paste at most {most} characters.", { most: count(most) }));
    sessionStorage.setItem("text", text);
    shown = { text, ...(await post("parse", { text, confidence: true })) };
    draw();
  }

  async function save(format) {
    if (input.value !== shown.text) await analyse();
    const response = await request("POST", `parse/${format}`, { text: shown.text });
    download(await response.blob(), `trees.${format}`);
  }

  const entry = form({ class: "entry" }, analyse, input,
    h("div", { class: "actions" },
      h("button", { class: "primary" }, t("Parse"), h("kbd", {}, "Ctrl ↵")),
      button(t("Export CoNLL-U"), () => save("conllu")),
      button(t("Export SVG"), () => save("svg")),
      h("span", { class: "quiet" }, h("span", { class: "doubtful" }, t("Amber")), t(" marks what the model doubts. Point at a word to have it explained.")),
      h("span", { class: "spacer" }),
      h("a", { href: "openapi.json" }, "OpenAPI")));
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.isComposing) entry.requestSubmit();
  });
  replace(node, h("div", { class: "page playground" }, entry, results, about));
  onResize(results, signal, draw);
  input.focus();
  await analyse();
}
