// Mark what a rewrite changed, and let the writer accept or reject each change.
//
// A paragraph's `rejected` lists the numbers of its rejected changes. Both panes mark each change:
// the draft's pane strikes out what has gone, and the other always reads as the text that Copy gives.

import { diff } from "./diff.js";
import { el } from "./dom.js";
import { explainable } from "./explanations.js";

const reviews = new WeakMap();
let onDecision;

export function setUpChanges(listener) {
  onDecision = listener;
}

export function acceptedText(paragraph) {
  if (!paragraph.rejected.length) return paragraph.text;
  const review = reviewOf(paragraph);
  return review.stretches.map((stretch) => review.textOf(stretch)).join("");
}

export function countChanges(paragraphs) {
  const all = paragraphs.reduce((sum, paragraph) => sum + reviewOf(paragraph).changes.length, 0);
  return { all, accepted: paragraphs.reduce((left, paragraph) => left - paragraph.rejected.length, all) };
}

export function decideAll(paragraphs, accept) {
  for (const paragraph of paragraphs) {
    const review = reviewOf(paragraph);
    review.reject(accept ? [] : [...review.changes.keys()]);
  }
  onDecision();
}

/** `side` is "draft" or "rewrite". */
export const paragraphNode = (paragraph, side) => reviewOf(paragraph).nodes[side];

function reviewOf(paragraph) {
  if (!reviews.has(paragraph)) reviews.set(paragraph, new Review(paragraph));
  return reviews.get(paragraph);
}

class Review {
  constructor(paragraph) {
    this.paragraph = paragraph;
    this.stretches = diff(paragraph.draft, paragraph.text);
    this.changes = this.stretches.filter(isChange);
    this.nodes = { draft: el("span"), rewrite: el("span") };
    this.changes.forEach((change, number) => (change.number = number));
    for (const stretch of this.stretches) {
      stretch.nodes = isChange(stretch) ? this.#marks(stretch) : [new Text(stretch.before), new Text()];
      this.nodes.draft.append(stretch.nodes[0]);
      this.nodes.rewrite.append(stretch.nodes[1]);
    }
    this.reject(paragraph.rejected);
  }

  /** Lines that were only wrapped anew go back with the last change, so that the draft is back exactly. */
  textOf(stretch) {
    const undone = isChange(stretch) ? this.rejected.has(stretch.number) : this.rejected.size > 0 && this.rejected.size === this.changes.length;
    return undone ? stretch.before : stretch.after;
  }

  reject(numbers) {
    this.paragraph.rejected = numbers;
    this.rejected = new Set(numbers);
    for (const stretch of this.stretches) stretch.nodes[1].textContent = this.textOf(stretch);
    for (const { nodes, number } of this.changes) {
      for (const mark of nodes) mark.classList.toggle("rejected", this.rejected.has(number));
    }
  }

  #marks(change) {
    const marks = [el("mark", { className: "change old" }, change.before), el("mark", { className: "change new" })];
    explainable(marks, () => describe(change, this.rejected.has(change.number)));
    for (const mark of marks) mark.addEventListener("click", () => this.#toggle(change));
    return marks;
  }

  #toggle({ number }) {
    const others = this.paragraph.rejected.filter((each) => each !== number);
    this.reject(this.rejected.has(number) ? others : [...others, number]);
    onDecision();
  }
}

/** Spacing that became other spacing is not worth a decision. */
function isChange({ before, after }) {
  return before !== after && Boolean((before + after).trim());
}

function describe({ before, after }, rejected) {
  const [old, fresh] = [before, after].map((text) => text.trim() && el("b", {}, text.trim()));
  const what = old && fresh ? [old, " → ", fresh] : [old ? "Drop " : "Add ", old || fresh];
  return [...what, rejected ? " — Rejected. Click to accept it." : " — Accepted. Click to reject it."];
}
