// Adding sentences to a project, from a file or from pasted text.

import { get, post, projectPath, session } from "./api.js";
import { card, field, form, h, replace, select } from "./dom.js";
import { follow } from "./job.js";
import { t } from "./language.js";

export async function importer(node, { project, signal }) {
  const base = projectPath(project);
  const status = h("div", { class: "job" });
  const megabytes = session.limits.import_bytes / 2 ** 20;

  async function watch(job) {
    if ((await follow(status, base, job, signal))?.state !== "done") return;
    entry.reset();
    const start = h("a", { class: "button primary", href: `#/${base}/next/first` }, t("Start the first pass"));
    status.append(start);
    start.focus();
  }

  async function send({ file, text, ...options }) {
    if (Boolean(file.name) === Boolean(text.trim())) throw new Error(t("Either choose a file or paste text."));
    const body = file.name ? file : new Blob([text]);
    if (body.size > session.limits.import_bytes) throw new Error(t("A file can have {megabytes} MB. Import it in parts.", { megabytes }));
    const named = file.name ? { file: file.name } : { file: "pasted text", encoding: "utf-8" };
    const query = new URLSearchParams(Object.entries({ ...options, ...named }).filter(([, value]) => value));
    await watch(await post(`${base}/import?${query}`, body));
  }

  const entry = form({}, send,
    field(t("A file of up to {megabytes} MB", { megabytes }), h("input", { type: "file", name: "file" })),
    field(t("Or paste it here"), h("textarea", { name: "text", rows: 6, lang: "zh" })),
    h("div", { class: "fields" },
      field(t("Format"), select("format", [["", t("Raw text, CoNLL-U or word/tag")], ["words", t("Words apart by spaces")], ["tagged", t("word/tag")]])),
      field(t("Of its annotation, keep"), select("keep", [["arcs", t("Everything")], ["tags", t("Words and tags")], ["words", t("Words")]])),
      field(t("Queue"), select("order", [["useful", t("Most useful first")], ["file", t("As in the file")]])),
      field(t("Encoding"), select("encoding", [["", t("Detect")], ["utf-8", "UTF-8"], ["gb18030", "GB18030"], ["big5hkscs", "Big5"]]))),
    h("button", { class: "primary" }, t("Import")));
  const job = await get(`${base}/job`);
  replace(node, h("div", { class: "page narrow" }, card(t("Import"), entry, status)));
  if (job?.kind === "import" && job.state === "running") await watch(job);
}
