// The list of voices: choose one, download it, delete it.

import { call, connection, json, stylePath } from "./api.js";
import { $, el, plural, radio } from "./dom.js";
import { clearError, showError, showNotices } from "./notices.js";
import { showProfile } from "./profile.js";
import { recallInTab, rememberInTab } from "./storage.js";

let listed = []; // the server's entries
let chosen;
let onChoice;

/** `listener(entry, otherNames)` is told of each choice. The window's event "voiceschanged" reloads the list. */
export function setUpVoices(listener) {
  onChoice = listener;
  $("#voices").addEventListener("change", (event) => choose(event.target.value));
  $("#retry").addEventListener("click", () => loadVoices());
  $("#download").addEventListener("click", () => attempt(download));
  $("#delete").addEventListener("click", () => attempt(remove));
  connection.addEventListener("back", () => loadVoices());
  addEventListener("voiceschanged", () => loadVoices());
}

export const voiceNamed = (name) => listed.find((voice) => voice.name === name);

// The built-in assistant is for steering away from, which the blend offers.
const offered = () => listed.filter((voice) => !(voice.built_in && voice.name === "assistant")).map((voice) => voice.name);

/** Fetch the list. `added` is the server's report on a new voice, which is then chosen. */
export async function loadVoices(added) {
  const answer = await attempt(() => json("v1/styles"));
  $("#retry").hidden = Boolean(answer);
  $("#voices .waiting")?.remove();
  if (!answer) return;
  listed = answer.data;
  $("#model").textContent = answer.model;
  const wanted = added?.name ?? recallInTab("voice");
  const first = offered().includes(wanted) ? wanted : offered()[0];
  $("#voices").replaceChildren(...offered().map((name) => radio("voice", name, name === first, name)));
  choose(first);
  if (added) report(added);
}

function choose(name) {
  if (name !== chosen?.name) showNotices($("#voices-notices"), []);
  chosen = voiceNamed(name);
  rememberInTab("voice", name);
  clearError($("#voices-error"));
  $("#delete").hidden = chosen.built_in;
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
  if (!confirm(`Delete “${chosen.name}” and its copy of the sample?`)) return;
  await call(stylePath(chosen.name), { method: "DELETE" });
  await loadVoices();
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
