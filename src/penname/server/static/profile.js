// Show what marks the chosen voice.

import { json, stylePath } from "./api.js";
import { $, el, plural } from "./dom.js";

let latest;
let shown; // the name

export async function showProfile(name) {
  $("#marks").hidden = false;
  $("#marks-title").textContent = `What marks ${name}`;
  if (name !== shown) $("#profile").replaceChildren(el("p", { className: "quiet waiting" }, "Reading the sample"));
  shown = name;
  const mine = (latest = json(stylePath(name)));
  const parts = await mine.then(
    ({ profile }) => describe(profile),
    (error) => [el("p", { className: "error", role: "alert" }, error.message)],
  );
  if (mine === latest) $("#profile").replaceChildren(...parts);
}

function describe(profile) {
  const spellings = Object.entries(profile.spellings).slice(0, 8);
  const punctuation = profile.punctuation.filter((mark) => mark.ratio >= 2 && mark.count >= 3);
  const lists = [
    list("Favourite words", profile.words.slice(0, 12).map(item)),
    list("Turns of phrase", profile.phrases.slice(0, 6).map(item)),
    list("Spellings", spellings.map(([plain, [written]]) => spelling(plain, written)), "spellings"),
    list("Punctuation", [...punctuation.slice(0, 4).map(item), ...profile.typography.map((text) => el("li", {}, text))]),
    list("Seldom says", profile.avoids.slice(0, 6).map(item), "avoided"),
  ].flat();
  const nothing = el("p", { className: "quiet" }, "Nothing stands out yet. A longer sample would show more.");
  return [el("p", { className: "summary" }, summary(profile)), ...(lists.length ? lists : [nothing])];
}

function summary({ word_count: words, sentences, usual_sentences: usual }) {
  const length = sentences ? ` A sentence runs to about ${plural(Math.round(sentences.mean), "word")}` : "";
  const beside = sentences && usual ? `, against the usual ${Math.round(usual.mean)}` : "";
  return `Learned from ${plural(words, "word")}.${length}${beside}${length && "."}`;
}

function list(title, items, className = "") {
  return items.length ? [el("h3", {}, title), el("ul", { className }, ...items)] : [];
}

function item({ text, rate, usual }) {
  const beside = usual === null ? "" : `, where ${usual} is usual`;
  return el("li", { title: `${rate} in every 10,000 words${beside}` }, text);
}

function spelling(plain, written) {
  return el("li", {}, el("span", {}, `${plain} → `), el("b", {}, written));
}
