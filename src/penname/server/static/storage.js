// Keep the writer's work in this browser, so that it is back after a reload. Keys never come here.
//
// All tabs share one store, and tell each other what they change. What is in a tab's forms is a record of
// its own, {id, values, typed}, which no other tab writes to while that one is open. `typed` is when text
// was last typed there, or 0.

import { $ } from "./dom.js";

const STORE = "work";
const TAB = "tab:";
const kept = new Map();
const channel = new BroadcastChannel("penname");
let database;
let tab = { values: {}, typed: 0 };

/** Has the event "change", whose `detail` is the name of what another tab has changed. */
export const otherTabs = new EventTarget();

/** Resolves once `recall` knows all that earlier visits left. */
export const loaded = load().catch(warn);

async function load() {
  const opening = indexedDB.open("penname", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  database = await outcome(opening);
  channel.addEventListener("message", ({ data }) => hear(data));
  const store = database.transaction(STORE).objectStore(STORE);
  const [names, values] = await Promise.all([store.getAllKeys(), store.getAll()].map(outcome));
  names.forEach((name, index) => kept.has(name) || kept.set(name, values[index]));
  openTab();
}

/** Carry on with the record of this tab, or else of the one last used. If that is open elsewhere, copy it. */
function openTab() {
  const used = (record) => record.typed && Math.max(record.typed, closedAt(record));
  const last = recall(TAB + sessionStorage.getItem("tab")) ?? recallAll(TAB).sort((a, b) => used(b) - used(a))[0];
  const own = last && closedAt(last) && !tab.typed ? last : { id: `${Date.now()}-${Math.random()}`, typed: tab.typed };
  tab = { ...own, values: { ...(last?.values ?? looseValues()), ...tab.values } };
  sessionStorage.setItem("tab", tab.id);
  localStorage.removeItem(`closed:${tab.id}`);
  addEventListener("pagehide", () => localStorage.setItem(`closed:${tab.id}`, Date.now()));
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  remember(TAB + tab.id, tab);
}

/** Forms were once stored field by field. */
function looseValues() {
  const loose = [...kept].filter(([name]) => !name.startsWith("result:"));
  for (const [name] of loose) forget(name);
  return Object.fromEntries(loose.filter(([name]) => name !== "files"));
}

async function hear(name) {
  if (name === TAB + tab.id) return remember(name, tab); // it is still in the forms
  const value = await outcome(database.transaction(STORE).objectStore(STORE).get(name));
  if (value === undefined) kept.delete(name);
  else kept.set(name, value);
  otherTabs.dispatchEvent(new CustomEvent("change", { detail: name }));
}

export const tellOtherTabs = (name) => channel.postMessage(name);

function outcome(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function warn() {
  $("#unsaved").hidden = false;
}

async function change(name, action, onFailure = warn) {
  if (!database) await loaded;
  try {
    const transaction = database.transaction(STORE, "readwrite");
    transaction.onabort = onFailure;
    transaction.oncomplete = () => tellOtherTabs(name);
    action(transaction.objectStore(STORE));
    transaction.commit(); // now, since the page may be about to close
  } catch {
    onFailure();
  }
}

export function remember(name, value, onFailure) {
  kept.set(name, value);
  change(name, (store) => store.put(value, name), onFailure);
}

export function forget(name) {
  kept.delete(name);
  change(name, (store) => store.delete(name));
}

const recall = (name) => kept.get(name);

export function recallAll(prefix) {
  return [...kept].filter(([name]) => name.startsWith(prefix)).map(([, value]) => value);
}

// The tabs

export function rememberInTab(name, value) {
  if (tab.values[name] === value) return;
  tab.values[name] = value;
  if (tab.id) remember(TAB + tab.id, tab);
}

export const recallInTab = (name) => tab.values[name];

/** Apart from the record, since a file that has changed on disk cannot be stored. It is then let go. */
export const rememberFiles = (files) => remember(`files:${tab.id}`, files, () => {});
export const recallFiles = () => recall(`files:${tab.id}`) ?? [];

export const otherRecords = () => recallAll(TAB).filter((record) => record.id !== tab.id);

/** When a record's tab was closed. It is 0 for one that is open, or that crashed. */
export const closedAt = ({ id }) => Number(localStorage.getItem(`closed:${id}`));

export function forgetRecord({ id }) {
  for (const prefix of [TAB, "files:"]) forget(prefix + id);
  localStorage.removeItem(`closed:${id}`);
}

/** Open the page on another record, with some of its values changed. This tab's own is kept. */
export function switchToRecord(record, values) {
  remember(TAB + record.id, { ...record, values: { ...record.values, ...values } });
  sessionStorage.setItem("tab", record.id);
  location.reload();
}

// The forms

const settingOf = (field) => (field.type === "checkbox" ? "checked" : "value");

export function saveFields(form, ...names) {
  for (const name of names) {
    const field = form.elements[name];
    if (field.type === "textarea" && field.value !== (savedField(form, name) ?? "")) tab.typed = Date.now();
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
}
