// A text as it is written, with its title, its status line and its Copy button.

import { $, el } from "./dom.js";

export class Pane {
  #owner;
  #drawn = []; // the text of each of the prose's nodes
  #copied = "";

  constructor(root) {
    this.root = root;
    this.prose = $(".prose", root);
    this.copy = $(".copy", root);
    this.copy.addEventListener("click", () => this.#copy());
  }

  set title(text) {
    setText($("h2", this.root), text);
  }

  /** Show each item, which has a `text`, as the node that `toNode` makes. An owner's unchanged ones stay. */
  show(owner, items, toNode, greyEnd = "") {
    const same = owner === this.#owner ? this.#drawn : [];
    let kept = 0;
    while (kept < items.length && items[kept].text === same[kept]) kept++;
    for (const node of [...this.prose.childNodes].slice(kept)) node.remove();
    for (const item of items.slice(kept)) this.prose.append(toNode(item));
    if (greyEnd) this.prose.append(el("span", { className: "unreached" }, greyEnd));
    this.#owner = owner;
    this.#drawn = items.map((item) => item.text);
    this.root.classList.toggle("unused", !owner);
  }

  clear() {
    this.show(undefined, []);
    this.copies("");
    this.done([]);
  }

  copies(text) {
    this.#copied = text;
    this.copy.disabled = !text;
  }

  busy(status, seconds) {
    this.#say(true, status, seconds ? ` · ${seconds} s` : "");
  }

  done(facts) {
    this.#say(false, facts.filter(Boolean).join(" · "), "");
  }

  #say(busy, status, clock) {
    this.root.classList.toggle("busy", busy);
    this.prose.ariaBusy = String(busy);
    setText($(".status .state", this.root), status);
    setText($(".status .clock", this.root), clock);
  }

  async #copy() {
    try {
      await navigator.clipboard.writeText(this.#copied);
      this.copy.textContent = "Copied";
    } catch {
      // A page on plain HTTP has no clipboard, unless it is on this machine.
      if (this.prose.hidden) $("textarea", this.root).select();
      else getSelection().selectAllChildren(this.prose);
      this.copy.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
    setTimeout(() => (this.copy.textContent = "Copy"), 1500);
  }
}

/** A screen reader would say the same text again each time that it was set. */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
