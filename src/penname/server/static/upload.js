// The dialog that learns a voice from files or pasted text. Files and folders may be dropped anywhere on the page.

import { json } from "./api.js";
import { $, cross, el, plural, quoted } from "./dom.js";
import { copyOf, droppedFiles } from "./files.js";
import { clearError, showError } from "./notices.js";
import { keepFields, recallFiles, recallInTab, rememberFiles, rememberInTab, saveFields } from "./storage.js";
import { voiceNamed, voicesChanged } from "./voices.js";

const MAX_BYTES = 20_000_000; // the server's limit; a browser hides the answer to an upload that is cut short
const SELECTION = ["field", "where", "sender"];
const KEPT = ["text", "name", "dialogue", ...SELECTION];

const dialog = $("#upload");
const form = $("form", dialog);
const fields = form.elements;
const problem = $(".error", dialog);

let files = [];
let mayReplace; // the name that the writer has agreed to take over
let reading; // an AbortController, while the server reads

export async function setUpUpload() {
  $("#new-voice").addEventListener("click", open);
  dialog.addEventListener("close", cancel);
  fields.files.addEventListener("change", () => {
    addFiles(fields.files.files);
    fields.files.value = "";
  });
  fields.text.addEventListener("input", () => offerAuthors({}));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  addEventListener("dragover", (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    if (!reading) droppedFiles(event.dataTransfer).then(addFiles, (error) => showError(problem, error));
    open();
  });
  await keepFields(form, KEPT);
  if (recallInTab("uploading") && !dialog.open) {
    setFiles(recallFiles());
    open();
  }
}

function open() {
  rememberInTab("uploading", true);
  $("#selection").open ||= SELECTION.some((name) => fields[name].value); // nothing unseen may narrow the sample
  if (!dialog.open) dialog.showModal();
}

/** What was typed stays, for it may be nowhere else. Files are let go. */
function cancel() {
  rememberInTab("uploading", false);
  reading?.abort();
  mayReplace = undefined;
  setFiles([]);
}

function addFiles(chosen) {
  const isNew = (file) => !files.some((other) => ["name", "size", "lastModified"].every((fact) => other[fact] === file[fact]));
  setFiles([...files, ...[...chosen].filter(isNew)]);
}

function setFiles(chosen) {
  const suggestion = () => asName(files[0]?.name.replace(/\.\w+$/, "") ?? "");
  const isSuggested = !fields.name.value || fields.name.value === suggestion();
  files = chosen;
  if (isSuggested) fields.name.value = suggestion();
  saveFields(form, "name");
  rememberFiles(sizeOf(files) > MAX_BYTES ? [] : files);
  $("#files").replaceChildren(...files.map(fileItem));
  for (const part of form.querySelectorAll(".for-sample")) part.hidden = isRestoring();
  $("#restoring").hidden = !isRestoring();
  showReading(false);
  offerAuthors({});
  clearError(problem);
}

/** A style file is a whole voice, so no text or option of the form goes with it. */
const isRestoring = () => files.some((file) => /\.penname$/i.test(file.name));

function fileItem(file) {
  const remove = () => {
    setFiles(files.filter((other) => other !== file));
    fields.files.focus();
  };
  return el("li", {}, el("span", {}, file.name), cross(`Remove ${file.name}`, remove));
}

const sizeOf = (some) => some.reduce((size, file) => size + file.size, 0);

/** Many scripts write their vowels as marks, so those are kept. */
function asName(text) {
  const joined = text.normalize().replace(/\p{Cf}/gu, "").replace(/[^\p{L}\p{M}\p{N}_.-]+/gu, "-");
  return [...joined].slice(0, 64).join("").replace(/^[\p{M}.-]+|[.-]+$/gu, "");
}

/** `authors` maps each name to its number of words. */
function offerAuthors(authors) {
  const choices = Object.entries(authors).sort(([, a], [, b]) => b - a).map(([name, words]) =>
    el("label", {}, el("input", { type: "checkbox", name: "author", value: name }), el("span", {}, name), el("span", { className: "quiet" }, plural(words, "word"))),
  );
  $("#authors div").replaceChildren(...choices);
  $("#authors").hidden = !choices.length;
}

async function submit() {
  if (reading) return;
  clearError(problem);
  reading = new AbortController();
  try {
    const sample = await formData();
    showReading(true);
    const added = await send(sample, reading.signal).finally(() => showReading(false));
    if (isRestoring()) fields.name.value = "";
    else form.reset();
    saveFields(form, ...KEPT);
    dialog.close();
    voicesChanged(added);
  } catch (error) {
    if (!reading.signal.aborted) refuse(error);
  }
  reading = undefined;
}

function showReading(busy) {
  $("#sample").disabled = busy;
  Object.assign($(".primary", form), { disabled: busy, textContent: busy ? "Reading" : isRestoring() ? "Restore this voice" : "Learn this voice" });
  $(".primary", form).classList.toggle("waiting", busy);
}

function refuse(error) {
  if (error.authors) {
    offerAuthors(error.authors);
    $("#authors input").focus();
    return $("#authors").scrollIntoView({ block: "nearest" });
  }
  $("#selection").open ||= /"(field|where|sender)"/.test(error.message);
  showError(problem, error);
}

/** Copies of the files. One that has changed leaves the list, and must have been chosen again. */
async function readFiles() {
  const copies = await Promise.all(files.map(copyOf));
  const stale = files.filter((_, index) => !copies[index]);
  if (stale.length) setFiles(files.filter((file) => !stale.includes(file)));
  const lost = stale.map(({ name }) => name).filter((name) => !files.some((file) => file.name === name));
  if (lost.length) throw new Error(`${quoted(lost)} changed or moved after you chose it. Choose it again.`);
  return copies.filter(Boolean);
}

async function formData() {
  const pasted = fields.text.value.trim() && !isRestoring() ? [new File([fields.text.value], "pasted text")] : [];
  if (!files.length && !pasted.length) throw new Error("There is nothing to learn from yet. Choose a file, or paste some text.");
  if (sizeOf([...files, ...pasted]) > MAX_BYTES) {
    throw new Error("That is over the limit of 20 MB. Choose less, or use “penname learn” in a terminal.");
  }
  const data = new FormData();
  data.set("name", asName(fields.name.value) || fields.name.value);
  for (const part of [...(await readFiles()), ...pasted]) data.append("files", part);
  for (const option of SELECTION) {
    if (fields[option].value.trim()) data.set(option, fields[option].value.trim());
  }
  const authors = new FormData(form).getAll("author");
  if (authors.length) data.delete("sender");
  for (const author of authors) data.append("sender", author);
  if (fields.dialogue.checked) data.set("dialogue", "true");
  return data;
}

async function send(body, signal) {
  const name = body.get("name");
  if (voiceNamed(name)) askToReplace(name);
  if (mayReplace === name) body.set("replace", "true");
  try {
    return await json("v1/styles", { method: "POST", body, signal });
  } catch (error) {
    if (error.code !== "style_exists" || mayReplace === name) throw error;
    askToReplace(name); // it was saved since the list was fetched
    return send(body, signal);
  }
}

function askToReplace(name) {
  if (mayReplace === name) return;
  const builtIn = voiceNamed(name)?.built_in;
  const taken = builtIn ? `“${name}” is the name of a built-in voice.` : `There is already a voice named “${name}”.`;
  const question = builtIn ? "Use yours in its place, until you delete yours?" : "Replace it?";
  if (!confirm(`${taken} ${question}`)) throw new Error(`${taken} Choose another name.`);
  mayReplace = name;
}
