// The list of projects, and starting a new one.

import { get, post, projectPath, session } from "./api.js";
import { card, field, form, h, replace, select, table } from "./dom.js";
import { count, STAGES, t } from "./language.js";
import { explain } from "./refusals.js";

async function base64(file) {
  return btoa(Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
}

async function create({ name, scheme, file, model }) {
  const own = scheme === "own" && { scheme: file.name, scheme_file: await base64(file) };
  const made = await post("projects", { name, scheme, model, ...own });
  location.hash = `#/${projectPath(made.name)}/import`;
}

export async function projects(node) {
  const all = await get("projects");
  const shown = ["first", "second", "done"];
  const rows = all.map(({ name, scheme, counts, error }) => [
    h("a", { href: `#/${projectPath(name)}` }, name),
    error ? h("span", { class: "bad" }, explain(error)) : scheme,
    ...shown.map((stage) => counts && count(counts[stage] + (stage === "first" ? counts.returned : 0))),
  ]);
  const scheme = select("scheme", [
    ["ud", "Universal Dependencies (UD)"], ["pmt", t("Peking University Multi-view Treebank (PMT)")], ["own", t("My own, from a file")],
  ]);
  const file = h("input", { type: "file", name: "file" });
  const fileField = field(t("Scheme file"), file);
  scheme.onchange = () => (fileField.hidden = !(file.required = scheme.value === "own"));
  scheme.onchange();
  const models = [session.model && ["server", session.model], ["default", t("The default model")]].filter(Boolean);
  replace(node, h("div", { class: "page columns" },
    card(t("Projects"), rows.length
      ? table([t("Name"), t("Scheme"), ...shown.map((stage) => STAGES[stage])], rows, 2)
      : h("p", { class: "quiet" }, t("A project is a treebank in the making. Each sentence is parsed by a model, proofread by one person and reviewed by another."))),
    card(t("New project"), form({}, create,
      field(t("Name"), h("input", { name: "name", required: true, maxlength: 60, autocomplete: "off" })),
      field(t("Scheme"), scheme), fileField,
      field(t("Pre-annotate with"), select("model", models)),
      h("button", { class: "primary" }, t("Create"))))));
}
