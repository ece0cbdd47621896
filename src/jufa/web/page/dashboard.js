// A project at a glance: progress, agreement, corrections, training and exports.

import { get, post, projectPath, request } from "./api.js";
import { curve, MEASURES } from "./curve.js";
import { button, card, download, h, replace, table } from "./dom.js";
import { follow } from "./job.js";
import { count, KINDS, STAGES, t, when } from "./language.js";

const COMPARED = { first: t("Draft and first pass"), second: t("First and second pass") };
const quiet = (text) => h("p", { class: "quiet" }, text);

function progress(base, { counts, people }) {
  const stages = ["done", "second", "returned", "first", "aside"];
  return card(t("Progress"),
    h("div", { class: "bar" }, stages.map((stage) => h("span", { class: stage, style: { flexGrow: counts[stage] } }))),
    h("div", { class: "counts" }, stages.map((stage) =>
      h("a", { href: `#/${base}/sentences?stage=${stage}`, class: stage }, h("b", {}, count(counts[stage])), STAGES[stage]))),
    people.length > 0 && table([t("Person"), t("First passes"), t("Second passes")],
      people.map(({ name, first, second }) => [name, count(first), count(second)]), 1));
}

function agreement(review) {
  const rows = Object.keys(COMPARED).filter((pass) => review[pass].sentences).map((pass) => [
    COMPARED[pass], count(review[pass].sentences), ...Object.keys(MEASURES).map((name) => review[pass].agreement[name]?.toFixed(1)),
  ]);
  return rows.length
    ? [table(["", t("Sentences"), ...Object.values(MEASURES)], rows, 1), quiet(t("In percent, over the last {most} sentences of each pass.", { most: count(review.most) }))]
    : quiet(t("Nothing has been proofread yet."));
}

function corrections(review) {
  const titles = { first: t("First pass"), second: t("Second pass") };
  return h("div", { class: "corrections" }, Object.entries(titles).map(([pass, title]) =>
    table([title, ""], review[pass].corrections.slice(0, 10).map(({ kind, before, after, count }) => [
      [h("span", { class: "quiet" }, KINDS[kind]), " ",
        kind !== "head" && [h("del", {}, before ?? "?"), " → "], h("ins", {}, after ?? "?")],
      count,
    ]), 1)));
}

function exportButtons(base, project, { has_model }) {
  const save = (label, path, name) =>
    button(label, async () => download(await (await request("GET", `${base}/${path}`)).blob(), `${project}${name}`));
  return card(t("Export"),
    h("div", { class: "actions" },
      save(t("First pass"), "export/first", "-first.conllu"),
      save(t("Second pass"), "export/second", "-second.conllu"),
      save(t("Corrections (CSV)"), "corrections.csv", "-corrections.csv"),
      has_model && save(t("Model"), "model", ".jufa")),
    quiet(t("Passes are CoNLL-U. Give both to “jufa study quality” to measure what the second gained.")));
}

export async function dashboard(node, { project, signal }) {
  const base = projectPath(project);
  const [summary, job] = await Promise.all([get(base), get(`${base}/job`)]);
  const [agreed, corrected, learnt] = [h("div"), h("div"), h("div")];
  const status = h("div", { class: "job" });
  const exporting = h("div");
  const retrain = button(t("Retrain"), async () => watch(await post(`${base}/retrain`)), { class: "primary" });

  function showTraining(summary) {
    const { trainings, counts, least_to_train: least } = summary;
    const [last] = trainings;
    retrain.disabled = counts.second + counts.done < least;
    replace(exporting, exportButtons(base, project, summary));
    replace(learnt, last
      ? [curve(last.curve), quiet(t("Scored from raw text on {held_out} held-out sentences.", last)),
        table([t("Trained"), "", t("Sentences"), "LAS"], trainings.slice(0, 5).map((run) => [
          `${when(run.time)} · ${run.author}`, run.adopted ? t("adopted") : t("not adopted"), count(run.sentences), run.curve.at(-1).las.toFixed(1),
        ]), 2)]
      : quiet(t("Once {least} sentences are proofread, a model can learn from them and pre-annotate the rest.", { least })));
  }

  async function watch(running) {
    retrain.disabled = true;
    if (await follow(status, base, running, signal)) showTraining(await get(base));
  }

  showTraining(summary);
  replace(node, h("div", { class: "page columns" },
    h("div", {}, progress(base, summary), card(t("Agreement"), agreed), card(t("Commonest corrections"), corrected)),
    h("div", {}, card([t("Learning curve"), retrain], status, learnt), exporting)));
  if (job?.state === "running") watch(job);
  const review = await get(`${base}/review`);
  replace(agreed, agreement(review));
  replace(corrected, corrections(review));
}
