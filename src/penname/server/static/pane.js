// A text as it is written, with its title, its status line and its Copy button.

import { $ } from "./dom.js";

export class Pane {
  constructor(root) {
    this.root = root;
    this.prose = $(".prose", root);
    this.status = $(".status", root);
    this.copy = $(".copy", root);
    this.copy.addEventListener("click", () => this.#copy());
  }

  begin(title) {
    $("h2", this.root).textContent = title;
    this.replace();
    this.copy.disabled = true;
    this.#say("Warming up", true);
  }

  add(...pieces) {
    this.prose.append(...pieces);
    this.copy.disabled = false;
    this.#say("Writing", true);
  }

  replace(...pieces) {
    this.prose.replaceChildren(...pieces);
  }

  /** Only the first call after `begin` counts. */
  end(status) {
    if (this.root.ariaBusy === "true") this.#say(status, false);
  }

  #say(status, busy) {
    this.root.ariaBusy = String(busy);
    this.status.classList.toggle("waiting", busy);
    if (this.status.textContent !== status) this.status.textContent = status;
  }

  async #copy() {
    try {
      await navigator.clipboard.writeText(this.prose.textContent);
      this.copy.textContent = "Copied";
    } catch {
      // A page on plain HTTP has no clipboard, unless it is on this machine.
      getSelection().selectAllChildren(this.prose);
      this.copy.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
    setTimeout(() => (this.copy.textContent = "Copy"), 1500);
  }
}
