// The form that asks for writing: its notes, prompt or draft, its dials, and the button that starts and stops.

import { $, el, shortened } from "./dom.js";
import { clearError, showError } from "./notices.js";
import { isKept } from "./results.js";
import { keepFields, recallInTab, rememberInTab, savedField, saveFields } from "./storage.js";
import { refreshVoices } from "./voices.js";
import { write } from "./writing.js";

const AWAY = "-assistant"; // no style's name starts with a dash
// By mode: the field that holds its text, what its button says, and what is asked for if the field is empty.
const MODES = {
  message: { source: "notes", verb: "Write", empty: "Put down what you want to say first. A few words will do." },
  write: { source: "prompt", verb: "Write", empty: "Say what to write first, or pick an idea." },
  rewrite: { source: "draft", verb: "Rewrite", empty: "Paste a draft first." },
};
const KEPT = ["mode", "notes", "theirs", "keepOut", "prompt", "draft", "share", "method", "guidance", "candidates", "tokens", "seed"];

const form = $("#request");
const fields = form.elements;
const go = $("#go");
const problem = $("#request-error");
const ideas = [...form.querySelectorAll("#ideas button")];

let voice; // as the server lists it
let inView; // the result
let running; // an AbortController, while there is something to stop

export async function setUpRequest() {
  form.addEventListener("input", ({ target }) => {
    if (target === fields.strength) rememberInTab(strengthName(), target.valueAsNumber);
    if (["partner", "speech"].includes(target.name)) saveFields(form, target.name);
    if (problem.dataset.code !== "unreachable") clearError(problem);
    explainDial(target.name === "mode" ? fields.strength : target);
    showSettings();
  });
  for (const type of ["focusin", "pointermove"]) form.addEventListener(type, ({ target }) => explainDial(target));
  $("#use-tuned").addEventListener("click", () => {
    rememberInTab(strengthName(), tuned());
    showSettings();
    fields.strength.focus();
  });
  for (const idea of ideas) idea.addEventListener("click", () => fillIn("write", { prompt: idea.textContent }));
  $("#reuse").addEventListener("click", () => reuse(inView.asked));
  $("#another").addEventListener("click", () => running || anotherTake(inView));
  listenForStartAndStop();
  explainDial(fields.strength);
  showSettings();
  await keepFields(form, KEPT);
  showSettings();
}

function listenForStartAndStop() {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!running) submit();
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

/** The fields that a request was typed in, with their texts. */
function typedFor({ mode, source, theirs, keepOut }) {
  return { [MODES[mode].source]: source, ...(mode === "message" && { theirs, keepOut }) };
}

/** Quote the notes, prompt or draft of the result in view, unless the form still holds it. */
export function showAsked(result) {
  inView = result;
  const asked = result?.asked;
  const inForm = () => Object.entries(typedFor(asked)).every(([name, text]) => fields[name].value === text);
  $("#asked").hidden = !asked || (asked.mode === fields.mode.value && inForm());
  if (!asked) return;
  $("#another").textContent = inForm() ? "Another take" : "Another take of the earlier notes";
  $("#asked q").textContent = shortened(asked.source, 120);
  $("#reuse").textContent = asked.mode === "message" ? "Use these notes again" : `Use this ${MODES[asked.mode].source} again`;
}

function reuse(asked) {
  const texts = typedFor(asked);
  const unsent = (name) => name !== "keepOut" && isOwn(fields[name].value) && !isKept(fields[name].value);
  const question = "Replace what you have typed? It is not among your results.";
  if (!Object.keys(texts).some(unsent) || confirm(question)) fillIn(asked.mode, texts);
}

function fillIn(mode, texts) {
  for (const [name, text] of Object.entries({ mode, ...texts })) fields[name].value = text;
  saveFields(form, "mode", ...Object.keys(texts));
  clearError(problem);
  showSettings();
  fields[MODES[mode].source].focus();
}

