// Mark the words that a style pushed or respelled, and say why.

import { el } from "./dom.js";
import { explainable } from "./explanations.js";

const LEAST_PUSH = Math.log(1.5); // nats; nearly every word is pushed a little
const DARKEST_PUSH = Math.log(10);
// By n-gram order; the last serves for all higher ones.
const REASONS = [
  "because it sounds like the sample or keeps to your subject",
  "because this voice is fond of it",
  "because this voice likes it after the word before",
  "because it carries on a phrase of this voice",
];

export const HIGHLIGHTS_LEGEND = [
  el("mark", { className: "pushed" }, "Underlined"), " words were favoured, and ",
  el("mark", { className: "respelled" }, "italic"), " ones respelled. Point at one, or use the arrow keys, to see why.",
];

/** Join the tokens of each word. It is explained by the one that was pushed most. */
export function words(spans) {
  const joined = [];
  for (const span of spans) {
    const last = joined.at(-1);
    const continues = last && !last.plain && !span.plain && /\p{Cased}$/u.test(last.text) && /^\p{Cased}/u.test(span.text);
    if (continues) joined[joined.length - 1] = { ...(span.push > last.push ? span : last), text: last.text + span.text };
    else joined.push(span);
  }
  return joined;
}

export function wordNode(span) {
  const word = span.text.trim();
  const kinds = [span.push >= LEAST_PUSH && "pushed", span.plain && "respelled"].filter(Boolean);
  if (!word || !kinds.length) return new Text(span.text);
  const mark = el("mark", { className: kinds.join(" ") }, word);
  mark.style.setProperty("--weight", Math.min(span.push / DARKEST_PUSH, 1) ** 2);
  explainable([mark], () => [el("b", {}, word), " — ", reasons(span)]);
  const start = span.text.indexOf(word);
  return el("span", {}, span.text.slice(0, start), mark, span.text.slice(start + word.length));
}

function reasons({ plain, push, order, preferred }) {
  const sentences = [];
  if (plain) sentences.push(`This voice’s way of writing “${plain.trim()}”.`);
  if (push >= LEAST_PUSH) {
    const odds = Math.exp(push).toLocaleString("en", { maximumSignificantDigits: 2, notation: "compact" });
    sentences.push(`Its odds were raised ${odds} times, ${REASONS[order] ?? REASONS.at(-1)}.`);
  }
  if (preferred?.trim()) sentences.push(`The model’s own first choice was “${preferred.trim()}”.`);
  return sentences.join(" ");
}
