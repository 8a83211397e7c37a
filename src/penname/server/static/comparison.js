// Show one result in two panes: a message beside its brief, styled replies beside a plain one, or a rewrite
// beside its draft.

import { acceptedText, countChanges, decideAll, paragraphNode, setUpChanges } from "./changes.js";
import { $, plural, radio } from "./dom.js";
import { setUpExplanations, showLegend } from "./explanations.js";
import { HIGHLIGHTS_LEGEND, wordNode, words } from "./highlights.js";
import { editedText, faultsLeft, hideMessage, setUpMessage, showMessage } from "./message.js";
import { showNotices } from "./notices.js";
import { Pane } from "./pane.js";
import { keepFields } from "./storage.js";
import { ending, faultNotices, keptNotices, progressOf, secondsSince, steeringOf, textOf } from "./wording.js";

const CHANGES_LEGEND = ["Click a change to reject it, and again to take it back. With the keyboard: ← and →, then Enter."];
// By mode: what the other pane and the styled one say while they are empty.
const EMPTY = {
  message: ["", "Your message will appear here, for you to edit and copy."],
  write: ["The model’s own answer will appear here.", "And here, the same model with the same seed, writing in the voice you chose."],
  rewrite: ["Your draft will appear here, with the words that went struck out.", "And here, the same thing said in the voice you chose."],
};

const plain = new Pane($("#plain"));
const styled = new Pane($("#styled"));
const tabs = $("#candidates");
let shown;

/** `onEdit(result)` is called when the writer picks a text, edits it, or accepts or rejects changes. */
export function setUpComparison(onEdit) {
  setUpExplanations();
  setUpChanges(() => onEdit(shown));
  setUpMessage(onEdit);
  $("#request").addEventListener("input", ({ target }) => target.name === "mode" && !shown && showComparison());
  const light = () => $("#styled").classList.toggle("lit", $("#view").elements.highlights.checked);
  $("#view").addEventListener("input", light);
  keepFields($("#view"), ["highlights"]).then(light);
  tabs.addEventListener("change", ({ target }) => {
    shown.picked = Number(target.value);
    onEdit(shown);
  });
  for (const [button, accept] of [["#accept-all", true], ["#reject-all", false]]) {
    $(button).addEventListener("click", () => decideAll(shown.paragraphs, accept));
  }
}

/** The styled text as the writer has left it. */
export function styledText({ paragraphs, takes, candidates, picked }) {
  return paragraphs ? paragraphs.map(acceptedText).join("") : editedText((takes ?? candidates)[picked]);
}

/** `result` may be undefined. Showing the same one again draws only what is new. */
export function showComparison(result, live) {
  const mode = result?.asked.mode ?? $("#request").elements.mode.value;
  showTabs(result);
  shown = result;
  $(".panes").dataset.shows = mode;
  $("#review").hidden = true;
  plain.title = mode === "rewrite" ? "Your draft" : "Plain";
  if (!result?.takes) {
    styled.title = result?.asked.title ?? "In the voice";
    hideMessage(styled);
  }
  if (!result || result.takes) showLegend();
  if (!result) showNothing(mode);
  else if (result.takes) showMessage(result, styled, live);
  else if (result.paragraphs) showRewrite(result, live);
  else showReplies(result, live);
}

/** One for each take or candidate, if there are several. */
function showTabs(result) {
  const replies = result?.takes ?? result?.candidates ?? [];
  const several = replies.length > 1 ? replies : [];
  if (several.length !== tabs.children.length) {
    tabs.replaceChildren(...several.map((_, index) => radio("candidate", index, false, String(index + 1))));
  }
  several.forEach((reply, index) => {
    const tab = tabs.children[index];
    $("input", tab).checked = index === result.picked;
    tab.classList.toggle("lacking", faultNotices(result.takes ? faultsLeft(reply) : reply).length > 0);
  });
}

function showNothing(mode) {
  [plain, styled].forEach((pane, index) => {
    pane.clear();
    pane.prose.dataset.empty = EMPTY[mode][index];
  });
  showNotices($("#findings"), []);
}

function showReplies(result, live) {
  const { seed } = result.asked;
  const reply = result.candidates[result.picked];
  plain.show(result.plain, result.plain.spans, (span) => new Text(span.text));
  styled.show(reply, words(reply.spans), wordNode);
  for (const [pane, each, settings] of [
    [plain, result.plain, [`Seed ${seed}`]],
    [styled, reply, steeringOf(result.asked, seed + result.picked)],
  ]) {
    pane.copies(textOf(each));
    if (live && !each.finish) pane.busy(progressOf(each), secondsSince(result));
    else pane.done([...settings, ending(result, each.finish)]);
  }
  showNotices($("#findings"), faultNotices(reply));
  showLegend(reply, $("#styled .prose mark") && HIGHLIGHTS_LEGEND);
}

function showRewrite(result, live) {
  const { paragraphs, asked, finish } = result;
  const reached = paragraphs.reduce((length, paragraph) => length + paragraph.draft.length, 0);
  const rest = finish ? "" : asked.source.slice(reached);
  plain.show(result, paragraphs, (paragraph) => paragraphNode(paragraph, "draft"), rest);
  styled.show(result, paragraphs, (paragraph) => paragraphNode(paragraph, "rewrite"), live ? "" : rest);
  plain.copies(asked.source);
  styled.copies(styledText(result) + rest);
  plain.done([]);
  const percent = Math.floor((100 * reached) / asked.source.length);
  if (live) styled.busy(percent ? `Rewriting, ${percent}% done` : "Rewriting the first paragraph", secondsSince(result));
  else styled.done([...steeringOf(asked, asked.seed), ending(result, finish)]);

  const { all, accepted } = countChanges(paragraphs);
  $("#review").hidden = !all;
  $("#tally").textContent = `${accepted} of ${plural(all, "change")} accepted`;
  showNotices($("#findings"), [
    ...(finish && !all ? ["Nothing changed: this is your draft, word for word. Another seed may do more."] : []),
    ...keptNotices(paragraphs),
    ...(!live && rest.trim() ? ["The rewrite did not reach the end. The grey part is your draft as it was."] : []),
  ]);
  showLegend(result, all && CHANGES_LEGEND);
}
