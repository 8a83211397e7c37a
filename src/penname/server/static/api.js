// Call the server. A failure is an Error whose message is fit to show, and a missing key is asked for.

import { $ } from "./dom.js";

const KEY_TITLES = { invalid_api_key: "This server needs a key", admin_key_required: "This needs the admin key" };
const UNREACHABLE = "Cannot reach the server. Check that “penname serve” is still running, then try again.";

export const stylePath = (name) => `v1/styles/${encodeURIComponent(name)}`;

export async function call(path, options = {}) {
  let key = sessionStorage.getItem("key");
  for (let asked = false; ; asked = true) {
    const headers = { ...options.headers, ...(key && { Authorization: `Bearer ${key}` }) };
    const response = await fetch(path, { ...options, headers, cache: "no-store" }).catch(unreachable);
    if (response.ok) {
      if (asked) sessionStorage.setItem("key", key);
      return response;
    }
    const { error } = await response.json().catch(() => ({}));
    const title = KEY_TITLES[error?.code];
    key = title && (await askForKey(title, asked));
    if (!key) throw failure(error ?? { message: `The server answered with status ${response.status}.` });
  }
}

export async function json(path, options) {
  return (await call(path, options)).json();
}

/** Post a request, and yield each chunk of the streamed answer. */
export async function* stream(path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const response = await call(path, { method: "POST", headers, body: JSON.stringify({ ...body, stream: true }), signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let partial = "";
  for (;;) {
    const { value, done } = await reader.read().catch(unreachable);
    if (done) throw new Error(UNREACHABLE);
    const lines = (partial + value).split("\n");
    partial = lines.pop();
    for (const line of lines.filter((each) => each.startsWith("data: "))) {
      if (line === "data: [DONE]") return;
      const chunk = JSON.parse(line.slice("data: ".length));
      if (chunk.error) throw failure(chunk.error);
      yield chunk;
    }
  }
}

function failure({ message, code }) {
  return Object.assign(new Error(message), { code });
}

function unreachable(error) {
  throw error.name === "AbortError" ? error : new Error(UNREACHABLE);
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
