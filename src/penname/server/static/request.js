// The form that asks for writing: its prompt or draft, its dials, and the button that starts and stops.

import { $, el, shortened } from "./dom.js";
import { clearError, showError } from "./notices.js";
import { isKept } from "./results.js";
import { keepFields, recallInTab, rememberInTab, savedField, saveFields } from "./storage.js";
import { write } from "./writing.js";

const AWAY = "-assistant"; // no style's name starts with a dash
const STRENGTHS = [[0, "off"], [0.7, "a hint"], [1.3, "natural"], [2, "strong"], [Infinity, "overdone"]];
const SOURCES = { write: "prompt", rewrite: "draft" };

const form = $("#request");
const fields = form.elements;
const go = $("#go");
const problem = $("#request-error");
const ideas = [...form.querySelectorAll("#ideas button")];

let voice; // as the server lists it
let inView; // what was asked for the result in view
let running; // an AbortController, while there is something to stop

export async function setUpRequest() {
  form.addEventListener("input", ({ target }) => {
    if (target === fields.strength) rememberInTab(strengthName(), target.valueAsNumber);
    if (["partner", "speech"].includes(target.name)) saveFields(form, target.name);
    if (problem.dataset.code !== "unreachable") clearError(problem);
    explainDial(target.name === "mode" ? fields.method : target);
    showSettings();
  });
  for (const type of ["focusin", "pointermove"]) form.addEventListener(type, ({ target }) => explainDial(target));
  $("#use-tuned").addEventListener("click", () => {
    rememberInTab(strengthName(), tuned());
    showSettings();
    fields.strength.focus();
  });
  for (const idea of ideas) idea.addEventListener("click", () => fillIn("write", idea.textContent));
  $("#reuse").addEventListener("click", () => reuse(inView));
  listenForStartAndStop();
  explainDial(fields.method);
  showSettings();
  await keepFields(form, ["mode", "prompt", "draft", "share", "method", "guidance", "candidates", "tokens", "seed"]);
  explainDial(fields.method);
  showSettings();
}

function listenForStartAndStop() {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!running) run();
  });
  go.addEventListener("click", (event) => {
    const secondOfTwo = event.detail > 1; // it would undo the first
    if (secondOfTwo || running) event.preventDefault();
    if (!secondOfTwo) running?.abort();
  });
  go.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
  addEventListener("keydown", (event) => {
    if ($("dialog[open]") || !voice || event.isComposing) return;
    if (event.key === "Escape") running?.abort();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      form.requestSubmit();
    }
  });
}

/** `chosen` is the server's entry for the voice, and `others` are the names of the rest. */
export function offerVoices(chosen, others) {
  voice = chosen;
  offer("partner", [["", "This voice alone"], ...others.map((name) => [name, `With ${name}`]), [AWAY, "Less like an assistant"]]);
  offer("speech", [["", "Same voice"], ...others.map((name) => [name, `As ${name}`])]);
  showSettings();
}

function offer(name, choices) {
  const last = savedField(form, name);
  fields[name].replaceChildren(...choices.map(([value, text]) => el("option", { value, selected: value === last }, text)));
}

/** Quote the prompt or draft of the result in view, unless the form still holds it. */
export function showAsked(asked) {
  inView = asked;
  $("#asked").hidden = !asked || (asked.mode === fields.mode.value && asked.source === fields[SOURCES[asked.mode]].value);
  if (!asked) return;
  $("#asked q").textContent = shortened(asked.source, 120);
  $("#reuse").textContent = `Use this ${SOURCES[asked.mode]} again`;
}

function reuse({ mode, source }) {
  const typed = fields[SOURCES[mode]].value;
  const question = `Replace the ${SOURCES[mode]} that you have typed? It is not among your results.`;
  if (!isOwn(typed) || isKept(typed) || confirm(question)) fillIn(mode, source);
}

function fillIn(mode, text) {
  fields.mode.value = mode;
  fields[SOURCES[mode]].value = text;
  saveFields(form, "mode", SOURCES[mode]);
  clearError(problem);
  showSettings();
  fields[SOURCES[mode]].focus();
}

