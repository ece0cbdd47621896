import { button, h } from "./dom.js";
import { t } from "./language.js";

let timer;

export function toast(message, kind = "note") {
  const node = document.getElementById("toast");
  node.textContent = message;
  node.className = kind;
  clearTimeout(timer);
  timer = setTimeout(() => (node.className = ""), kind === "error" ? 10_000 : 3000);
}

/** Resolves with true if it was closed by its main button. */
export function dialog(title, content, action) {
  // A form, so that the Enter which picks an input method's candidate does not close it.
  const node = h("dialog", { "aria-label": title },
    h("form", { method: "dialog" }, h("h2", {}, title), content,
      h("div", { class: "actions" },
        action && h("button", { class: "primary", value: "yes" }, action),
        button(action ? t("Cancel") : t("Close"), () => node.close()))));
  document.body.append(node);
  node.showModal();
  return new Promise((resolve) => {
    node.addEventListener("close", () => {
      node.remove();
      resolve(node.returnValue === "yes");
    });
  });
}

/** One line of text, or null if cancelled. */
export async function ask(title, hint, action, attributes = {}) {
  const input = h("input", { "aria-label": title, autocomplete: "off", ...attributes });
  const agreed = await dialog(title, [h("p", { class: "quiet" }, hint), input], action);
  return agreed ? input.value.trim() : null;
}
