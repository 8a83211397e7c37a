// Put errors and notices where they are seen, and take an error away when its cause has gone.

import { connection } from "./api.js";
import { el } from "./dom.js";

connection.addEventListener("back", () => {
  for (const place of document.querySelectorAll('[data-code="unreachable"]')) clearError(place);
});

export function showError(place, { message, code }) {
  place.textContent = message;
  place.dataset.code = code ?? "";
  place.scrollIntoView({ block: "nearest" });
}

export function clearError(place) {
  place.textContent = place.dataset.code = "";
}

/** The same notices as before are left alone, so that a screen reader says them once. */
export function showNotices(place, texts) {
  if (place.textContent === texts.join("")) return;
  place.replaceChildren(...texts.map((text) => el("p", { className: "notice" }, text)));
}
