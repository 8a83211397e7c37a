// The list of voices: choose one, download it, delete it.

import { call, connection, json, stylePath } from "./api.js";
import { $, el, plural, radio } from "./dom.js";
import { clearError, showError, showNotices } from "./notices.js";
import { showProfile } from "./profile.js";
import { otherTabs, recallInTab, rememberInTab, tellOtherTabs } from "./storage.js";

let listed = []; // the server's entries
let chosen;
let onChoice;
let latest; // the last request for the list

/** `listener(entry, otherNames)` is told of each choice. */
export function setUpVoices(listener) {
  onChoice = listener;
  $("#voices").addEventListener("change", (event) => choose(event.target.value));
  $("#retry").addEventListener("click", () => loadVoices());
  $("#download").addEventListener("click", () => attempt(download));
  $("#delete").addEventListener("click", () => attempt(remove));
  connection.addEventListener("back", () => loadVoices());
  otherTabs.addEventListener("change", ({ detail }) => detail === "voices" && refreshVoices());
  addEventListener("focus", refreshVoices); // a terminal or another browser may have changed them
}

export const chosenVoice = () => chosen;

/** Fetch the list again, if it has been had before. A key that was not given is not asked for again. */
export const refreshVoices = () => listed.length && loadVoices();

/** This tab has changed a voice. `added` is the server's report on a new one, which is then chosen. */
export function voicesChanged(added) {
  tellOtherTabs("voices");
  return loadVoices(added);
}

export const voiceNamed = (name) => listed.find((voice) => voice.name === name);

// The built-in assistant is for steering away from, which the blend offers.
const offered = () => listed.filter((voice) => !(voice.built_in && voice.name === "assistant")).map((voice) => voice.name);

export async function loadVoices(added) {
  const mine = (latest = attempt(() => json("v1/styles")));
  const answer = await mine;
  if (mine !== latest && !added) return;
  $("#retry").hidden = Boolean(answer);
  $("#voices .waiting")?.remove();
  if (!answer) return;
  const before = offered();
  listed = answer.data;
  $("#model").textContent = answer.model;
  const wanted = added?.name ?? recallInTab("voice");
  const name = offered().includes(wanted) ? wanted : offered()[0];
  if (String(before) !== String(offered())) $("#voices").replaceChildren(...offered().map((each) => radio("voice", each, false, each)));
  for (const input of $("#voices").querySelectorAll("input")) input.checked = input.value === name;
  choose(name);
  if (added) report(added);
  else if (wanted && wanted !== name) showNotices($("#voices-notices"), [`The voice “${wanted}” is gone, so ${name} is chosen.`]);
}

function choose(name) {
  if (name !== chosen?.name) showNotices($("#voices-notices"), []);
  chosen = voiceNamed(name);
  rememberInTab("voice", name);
  clearError($("#voices-error"));
  $("#delete").hidden = chosen.built_in;
  $("#open-preferences").hidden = false;
  showProfile(name);
  onChoice(chosen, offered().filter((other) => other !== name));
}

function report({ name, notices, files }) {
  const skipped = files.filter((file) => file.skipped).map((file) => `Skipped ${file.source}: ${file.skipped}`);
  const more = skipped.length > 5 ? [`Skipped ${plural(skipped.length - 5, "more file")}.`] : [];
  showNotices($("#voices-notices"), [`Learned ${name}.`, ...notices, ...skipped.slice(0, 5), ...more]);
  $("#voices-notices").scrollIntoView({ block: "nearest" });
}

async function download() {
  const { name } = chosen;
  const file = await (await call(`${stylePath(name)}/file`)).blob();
  const href = URL.createObjectURL(file);
  el("a", { href, download: `${name}.penname` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function remove() {
  const { name } = chosen;
  const erased = "Its copy of the sample, your edits and all that was made from them are erased from the server, for good.";
  if (!confirm(`Delete “${name}”? ${erased} Your results stay in this browser.`)) return;
  await call(`${stylePath(name)}?erase=true`, { method: "DELETE" });
  await voicesChanged();
  showNotices($("#voices-notices"), [`Erased ${name}.`]);
  $("#voices :checked")?.focus();
}

async function attempt(action) {
  clearError($("#voices-error"));
  try {
    return await action();
  } catch (error) {
    showError($("#voices-error"), error);
  }
}
