// Show one result in the two panes: a plain reply beside the styled ones, or a draft beside its rewrite.

import { acceptedText, countChanges, decideAll, paragraphNode, setUpChanges } from "./changes.js";
import { $, plural, radio, shortened } from "./dom.js";
import { setUpExplanations, showLegend } from "./explanations.js";
import { HIGHLIGHTS_LEGEND, wordNode, words } from "./highlights.js";
import { showNotices } from "./notices.js";
import { Pane } from "./pane.js";
import { keepFields } from "./storage.js";

const CHANGES_LEGEND = ["Click a change to reject it, and again to take it back. With the keyboard: ← and →, then Enter."];
const PATIENCE = 4; // seconds of waiting, after which the wait is explained
const LIST = new Intl.ListFormat("en-GB");

const plain = new Pane($("#plain"));
const styled = new Pane($("#styled"));
const tabs = $("#candidates");
let shown;

/** `onEdit` is called when the writer picks a candidate, or accepts or rejects changes. */
export function setUpComparison(onEdit) {
  setUpExplanations();
  setUpChanges(onEdit);
  const light = () => $("#styled").classList.toggle("lit", $("#view").elements.highlights.checked);
  $("#view").addEventListener("input", light);
  keepFields($("#view"), ["highlights"]).then(light);
  tabs.addEventListener("change", ({ target }) => {
    shown.picked = Number(target.value);
    onEdit();
  });
  for (const [button, accept] of [["#accept-all", true], ["#reject-all", false]]) {
    $(button).addEventListener("click", () => decideAll(shown.paragraphs, accept));
  }
}

const textOf = (reply) => reply.spans.map((span) => span.text).join("");

/** The styled text as the writer has left it. */
export function styledText(result) {
  return result.paragraphs ? result.paragraphs.map(acceptedText).join("") : textOf(result.candidates[result.picked]);
}

/** `result` may be undefined. Showing the same one again draws only what is new. */
export function showComparison(result, live) {
  if (result !== shown) {
    shown = result;
    const candidates = result?.candidates?.length > 1 ? result.candidates : [];
    tabs.replaceChildren(...candidates.map((_, index) => radio("candidate", index, index === result.picked, String(index + 1))));
  }
  $("#view").hidden = Boolean(result?.paragraphs);
  $("#review").hidden = true;
  plain.title = result?.paragraphs ? "Your draft" : "Plain";
  styled.title = result?.asked.title ?? "In the voice";
  if (!result) showNothing();
  else if (result.paragraphs) showRewrite(result, live);
  else showReplies(result, live);
}

function showNothing() {
  for (const pane of [plain, styled]) pane.clear();
  showNotices($("#findings"), []);
  showLegend();
}

function showReplies(result, live) {
  const { seed } = result.asked;
  const reply = result.candidates[result.picked];
  const waiting = secondsSince(result) < PATIENCE ? "Reading the prompt" : "Reading the sample, which is slowest the first time";
  plain.show(result.plain, result.plain.spans, (span) => new Text(span.text));
  styled.show(reply, words(reply.spans), wordNode);
  for (const [pane, each, wait, settings] of [
    [plain, result.plain, "Waiting for the model", [`Seed ${seed}`]],
    [styled, reply, waiting, steeringOf(result.asked, seed + result.picked)],
  ]) {
    pane.copies(textOf(each));
    if (live && !each.finish) pane.busy(each.spans.length ? "Writing" : wait, secondsSince(result));
    else pane.done([...settings, ending(result, each.finish)]);
  }
  [...tabs.children].forEach((tab, index) => tab.classList.toggle("lacking", result.candidates[index].missing.length > 0));
  const missing = LIST.format(reply.missing.map((fact) => `“${fact}”`));
  showNotices($("#findings"), missing ? [`This text leaves out ${missing} from your prompt. Check it before you use it.`] : []);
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
    ...(finish && !all ? ["Nothing changed: this is your draft, word for word. Try more strength, or another seed."] : []),
    ...paragraphs.filter((each) => each.problem).map((each) => `Your wording was kept in “${shortened(each.draft, 32)}”: ${each.problem}`),
    ...(!live && rest.trim() ? ["The rewrite did not reach the end. The grey part is your draft as it was."] : []),
  ]);
  showLegend(result, all && CHANGES_LEGEND);
}

const secondsSince = ({ time }) => Math.floor((Date.now() - time) / 1000);

/** What it takes to get the same text again. */
function steeringOf({ steering: { strength, method, guidance } }, seed) {
  return [`Seed ${seed}`, `strength ${strength}`, method !== "contrast" && method, guidance === false && "no guidance"];
}

function ending({ failed }, finish) {
  if (!finish) return failed ? "cut short by an error" : "stopped";
  return finish === "length" && "cut at the token limit";
}