const isOwn = (text) => Boolean(text.trim()) && !ideas.some((idea) => idea.textContent === text);

/** A message has no dial for the method. */
const methodFor = (mode) => (mode === "message" ? "contrast" : fields.method.value);

/** What `penname tune` found. It holds for one voice alone, and for the default method. */
function tuned(mode = fields.mode.value) {
  return (!fields.partner.value && methodFor(mode) === "contrast" && voice?.strength) || undefined;
}

// A tuned voice has a place on the dial of its own. The others share one.
const strengthName = (mode) => (tuned(mode) ? `strength:${voice.name}:${tuned(mode)}` : "strength");
const strength = (mode) => recallInTab(strengthName(mode)) ?? tuned(mode) ?? 1;

function showSettings() {
  const mode = fields.mode.value;
  for (const part of form.querySelectorAll("[data-mode]")) part.hidden = !part.dataset.mode.split(" ").includes(mode);
  fields.tokens.disabled = mode !== "write";
  fields.guidance.disabled = fields.method.value !== "contrast";
  $("#ideas").classList.toggle("spent", isOwn(fields.prompt.value));
  showStrength();
  showAsked(inView);
  fields.share.hidden = !fields.partner.value;
  $("#share-value").textContent = fields.partner.value && `${fields.share.value}%`;
  go.textContent = running ? "Stop" : MODES[mode].verb;
  go.type = running ? "button" : "submit"; // or Enter in a field would stop the writing
  go.classList.toggle("running", Boolean(running));
  go.disabled = !voice;
  $("#another").disabled = !voice;
}

function showStrength() {
  const value = strength();
  const scaled = methodFor(fields.mode.value) === "contrast"; // the papers' methods have scales of their own
  const past = scaled && value > 1 && value !== tuned();
  const feel = value === tuned() ? "tuned" : past ? "only costs sense" : value === 1 ? "full voice" : value ? "fainter" : "off";
  fields.strength.value = value;
  $("#strength-value").classList.toggle("past", past);
  $("#strength-value").textContent = fields.strength.ariaValueText = scaled ? `${value} · ${feel}` : value;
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

/** `typed` is {mode, source}, and for a message also {theirs, keepOut}. The rest is read from the dials. */
function withDials({ mode, source, theirs, keepOut }) {
  const [style, title] = recipe();
  const speech = (mode !== "message" && fields.speech.value) || undefined;
  const unguided = mode !== "message" && !fields.guidance.checked && !fields.guidance.disabled;
  return {
    mode,
    source,
    ...(mode === "message" && { theirs, keepOut }),
    voice: voice.name,
    title: speech ? `${title}, speech as ${speech}` : title,
    seed: fields.seed.value ? fields.seed.valueAsNumber : Math.floor(Math.random() * 10_000),
    tokens: fields.tokens.valueAsNumber,
    candidates: Number(fields.candidates.value),
    steering: { style, speech, strength: strength(mode), method: methodFor(mode), guidance: unguided ? false : undefined },
  };
}

function submit() {
  const mode = fields.mode.value;
  const source = fields[MODES[mode].source];
  if (source.value.trim()) return run(withDials({ mode, source: source.value, theirs: fields.theirs.value, keepOut: fields.keepOut.value }));
  showError(problem, { message: MODES[mode].empty });
  source.focus();
}

/** The same notes, with the voice and the dials as they now stand, and a seed that no take has had. */
async function anotherTake(result) {
  const asked = withDials(result.asked);
  while (result.takes.some((take) => take.asked.seed === asked.seed)) asked.seed++;
  await run(asked, result);
  if (document.activeElement === document.body) $("#another").focus({ preventScroll: true });
}

async function run(asked, earlier) {
  clearError(problem);
  running = new AbortController();
  showSettings();
  try {
    await write(asked, running.signal, earlier);
  } catch (error) {
    showError(problem, error);
    if (error.code === "style_not_found") refreshVoices();
  }
  running = undefined;
  showSettings();
}
