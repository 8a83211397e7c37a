// The form that asks for writing: read its dials, and stream the answers into the two panes.

import { stream } from "./api.js";
import { $, el, plural } from "./dom.js";
import { clearHighlights, highlight, setUpHighlights } from "./highlights.js";
import { Pane } from "./pane.js";

const AWAY = "-assistant"; // no style's name starts with a dash
const STRENGTHS = [[0, "off"], [0.7, "a hint"], [1.3, "natural"], [2, "strong"], [Infinity, "overdone"]];

const form = $("#desk");
const fields = form.elements;
const plain = new Pane($("#plain"));
const styled = new Pane($("#styled"));

let voice;
let running; // an AbortController, while there is something to stop

export function setUpDesk() {
  setUpHighlights();
  form.addEventListener("input", showSettings);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!running) run();
    else if (event.submitter) running.abort();
  });
  for (const idea of form.querySelectorAll("#ideas button")) {
    idea.addEventListener("click", () => {
      fields.prompt.value = idea.textContent;
      fields.prompt.focus();
    });
  }
  addEventListener("keydown", (event) => {
    if ($("dialog[open]") || !voice) return;
    if (event.key === "Escape") running?.abort();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      form.requestSubmit();
    }
  });
  showSettings();
}

export function offerVoices(chosen, others) {
  voice = chosen;
  const before = fields.partner.value;
  const choices = [["", "This voice alone"], ...others.map((name) => [name, `With ${name}`]), [AWAY, "Less like an assistant"]];
  fields.partner.replaceChildren(...choices.map(([value, text]) => el("option", { value, selected: value === before }, text)));
  showSettings();
}

function showSettings() {
  const mode = fields.mode.value;
  for (const part of form.querySelectorAll("[data-mode]")) part.hidden = part.dataset.mode !== mode;
  fields.tokens.disabled = mode !== "write";
  const strength = fields.strength.valueAsNumber;
  const [, feel] = STRENGTHS.find(([upTo]) => strength <= upTo);
  $("#strength-value").textContent = fields.strength.ariaValueText = `${strength.toFixed(1)} · ${feel}`;
  fields.share.hidden = !fields.partner.value;
  $("#share-value").textContent = fields.partner.value && `${fields.share.value}%`;
  $("#go").textContent = running ? "Stop" : { write: "Write", rewrite: "Rewrite" }[mode];
  $("#go").classList.toggle("running", Boolean(running));
  $("#go").formNoValidate = Boolean(running);
  $("#go").disabled = !voice;
}

/** The `style` to ask for, and a title for its text. */
function recipe() {
  const partner = fields.partner.value;
  const share = fields.share.valueAsNumber / 100;
  if (!partner) return [voice, `As ${voice}`];
  if (partner === AWAY) return [`${voice}=1,assistant=${-share}`, `As ${voice}, less assistant`];
  return [`${voice}=${1 - share},${partner}=${share}`, `As ${voice} and ${partner}`];
}

async function run() {
  const writing = fields.mode.value === "write";
  const source = writing ? fields.prompt : fields.draft;
  $("#desk-error").textContent = "";
  if (!source.value.trim()) {
    $("#desk-error").textContent = writing ? "Say what to write first, or pick an idea." : "Paste a draft first.";
    return source.focus();
  }
  const [style, title] = recipe();
  const seed = fields.seed.value ? fields.seed.valueAsNumber : Math.floor(Math.random() * 10_000);
  const steering = { style, seed, strength: fields.strength.valueAsNumber, method: fields.method.value, spans: true };
  running = new AbortController();
  showSettings();
  clearHighlights();
  plain.begin(writing ? "Plain" : "Your draft");
  styled.begin(title);
  $("#styled .heading").scrollIntoView({ block: "nearest" });
  // The styled request goes first: a batch waits while it is prepared, which gives the plain one time to join.
  const tasks = writing
    ? [write(styled, source.value, steering), write(plain, source.value, { seed })]
    : [rewrite(source.value, steering)];
  await Promise.all(tasks.map((task) => task.catch(fail)));
  for (const pane of [plain, styled]) pane.end("Stopped");
  running = undefined;
  showSettings();
}

function fail(error) {
  // Only the first failure counts: it aborts the other request, which may then fail in any way.
  if (!running.signal.aborted) $("#desk-error").textContent = error.message;
  running.abort();
}

async function write(pane, content, settings) {
  const body = { messages: [{ role: "user", content }], max_tokens: fields.tokens.valueAsNumber, ...settings };
  for await (const { choices: [choice] } of stream("v1/chat/completions", body, running.signal)) {
    if (choice.delta.content) pane.add(choice.delta.content);
    if (choice.spans) pane.replace(...highlight(choice.spans));
    if (choice.finish_reason) {
      pane.end(`Seed ${settings.seed}${choice.finish_reason === "length" ? " · cut at the token limit" : ""}`);
    }
  }
}

async function rewrite(text, steering) {
  plain.add(text);
  plain.end("");
  const problems = [];
  for await (const paragraph of stream("v1/rewrite", { text, ...steering }, running.signal)) {
    styled.add(...highlight(paragraph.spans));
    if (paragraph.problem) problems.push(`“${paragraph.draft.slice(0, 24)}…”: ${paragraph.problem}`);
  }
  const kept = ` · Some of your wording was kept in ${plural(problems.length, "paragraph")}. ${problems.join("; ")}`;
  styled.end(`Seed ${steering.seed}${problems.length ? kept : ""}`);
}
