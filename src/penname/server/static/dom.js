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
