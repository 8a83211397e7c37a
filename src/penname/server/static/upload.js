// The dialog that learns a voice from files or pasted text. Files may be dropped anywhere on the page.

import { json } from "./api.js";
import { $, plural } from "./dom.js";

const MAX_BYTES = 20_000_000; // the server's limit; a browser hides the answer to an upload that is cut short

const dialog = $("#upload");
const form = $("form", dialog);
const fields = form.elements;
const problem = $(".error", dialog);

/** `onAdded` is given the server's report on each new voice. */
export function setUpUpload(onAdded) {
  $("#new-voice").addEventListener("click", open);
  fields.files.addEventListener("change", showFiles);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(onAdded);
  });
  addEventListener("dragover", (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    fields.files.files = event.dataTransfer.files;
    open();
  });
}

function open() {
  showFiles();
  if (!dialog.open) dialog.showModal();
}

function showFiles() {
  const [first, ...others] = fields.files.files;
  const more = others.length ? ` and ${plural(others.length, "other")}` : "";
  $("#chosen").textContent = first ? first.name + more : "Drop files here, or choose them";
  if (first) fields.name.value ||= asName(first.name.replace(/\.\w+$/, ""));
  problem.textContent = "";
}

function asName(text) {
  return text.normalize().replace(/[^\p{L}\p{N}_.-]+/gu, "-").slice(0, 64).replace(/^[.-]+|[.-]+$/g, "");
}

async function submit(onAdded) {
  const button = $(".primary", form);
  const label = button.textContent;
  problem.textContent = "";
  Object.assign(button, { disabled: true, textContent: "Reading…" });
  try {
    const added = await send(formData());
    form.reset();
    dialog.close();
    onAdded(added);
  } catch (error) {
    if (!dialog.open) open();
    problem.textContent = error.message;
    $("#selection").open ||= /"(field|where|sender)"/.test(error.message);
  } finally {
    Object.assign(button, { disabled: false, textContent: label });
  }
}

function formData() {
  const files = [...fields.files.files];
  if (fields.text.value.trim()) files.push(new File([fields.text.value], "pasted text"));
  if (!files.length) throw new Error("There is nothing to learn from yet. Choose a file, or paste some text.");
  if (files.reduce((size, file) => size + file.size, 0) > MAX_BYTES) {
    throw new Error("That is over the limit of 20 MB. Choose less, or use “penname learn” in a terminal.");
  }
  const data = new FormData();
  data.set("name", asName(fields.name.value) || fields.name.value);
  for (const file of files) data.append("files", file);
  for (const option of ["field", "where", "sender"]) {
    if (fields[option].value.trim()) data.set(option, fields[option].value.trim());
  }
  return data;
}

async function send(body) {
  try {
    return await json("v1/styles", { method: "POST", body });
  } catch (error) {
    if (error.code !== "style_exists") throw error;
    const taken = `There is already a voice named “${body.get("name")}”.`;
    if (!confirm(`${taken} Replace it?`)) throw new Error(`${taken} Choose another name.`);
    body.set("replace", "true");
    return send(body);
  }
}
