// The line under the styled text, which explains the mark that is pointed at or reached with the arrow keys.

import { $ } from "./dom.js";

const STEPS = { ArrowRight: 1, ArrowLeft: -1 };

const prose = $("#styled .prose");
const why = $("#why");
const explainers = new WeakMap();
let legendFor;

export function setUpExplanations() {
  for (const type of ["pointerover", "click"]) {
    $(".panes").addEventListener(type, ({ target }) => explainers.has(target) && explain(target));
  }
  prose.addEventListener("keydown", (event) => {
    const marks = [...prose.querySelectorAll("mark")];
    const at = marks.indexOf($(".current", prose));
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey || !marks.length) return;
    if (STEPS[event.key]) {
      const next = marks.at(at < 0 && event.key === "ArrowLeft" ? -1 : (at + STEPS[event.key]) % marks.length);
      explain(next);
      next.scrollIntoView({ block: "nearest" });
    } else if (["Enter", " "].includes(event.key) && at >= 0) marks[at].click();
    else return;
    event.preventDefault();
  });
}

/** `describe` gives the nodes and strings to show. `twins` are marks that stand for the same thing. */
export function explainable(twins, describe) {
  for (const mark of twins) explainers.set(mark, { twins, describe });
}

/** Say how to read the marks of `owner`, until one is explained. With no legend, say nothing. */
export function showLegend(owner, legend) {
  if (legend && owner === legendFor) return;
  legendFor = legend ? owner : undefined;
  why.replaceChildren(...(legend || []));
}

function explain(mark) {
  const { twins, describe } = explainers.get(mark);
  for (const last of document.querySelectorAll(".prose .current")) last.classList.remove("current");
  for (const twin of twins) twin.classList.add("current");
  why.replaceChildren(...describe());
}
