// Keep the writer's work in this browser, so that it is back after a reload. Keys never come here.

import { $ } from "./dom.js";

const STORE = "work";
const MOST_IN_TAB = 250_000; // characters; a tab's own storage is small, so the tabs share a longer text
const kept = new Map();
let database;

/** Resolves once `recall` knows all that earlier visits left. */
export const loaded = load().catch(warn);

async function load() {
  const opening = indexedDB.open("penname", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  database = await outcome(opening);
  const store = database.transaction(STORE).objectStore(STORE);
  const [names, values] = await Promise.all([store.getAllKeys(), store.getAll()].map(outcome));
  names.forEach((name, index) => kept.has(name) || kept.set(name, values[index]));
}

function outcome(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function warn() {
  $("#unsaved").hidden = false;
}

async function change(action) {
  if (!database) await loaded;
  try {
    const transaction = database.transaction(STORE, "readwrite");
    transaction.onabort = warn;
    action(transaction.objectStore(STORE));
    transaction.commit(); // now, since the page may be about to close
  } catch {
    warn();
  }
}

export function remember(name, value) {
  kept.set(name, value);
  change((store) => store.put(value, name));
}

export function forget(name) {
  kept.delete(name);
  change((store) => store.delete(name));
}

export const recall = (name) => kept.get(name);

export function recallAll(prefix) {
  return [...kept].filter(([name]) => name.startsWith(prefix)).map(([, value]) => value);
}

/** Like `remember`, but each tab keeps a value of its own. A new tab starts with the latest of any tab. */
export function rememberInTab(name, value) {
  remember(name, value);
  if (value.length > MOST_IN_TAB) sessionStorage.removeItem(`tab:${name}`);
  else sessionStorage.setItem(`tab:${name}`, JSON.stringify(value));
}

export function recallInTab(name) {
  return JSON.parse(sessionStorage.getItem(`tab:${name}`)) ?? recall(name);
}

const settingOf = (field) => (field.type === "checkbox" ? "checked" : "value");

export function saveFields(form, ...names) {
  for (const name of names) {
    const field = form.elements[name];
    rememberInTab(`${form.id}.${name}`, field[settingOf(field)]);
  }
}

export const savedField = (form, name) => recallInTab(`${form.id}.${name}`);

/** Save these fields of a form as they change. Resolves once their last values are back in them. */
export async function keepFields(form, names) {
  form.addEventListener("input", ({ target }) => names.includes(target.name) && saveFields(form, target.name));
  await loaded;
  for (const name of names) {
    const field = form.elements[name];
    const value = savedField(form, name);
    if (value !== undefined) field[settingOf(field)] = value;
  }
  saveFields(form, ...names);
}
