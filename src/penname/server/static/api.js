// Call the server. A failure is an Error whose message is fit to show, and a missing key is asked for.

import { $ } from "./dom.js";

const KEY_TITLES = { invalid_api_key: "This server needs a key", admin_key_required: "This needs the admin key" };
// By error code or by status. The server's own messages for these speak to programmers.
const MESSAGES = {
  invalid_api_key: "This server needs a key. Whoever runs it can give you one.",
  admin_key_required: "That needs the admin key, since it can reveal or change a sample. Whoever runs this server has it.",
  style_not_found: "That voice is no longer on the server. Choose another.",
  429: "The server is busy with other requests. Try again in a moment.",
};
const UNREACHABLE = "Cannot reach the server. Check that “penname serve” is still running. Your work is kept.";
const RETRY_EVERY = 1500; // milliseconds

/** Has the event "back", when the server answers after it could not be reached. */
export const connection = new EventTarget();
let retrying;

export const stylePath = (name) => `v1/styles/${encodeURIComponent(name)}`;

export async function call(path, options = {}) {
  const earlierKey = sessionStorage.getItem("key") ?? "";
  for (let asked = false; ; asked = true) {
    const key = sessionStorage.getItem("key");
    const headers = { ...options.headers, ...(key && { Authorization: `Bearer ${key}` }) };
    const response = await fetch(path, { ...options, headers, cache: "no-store" }).catch(unreachable);
    if (response.ok) return reached(response);
    const { error } = await response.json().catch(() => ({}));
    if (!error) unreachable(); // a proxy has answered in the server's place
    reached(response);
    const title = KEY_TITLES[error.code];
    if (title && asked) sessionStorage.setItem("key", earlierKey);
    const typed = title && (await askForKey(title, asked));
    if (!typed) throw failure(error, response.status);
    sessionStorage.setItem("key", typed); // it stays until the server refuses it
  }
}

export async function json(path, options) {
  return (await call(path, options)).json();
}

/** Post a request, and yield each chunk of the streamed answer. `onStage` hears what the server is doing. */
export async function* stream(path, body, signal, onStage = () => {}) {
  const headers = { "Content-Type": "application/json" };
  const response = await call(path, { method: "POST", headers, body: JSON.stringify({ ...body, stream: true }), signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let partial = "";
  for (;;) {
    const { value, done } = await reader.read().catch(unreachable);
    if (done) unreachable();
    const lines = (partial + value).split("\n");
    partial = lines.pop();
    for (const line of lines) {
      if (line.startsWith(": ")) onStage(line.slice(": ".length));
      if (!line.startsWith("data: ")) continue;
      if (line === "data: [DONE]") return;
      const chunk = JSON.parse(line.slice("data: ".length));
      if (chunk.error) throw failure(chunk.error);
      yield chunk;
    }
  }
}

function failure({ message, code, authors }, status) {
  return Object.assign(new Error(MESSAGES[code] ?? MESSAGES[status] ?? message), { code, authors });
}

function unreachable(error) {
  if (error?.name === "AbortError") throw error;
  retrying ??= setInterval(() => call("health").catch(() => {}), RETRY_EVERY);
  throw Object.assign(new Error(UNREACHABLE), { code: "unreachable" });
}

function reached(response) {
  if (retrying) {
    clearInterval(retrying);
    retrying = undefined;
    connection.dispatchEvent(new Event("back"));
  }
  return response;
}

/** Resolves to the key that was typed, or to null. */
function askForKey(title, again) {
  const dialog = $("#key");
  $("h2", dialog).textContent = title;
  $(".error", dialog).textContent = again ? "That key was not accepted." : "";
  $("form", dialog).reset();
  dialog.returnValue = "";
  if (!dialog.open) dialog.showModal();
  return new Promise((resolve) => {
    const answer = () => resolve(dialog.returnValue === "use" ? $("input", dialog).value.trim() : null);
    dialog.addEventListener("close", answer, { once: true });
  });
}
