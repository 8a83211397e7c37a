// The list of voices: choose one, download it, delete it.

import { call, json, stylePath } from "./api.js";
import { $, el } from "./dom.js";
import { showProfile } from "./profile.js";

let voices = [];
let chosen;
let onChoice;

/** `listener(name, otherNames)` is told of each choice. */
export function setUpVoices(listener) {
  onChoice = listener;
  $("#voices").addEventListener("change", (event) => choose(event.target.value));
  $("#retry").addEventListener("click", () => loadVoices());
  $("#download").addEventListener("click", () => attempt(download));
  $("#delete").addEventListener("click", () => attempt(remove));
}

/** Fetch the list, and choose the voice that was just `added`, if one was. */
export async function loadVoices(added) {
  const listed = await attempt(() => json("v1/styles"));
  $("#retry").hidden = Boolean(listed);
  // The built-in assistant is for steering away from, which the blend offers.
  voices = listed?.data.filter((voice) => !(voice.built_in && voice.name === "assistant")) ?? [];
  const wanted = added?.name ?? localStorage.getItem("voice");
  const first = voices.find((voice) => voice.name === wanted) ?? voices[0];
  $("#voices").replaceChildren(...voices.map((voice) => radio(voice.name, voice === first)));
  if (!listed) return;
  $("#model").textContent = listed.model;
  choose(first.name, added);
}

function radio(name, checked) {
  return el("label", {}, el("input", { type: "radio", name: "voice", value: name, checked }), name);
}

function choose(name, added) {
  chosen = voices.find((voice) => voice.name === name);
  localStorage.setItem("voice", name);
  $("#delete").hidden = chosen.built_in;
  showProfile(name, added);
  onChoice(name, voices.filter((voice) => voice !== chosen).map((voice) => voice.name));
}

async function download() {
  const { name } = chosen;
  const file = await (await call(`${stylePath(name)}/file`)).blob();
  const href = URL.createObjectURL(file);
  el("a", { href, download: `${name}.penname` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function remove() {
  if (!confirm(`Delete “${chosen.name}” and its copy of the sample? This cannot be undone.`)) return;
  await call(stylePath(chosen.name), { method: "DELETE" });
  await loadVoices();
  $("#voices :checked")?.focus();
}

async function attempt(action) {
  $("#voices-error").textContent = "";
  try {
    return await action();
  } catch (error) {
    $("#voices-error").textContent = error.message;
    $("#voices-error").scrollIntoView({ block: "nearest" });
  }
}
