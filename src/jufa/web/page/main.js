// The header, and which view each address shows.

import { askName, projectPath, session, startSession } from "./api.js";
import { dashboard } from "./dashboard.js";
import { toast } from "./dialogs.js";
import { button, h, replace } from "./dom.js";
import { editor, nextSentence } from "./editor.js";
import { importer } from "./importer.js";
import { language, switchLanguage, t } from "./language.js";
import { listing } from "./listing.js";
import { playground } from "./playground.js";
import { projects } from "./projects.js";

const PROJECT_VIEWS = {
  "": dashboard,
  next: nextSentence,
  sentence: editor,
  sentences: listing,
  import: importer,
};
let leaving = new AbortController();

async function changePerson() {
  if (session.tokens) {
    localStorage.removeItem("token");
    return location.reload();
  }
  await askName();
  await route();
}

function drawHeader(project) {
  const link = (path, label) =>
    h("a", { href: `#/${path}`, "aria-current": (location.hash.split("?")[0] || "#/") === `#/${path}` && "page" }, label);
  const base = project && projectPath(project);
  replace(document.querySelector("header"),
    h("strong", {}, "jufa 句法"),
    h("nav", {}, link("", t("Playground")), link("projects", t("Projects"))),
    project && h("nav", { class: "project" },
      link(base, project),
      link(`${base}/next/first`, t("First pass")),
      link(`${base}/next/second`, t("Second pass")),
      link(`${base}/sentences`, t("Sentences")),
      link(`${base}/import`, t("Import"))),
    h("span", { class: "spacer" }),
    session.person && button(session.person, changePerson, {
      id: "person", class: "plain", title: session.tokens ? t("Sign out") : t("Change person"),
    }),
    button(language === "zh" ? "English" : "中文", switchLanguage, { class: "plain" }));
}

/** A view gets its node, its arguments, and a signal that fires when it is left. */
async function route() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const node = h("main");
  document.querySelector("main").replaceWith(node);
  try {
    if (!session.version) await startSession();
    const [path, query] = location.hash.slice(2).split("?");
    const [area, project, view = "", item] = path.split("/").map(decodeURIComponent);
    if (area === "projects" && !session.person) await askName();
    if (area === "projects" && !session.person) return location.replace("#/");
    drawHeader(project);
    const show = project ? PROJECT_VIEWS[view] ?? dashboard : area ? projects : playground;
    await show(node, { project, item, query: new URLSearchParams(query), signal });
  } catch (error) {
    replace(node, h("p", { class: "empty" }, error.message));
  }
}

document.documentElement.lang = language === "zh" ? "zh-Hans" : "en";
addEventListener("unhandledrejection", (event) => toast(event.reason.message, "error"));
addEventListener("hashchange", route);
route();
