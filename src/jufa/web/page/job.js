// Following a project's import or training.

import { get, post } from "./api.js";
import { button, h, replace } from "./dom.js";
import { count, t } from "./language.js";
import { explain } from "./refusals.js";

const STEPS = {
  reading: t("Reading"), parsing: t("Finding the most useful sentences"),
  annotating: t("Pre-annotating"), saving: t("Saving"), training: t("Training"),
};

function outcome({ kind, state, result, error }) {
  if (state === "failed") return h("p", { class: "bad", role: "alert" }, explain(error));
  if (state === "stopped") return h("p", { class: "quiet" }, t("Stopped."));
  const text = kind === "import"
    ? t("Sentences imported: {added}. Repeats left out: {repeats}.", { added: count(result.added), repeats: count(result.repeats) })
    : result.adopted ? t("The new model is in use.") : t("The new model was no better, so it is not used.");
  return h("p", { class: "good" }, text);
}

/** Shows the job in `node` until it ends, and then gives it. Gives nothing if the view is left. */
export async function follow(node, base, job, signal) {
  const [label, bar] = [h("span"), h("progress")];
  replace(node, h("div", { class: "actions" }, label, bar, button(t("Stop"), () => post(`${base}/job/stop`))));
  for (; job?.state === "running"; job = await get(`${base}/job`)) {
    label.textContent = STEPS[job.stage] ?? t("Starting");
    if (job.total) Object.assign(bar, { max: job.total, value: job.done });
    await new Promise((resolve) => setTimeout(resolve, 400));
    if (signal.aborted) return;
  }
  replace(node, job && outcome(job));
  return job;
}
