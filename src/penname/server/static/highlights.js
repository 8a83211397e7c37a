// Mark the words that a style pushed or respelled, and say why when one is pointed at.

import { $, el } from "./dom.js";

const LEAST_PUSH = Math.log(1.5); // nats; nearly every word is pushed a little
const DARKEST_PUSH = Math.log(10);
const STEPS = { ArrowRight: 1, ArrowLeft: -1 };
// By n-gram order; the last serves for all higher ones.
const REASONS = [
  "to keep to your subject",
  "because this voice is fond of it",
  "because this voice likes it after the word before",
  "because it carries on a phrase of this voice",
];

const pane = $("#styled");
const prose = $(".prose", pane);
const why = $("#why");
const spanOf = new WeakMap();

export function setUpHighlights() {
  const light = () => pane.classList.toggle("lit", $("#highlights").checked);
  $("#highlights").addEventListener("change", light);
  light();
  for (const type of ["pointerover", "click"]) {
    prose.addEventListener(type, ({ target }) => spanOf.has(target) && explain(target));
  }
  prose.addEventListener("keydown", (event) => {
    const marks = [...prose.querySelectorAll("mark")];
    if (!STEPS[event.key] || !marks.length) return;
    event.preventDefault();
    const next = marks.at((marks.indexOf($(".current", prose)) + STEPS[event.key]) % marks.length);
    explain(next);
    next.scrollIntoView({ block: "nearest" });
  });
}

export function clearHighlights() {
  why.replaceChildren();
}

/** The nodes and strings that show these spans. */
export function highlight(spans) {
  const pieces = words(spans).flatMap(marked);
  if (!why.hasChildNodes() && pieces.some((piece) => spanOf.has(piece))) {
    why.append(
      el("mark", { className: "pushed" }, "Underlined"), " words were favoured, and ",
      el("mark", { className: "respelled" }, "italic"), " ones respelled. Point at one, or use the arrow keys, to see why.",
    );
  }
  return pieces;
}

/** Join the tokens of each word. It is explained by the one that was pushed most. */
function words(spans) {
  const joined = [];
  for (const span of spans) {
    const last = joined.at(-1);
    const continues = last && !last.plain && !span.plain && /\p{Cased}$/u.test(last.text) && /^\p{Cased}/u.test(span.text);
    if (continues) joined[joined.length - 1] = { ...(span.push > last.push ? span : last), text: last.text + span.text };
    else joined.push(span);
  }
  return joined;
}

function marked(span) {
  const word = span.text.trim();
  const kinds = [span.push >= LEAST_PUSH && "pushed", span.plain && "respelled"].filter(Boolean);
  if (!word || !kinds.length) return [span.text];
  const mark = el("mark", { className: kinds.join(" ") }, word);
  mark.style.setProperty("--weight", Math.min(span.push / DARKEST_PUSH, 1) ** 2);
  spanOf.set(mark, span);
  const start = span.text.indexOf(word);
  return [span.text.slice(0, start), mark, span.text.slice(start + word.length)];
}

function explain(mark) {
  $(".current", prose)?.classList.remove("current");
  mark.classList.add("current");
  const { plain, push, order, preferred } = spanOf.get(mark);
  const sentences = [];
  if (plain) sentences.push(`This voice’s way of writing “${plain.trim()}”.`);
  if (push >= LEAST_PUSH) {
    const odds = Math.exp(push).toLocaleString("en", { maximumSignificantDigits: 2, notation: "compact" });
    sentences.push(`Its odds were raised ${odds} times, ${REASONS[order] ?? REASONS.at(-1)}.`);
  }
  if (preferred?.trim()) sentences.push(`The model’s own first choice was “${preferred.trim()}”.`);
  why.replaceChildren(el("b", {}, mark.textContent), " — ", sentences.join(" "));
}
