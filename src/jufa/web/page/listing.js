// Pages of a project's sentences. The address holds the filter, so going back keeps it.

import { get, projectPath } from "./api.js";
import { form, h, replace, select, table } from "./dom.js";
import { count, STAGES, t } from "./language.js";
import { stageBadge } from "./panels.js";

export async function listing(node, { project, query }) {
  const base = projectPath(project);
  const { sentences, total, pages } = await get(`${base}/sentences?${query}`);
  const page = Number(query.get("page") ?? 1);
  const address = (values) => `#/${base}/sentences?${new URLSearchParams(Object.entries(values).filter(([, value]) => value))}`;
  const turn = (to, label) =>
    to >= 1 && to <= pages && to !== page && h("a", { class: "button", href: address({ ...Object.fromEntries(query), page: to }) }, label);

  const stage = select("stage", [["", t("Every stage")], ...Object.entries(STAGES)]);
  stage.value = query.get("stage") ?? "";
  const search = h("input", { type: "search", name: "search", value: query.get("search"), placeholder: t("Text to find"), "aria-label": t("Text to find") });
  const filter = form({ class: "actions" }, (values) => (location.hash = address(values)),
    stage, search, h("button", {}, t("Find")), h("span", { class: "spacer" }),
    h("span", { class: "quiet" }, t("Page {page} of {pages} · {total} in all", { page, pages: count(pages || 1), total: count(total) })),
    turn(1, "«"), turn(page - 1, t("Previous")), turn(page + 1, t("Next")), turn(pages, "»"));
  stage.onchange = () => filter.requestSubmit();

  const rows = sentences.map(({ id, text, stage, first_by, second_by }) => [
    id, h("a", { href: `#/${base}/sentence/${id}`, lang: "zh" }, text),
    stageBadge(stage), first_by, second_by,
  ]);
  replace(node, h("div", { class: "page listing" }, h("section", { class: "card" }, filter,
    table(["#", t("Sentence"), t("Stage"), t("First pass"), t("Second pass")], rows))));
  if (query.has("stage")) stage.focus();
}
