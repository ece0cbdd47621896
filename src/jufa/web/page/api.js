// Calls to the server, and who makes them.

import { ask } from "./dialogs.js";
import { t } from "./language.js";
import { Refusal } from "./refusals.js";

/** What the server says of itself and of this person. */
export const session = {};

export async function request(method, path, body) {
  const headers = { "X-Jufa-Person": encodeURIComponent(localStorage.getItem("person") ?? "") };
  const token = localStorage.getItem("token");
  if (token) headers.Authorization = `Bearer ${encodeURIComponent(token)}`;
  if (body && !(body instanceof Blob)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await fetch(`api/${path}`, { method, headers, body }).catch(() => {
    throw new Refusal({ code: "offline" });
  });
  if (response.ok) return response;
  throw new Refusal(await response.json().catch(() => ({ code: "server" })));
}

export const get = async (path) => (await request("GET", path)).json();
export const post = async (path, body) => (await request("POST", path, body)).json();
export const projectPath = (name) => `projects/${encodeURIComponent(name)}`;

/** Asks for a token for as long as the server wants one. */
export async function startSession() {
  let hint = t("Whoever runs this server gives each person a token.");
  for (;;) {
    try {
      return Object.assign(session, await get("session"));
    } catch (error) {
      if (error.code !== "token") throw error;
    }
    const token = await ask(t("Your token"), hint, t("Sign in"), { type: "password", required: true });
    if (token === null) throw new Error(t("Reload the page to sign in."));
    localStorage.setItem("token", token);
    hint = t("That token was not accepted.");
  }
}

export async function askName() {
  const hint = t("Each revision is kept under its author's name.");
  const input = { required: true, maxlength: 40, value: session.person };
  const name = await ask(t("Your name"), hint, t("Continue"), input);
  if (name) localStorage.setItem("person", name);
  await startSession();
}
