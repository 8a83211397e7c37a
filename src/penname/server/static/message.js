// Show a message: what was understood, and the take in view, which can be edited by hand and learned from.

import { $, button, el, refill } from "./dom.js";
import { clearError, showError, showNotices } from "./notices.js";
import { changePreferences, offerButtons } from "./preferences.js";
import { ending, faultNotices, progressOf, secondsSince, steeringOf, textOf } from "./wording.js";

const UNREAD = "The model could not read these notes, so it answered them as they stand. Only what you list under “Keep out” is sure to stay out.";

const editor = $("#editor textarea");
const lesson = $("#lesson");
let shown; // {result, take}
let offered = []; // phrases for the never list, since the take in view was learned from
let learning = false;
let onEdit;

/** `listener(result)` is called when a take has changed. */
export function setUpMessage(listener) {
  onEdit = listener;
  editor.addEventListener("input", () => edit(editor.value));
  $("#revert").addEventListener("click", () => {
    if (confirm("Drop your changes to this take?")) edit(undefined);
    editor.focus();
  });
  $("#learn-edit").addEventListener("click", () => teach(shown, editedText(shown.take)));
}

function edit(text) {
  shown.take.edited = text;
  onEdit(shown.result);
}

export const editedText = (take) => take.edited ?? textOf(take);

/** `pane` is the styled one. */
export function showMessage(result, pane, live) {
  const take = result.takes[result.picked];
  const busy = live && take === result.takes.at(-1) && !take.finish;
  const text = editedText(take);
  const changed = text.trim() !== textOf(take).trim();
  if (take !== shown?.take) {
    offered = [];
    clearError($("#lesson-error"));
  }
  shown = { result, take };

  pane.title = take.asked.title;
  pane.show(take, take.spans, (span) => new Text(span.text));
  pane.copies(text);
  if (busy) pane.busy(progressOf(take), secondsSince(take));
  else pane.done([...steeringOf(take.asked, take.asked.seed), ending(take, take.finish), changed && "edited"]);
  pane.prose.hidden = !busy;
  $("#editor").hidden = $("#take-actions").hidden = busy;
  if (editor.value !== text) editor.value = text;

  const faults = faultsLeft(take);
  $("#editor div").replaceChildren(...marked(text, faults.added), "\n");
  showNotices($("#findings"), faultNotices(faults));
  showBrief(take.brief, faults.missing, busy);
  $("#revert").hidden = !changed;
  $("#learn-edit").hidden = !changed || !text.trim() || text === take.learned;
  showLesson(take);
}

export function hideMessage(pane) {
  shown = undefined;
  pane.prose.hidden = false;
  $("#editor").hidden = $("#take-actions").hidden = true;
  lesson.replaceChildren();
  clearError($("#lesson-error"));
  showBrief(undefined, []);
}

const has = (text, part) => text.toLowerCase().includes(part.toLowerCase());

/** What was added or missing, less what the writer has since put right. */
export function faultsLeft(take) {
  const [written, text] = [textOf(take), editedText(take)];
  const mended = (part, wanted) => has(text, part) === wanted && has(written, part) !== wanted;
  return {
    added: take.added.map((part) => asWritten(part, take.spans)).filter((part) => !mended(part, false)),
    missing: take.missing.filter((part) => !mended(part, true)),
  };
}

/** The server names a part in plain spelling, which the voice may have changed. */
function asWritten(part, spans) {
  const start = spans.map((span) => span.plain ?? span.text).join("").indexOf(part);
  if (start < 0) return part;
  let at = 0;
  const pieces = spans.map(({ plain, text }) => {
    const [from, to] = [start - at, start + part.length - at];
    at += (plain ?? text).length;
    if (to <= 0 || at <= start) return "";
    return plain ? text : text.slice(Math.max(from, 0), to);
  });
  return pieces.join("").trim();
}

/** The text, with a mark round each of those parts. It lies behind the editor. */
function marked(text, parts) {
  if (!parts.length) return [text];
  const literal = (part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const longestFirst = parts.toSorted((a, b) => b.length - a.length).map(literal);
  const pieces = text.split(new RegExp(`((?<![A-Za-z\\d])(?:${longestFirst.join("|")})(?![A-Za-z\\d]))`));
  return pieces.map((piece, index) => (index % 2 ? el("mark", { className: "added" }, piece) : piece));
}

function showBrief(brief, missing, busy) {
  const place = $("#brief .understood");
  $("#brief").classList.toggle("unused", !brief && !busy);
  if (!brief) return place.replaceChildren();
  const flagged = (text) => {
    const lacking = missing.some((part) => has(text, part));
    return el("li", { dir: "auto" }, text, ...(lacking ? [" ", el("mark", { className: "missing" }, "missing")] : []));
  };
  const plain = (text) => el("li", { dir: "auto" }, text);
  const section = (title, className, items) => (items.length ? [el("h3", {}, title), el("ul", { className }, ...items)] : []);
  place.replaceChildren(
    ...(brief.kind ? [] : [el("p", { className: "notice" }, UNREAD)]),
    ...section("To", "inline", [brief.to].filter(Boolean).map(plain)),
    ...section("Say", "points", brief.points.map(flagged)),
    ...section("How", "inline", [brief.manner].filter(Boolean).map(plain)),
    ...section("Exactly as given", "inline", brief.facts.map(flagged)),
    ...section("Kept out", "inline kept-out", brief.keep_out.length ? brief.keep_out.map(plain) : [el("li", { className: "quiet" }, "Nothing")]),
  );
}

/** Have the take's voice know `text` as the writer's version of it, in place of any other. Undefined undoes it. */
async function teach({ result, take }, text) {
  if (learning) return;
  const pair = (after) => after && { before: textOf(take), after };
  const notes = take.brief?.points.join(" ") ?? ""; // the notes as typed may tell what was to stay out
  const change = (changes) => changePreferences(take.asked.voice, changes);
  learning = true;
  clearError($("#lesson-error"));
  try {
    const edit = text && { ...pair(text), notes };
    const preferences = await change({ edit, forget: pair(take.learned) }).catch((error) => {
      if (error.code !== "edit_not_found") throw error;
      return change({ edit }); // it was undone elsewhere
    });
    take.learned = text;
    if (take === shown?.take) offered = preferences.offered;
    onEdit(result);
    (text ? $("button", lesson) : editor)?.focus();
  } catch (error) {
    showError($("#lesson-error"), error);
  }
  learning = false;
}

function showLesson(take) {
  const { voice } = take.asked;
  const undo = button({ className: "link" }, () => teach(shown, undefined), "Undo");
  const bar = async (phrase) => {
    try {
      offered = (await changePreferences(voice, { never: [phrase] })).offered;
      if (shown) showLesson(shown.take);
    } catch (error) {
      showError($("#lesson-error"), error);
    }
  };
  const parts = take.learned ? [el("p", {}, `“${voice}” has learned from your edit. `, undo), ...offerButtons(offered, bar)] : [];
  if (lesson.textContent !== parts.map((part) => part.textContent).join("")) refill(lesson, parts);
}
