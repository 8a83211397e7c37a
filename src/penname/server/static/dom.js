// Find and make elements. Strings only ever become text nodes.

export const $ = (selector, root = document) => root.querySelector(selector);

export function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function plural(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function shortened(text, length) {
  const letters = [...text.slice(0, length * 8).replace(/\s+/g, " ").trim()];
  return letters.length > length ? `${letters.slice(0, length).join("").trimEnd()}…` : letters.join("");
}

/** A radio button that its label stands in for. */
export function radio(name, value, checked, ...label) {
  return el("label", {}, el("input", { type: "radio", name, value, checked }), ...label);
}

export function button(properties, onClick, ...children) {
  const element = el("button", { type: "button", ...properties }, ...children);
  element.addEventListener("click", onClick);
  return element;
}

export const cross = (ariaLabel, onClick) => button({ className: "remove", ariaLabel, disabled: !onClick }, onClick, "×");

/** A row that opens something, with a cross that removes it. */
export function listItem({ title, detail, excerpt, current, onOpen, removal, onRemove }) {
  const open = button(
    { className: "open", ariaCurrent: String(Boolean(current)) },
    onOpen,
    el("span", { className: "source", dir: "auto" }, title),
    el("span", { className: "quiet" }, detail),
    ...(excerpt ? [el("span", { className: "excerpt", dir: "auto" }, excerpt)] : []),
  );
  return el("li", {}, open, cross(removal, onRemove));
}

/** Replace what an element holds. If one of its buttons had the keyboard, the one now in its place gets it. */
export function refill(place, children) {
  const buttons = () => [...place.querySelectorAll("button")];
  const focused = buttons().indexOf(document.activeElement);
  place.replaceChildren(...children);
  if (focused >= 0) (buttons()[focused] ?? buttons().at(-1))?.focus({ preventScroll: true });
}

const LIST = new Intl.ListFormat("en-GB");
export const quoted = (texts) => LIST.format(texts.map((text) => `“${shortened(text, 80)}”`));

export const WHEN = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
