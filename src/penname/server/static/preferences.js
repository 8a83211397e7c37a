// The dialog for what the writer has put into a voice: the sign-off, the never list and their edits.

import { json, stylePath } from "./api.js";
import { $, button, cross, el, refill, shortened } from "./dom.js";
import { clearError, showError } from "./notices.js";
import { otherTabs } from "./storage.js";
import { chosenVoice, voicesChanged } from "./voices.js";

const dialog = $("#preferences");
const signOff = $("#sign-off textarea");
const phrase = $("#never input");
const problem = $(".error", dialog);
let name; // of the voice that the dialog shows
let storedSignOff;

const path = (voice) => `${stylePath(voice)}/preferences`;

export async function changePreferences(voice, changes) {
  const headers = { "Content-Type": "application/json" };
  const preferences = await json(path(voice), { method: "PATCH", headers, body: JSON.stringify(changes) });
  voicesChanged();
  return preferences;
}

export function setUpPreferences() {
  $("#open-preferences").addEventListener("click", open);
  otherTabs.addEventListener("change", ({ detail }) => detail === "voices" && dialog.open && attempt(() => json(path(name))));
  $("#sign-off").addEventListener("submit", (event) => {
    event.preventDefault();
    saveSignOff();
  });
  signOff.addEventListener("input", showSignOff);
  $("#never").addEventListener("submit", async (event) => {
    event.preventDefault();
    if (await change({ never: [phrase.value] })) phrase.value = "";
  });
  // A sign-off that was typed is not dropped for want of a click.
  for (const [target, type] of [[$(".done", dialog), "click"], [dialog, "cancel"]]) {
    target.addEventListener(type, async (event) => {
      event.preventDefault();
      const tried = Boolean(problem.textContent);
      if (!signOffIsNew() || (await saveSignOff()) || tried) dialog.close();
    });
  }
}

async function open() {
  const voice = chosenVoice();
  name = voice.name;
  storedSignOff = signOff.value = "";
  $("h2", dialog).textContent = `How “${name}” writes for you`;
  $(".built-in", dialog).hidden = !voice.built_in;
  $(".sections", dialog).hidden = true;
  dialog.showModal();
  if (await attempt(() => json(path(name)))) signOff.focus();
}

const change = (changes) => attempt(() => changePreferences(name, changes));
const signOffIsNew = () => signOff.value.trim() !== storedSignOff;
const saveSignOff = () => change({ sign_off: signOff.value });

/** Show the preferences that `request` resolves to. Returns whether it did. */
async function attempt(request) {
  clearError(problem);
  try {
    show(await request());
    return true;
  } catch (error) {
    showError(problem, error);
    return false;
  }
}

function show({ sign_off: stored, never, offered, edits }) {
  const inside = dialog.contains(document.activeElement);
  $(".sections", dialog).hidden = false;
  if (!signOffIsNew()) signOff.value = stored;
  storedSignOff = stored;
  showSignOff();
  const barred = (text) => el("li", {}, el("span", { dir: "auto" }, text), cross(`Allow “${text}” again`, () => change({ allow: [text] })));
  refill($("#barred"), never.map(barred));
  refill($("#offered"), offerButtons(offered, (text) => change({ never: [text] })));
  refill($("#edits"), edits.map(editItem).reverse());
  if (inside && !dialog.contains(document.activeElement)) phrase.focus(); // its button has gone
}

function showSignOff() {
  $("#sign-off button").textContent = signOffIsNew() || !storedSignOff ? "Save" : "Saved";
}

/** `bar(phrase)` is called with the one that the writer takes up. */
export function offerButtons(phrases, bar) {
  if (!phrases.length) return [];
  const buttons = phrases.map((text) => button({}, () => bar(text), `Never write “${text}”`));
  return [el("p", { className: "quiet" }, "You have struck these out again and again."), el("p", { className: "offers" }, ...buttons)];
}

function editItem({ before, after, passage }) {
  const text = (title, words) => [el("h4", { className: "quiet" }, title), el("p", { dir: "auto" }, words)];
  const title = shortened(after, 70);
  const learned = text("Learned as your words", passage || "No sentence: each is still close to the model’s. What you struck out is counted.");
  const details = el("details", {}, el("summary", {}, title), ...text("The model wrote", before), ...text("You made it", after), ...learned);
  const undo = () => confirm("Forget this edit, and all that it taught?") && change({ forget: { before, after } });
  return el("li", {}, details, button({ className: "link", ariaLabel: `Undo the edit “${title}”` }, undo, "Undo"));
}
