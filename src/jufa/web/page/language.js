// The page is written in English, and chinese.js translates it.

import { CHINESE } from "./chinese.js";

export const language =
  localStorage.getItem("language") ?? (navigator.language.startsWith("zh") ? "zh" : "en");

export function switchLanguage() {
  localStorage.setItem("language", language === "zh" ? "en" : "zh");
  location.reload();
}

/** Each `{name}` is replaced by its value. */
export function t(english, values = {}) {
  const phrase = (language === "zh" && CHINESE[english]) || english;
  return phrase.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export const count = (number) => number.toLocaleString("en");

export function when(time) {
  const style = { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" };
  return new Date(time).toLocaleString(language, { ...style, hourCycle: "h23" });
}

/** What a tag or a label means, among a scheme's `entries`. */
export function meaning(entries, name) {
  const find = (wanted) => entries.find((entry) => entry.name === wanted);
  const entry = find(name) ?? find(name?.split(":")[0]);
  return (entry && (entry[language] || entry.en || entry.zh)) ?? "";
}

export const STAGES = {
  first: t("To proofread"),
  returned: t("Sent back"),
  second: t("To review"),
  done: t("Done"),
  aside: t("Set aside"),
};

export const KINDS = { word: t("word"), tag: t("tag"), head: t("head"), label: t("label") };