const isOwn = (text) => Boolean(text.trim()) && !ideas.some((idea) => idea.textContent === text);

/** What `penname tune` found. It holds for one voice alone, and for the default method. */
function tuned() {
  return (!fields.partner.value && fields.method.value === "contrast" && voice?.strength) || undefined;
}

// A tuned voice has a place on the dial of its own. The others share one.
const strengthName = () => (tuned() ? `strength:${voice.name}:${tuned()}` : "strength");
const strength = () => recallInTab(strengthName()) ?? tuned() ?? 1;

function showSettings() {
  const mode = fields.mode.value;
  for (const part of form.querySelectorAll("[data-mode]")) part.hidden = part.dataset.mode !== mode;
  fields.tokens.disabled = mode !== "write";
  fields.guidance.disabled = fields.method.value !== "contrast";
  $("#ideas").classList.toggle("spent", isOwn(fields.prompt.value));
  showStrength();
  showAsked(inView);
  fields.share.hidden = !fields.partner.value;
  $("#share-value").textContent = fields.partner.value && `${fields.share.value}%`;
  go.textContent = running ? "Stop" : { write: "Write", rewrite: "Rewrite" }[mode];
  go.type = running ? "button" : "submit"; // or Enter in a field would stop the writing
  go.classList.toggle("running", Boolean(running));
  go.disabled = !voice;
}

function showStrength() {
  const value = strength();
  const feel = value === tuned() ? "tuned" : STRENGTHS.find(([upTo]) => value <= upTo)[1];
  fields.strength.value = value;
  $("#strength-value").textContent = fields.strength.ariaValueText = `${value} · ${feel}`;
  $("#use-tuned").hidden = !tuned() || value === tuned();
  $("#use-tuned").textContent = `Back to the tuned ${tuned()}`;
}

/** Say what a dial does. A choice with help of its own, such as a method, says what it is. */
function explainDial(target) {
  const dial = target.closest(".dial");
  if (!dial) return;
  const option = $("option[data-help]:checked", dial);
  const [name, help] = [(option ?? $("label", dial)).textContent.trim(), (option ?? dial).dataset.help];
  if ($("#help").textContent !== `${name} ${help}`) $("#help").replaceChildren(el("b", {}, name), " ", help);
}

/** The `style` to ask for, and a title for its text. */
function recipe() {
  const partner = fields.partner.value;
  const share = fields.share.valueAsNumber;
  if (!partner) return [voice.name, `As ${voice.name}`];
  if (partner === AWAY) return [`${voice.name}=1,assistant=${-share / 100}`, `As ${voice.name}, less assistant`];
  return [`${voice.name}=${(100 - share) / 100},${partner}=${share / 100}`, `As ${voice.name} and ${partner}`];
}

function readRequest(mode, source) {
  const [style, title] = recipe();
  const speech = fields.speech.value || undefined;
  return {
    mode,
    source,
    title: speech ? `${title}, speech as ${speech}` : title,
    seed: fields.seed.value ? fields.seed.valueAsNumber : Math.floor(Math.random() * 10_000),
    tokens: fields.tokens.valueAsNumber,
    candidates: Number(fields.candidates.value),
    steering: {
      style,
      speech,
      strength: strength(),
      method: fields.method.value,
      guidance: fields.guidance.checked || fields.guidance.disabled ? undefined : false,
    },
  };
}

async function run() {
  const mode = fields.mode.value;
  const source = fields[SOURCES[mode]];
  clearError(problem);
  if (!source.value.trim()) {
    showError(problem, { message: mode === "write" ? "Say what to write first, or pick an idea." : "Paste a draft first." });
    return source.focus();
  }
  running = new AbortController();
  showSettings();
  try {
    await write(readRequest(mode, source.value), running.signal);
  } catch (error) {
    showError(problem, error);
    if (error.code === "style_not_found") dispatchEvent(new Event("voiceschanged"));
  }
  running = undefined;
  showSettings();
}
