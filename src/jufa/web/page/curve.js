// A learning curve: held-out scores against the number of sentences trained on.

import { h, svg } from "./dom.js";
import { count, t } from "./language.js";

export const MEASURES = { words: t("Words"), tags: t("Tags"), uas: "UAS", las: "LAS" };
const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [560, 210, 34, 24, 10, 38];

export function curve(points) {
  const scores = points.flatMap((point) => Object.keys(MEASURES).map((name) => point[name]));
  const least = Math.min(...scores, 99);
  const step = least < 50 ? 20 : least < 75 ? 10 : 5;
  const low = step * Math.floor(least / step);
  const x = (point) => LEFT + ((WIDTH - LEFT - RIGHT) * point.sentences) / points.at(-1).sentences;
  const y = (score) => TOP + ((HEIGHT - TOP - BOTTOM) * (100 - score)) / (100 - low);
  const ticks = Array.from({ length: (100 - low) / step + 1 }, (_, index) => low + index * step);
  const label = (across, down, text, anchor = "middle") => svg("text", { x: across, y: down, "text-anchor": anchor }, text);
  return h("figure", { class: "curve" },
    svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": t("Learning curve") },
      ticks.map((tick) => [svg("path", { class: "grid", d: `M${LEFT} ${y(tick)}H${WIDTH - RIGHT}` }), label(LEFT - 8, y(tick) + 4, tick, "end")]),
      points.map((point) => label(x(point), HEIGHT - BOTTOM + 17, count(point.sentences))),
      label(WIDTH / 2, HEIGHT - 3, t("Sentences trained on")),
      Object.keys(MEASURES).map((name) => svg("g", { class: name },
        svg("polyline", { points: points.map((point) => `${x(point)},${y(point[name])}`).join(" ") }),
        points.map((point) => svg("circle", { cx: x(point), cy: y(point[name]), r: 3.5 }, svg("title", {}, point[name].toFixed(1))))))),
    h("figcaption", {}, Object.entries(MEASURES).map(([name, title]) =>
      h("span", { class: name }, `${title} ${points[0][name].toFixed(1)} → ${points.at(-1)[name].toFixed(1)}`))));
}
