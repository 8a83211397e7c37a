// Every result so far: keep them, list them, and choose the one that the panes show.

import { setUpComparison, showComparison, styledText } from "./comparison.js";
import { $, listItem, plural, refill, shortened, WHEN } from "./dom.js";
import { forget, loaded, otherTabs, recallAll, recallInTab, remember, rememberInTab } from "./storage.js";
import { forgetSpentRecords, listUnsent, setUpUnsent } from "./unsent.js";

const PREFIX = "result:"; // each is stored by itself, so that two tabs cannot overwrite each other's

let results = []; // the newest first
let shown;
let live; // {result, shownBefore, clock, unsaved}, while one is being written
let frame;
let onShow;

/** `listener` is given the result in view, or undefined if there is none. */
export async function setUpResults(listener) {
  onShow = listener;
  setUpComparison((result) => {
    if (results.includes(result)) save(result);
    draw();
    list();
  });
  $("#clear").addEventListener("click", () => {
    if (confirm(`Remove ${plural(finished().length, "result")} from this browser? This cannot be undone.`)) remove(finished());
  });
  addEventListener("pagehide", saveLive);
  await loaded;
  otherTabs.addEventListener("change", ({ detail }) => detail.startsWith(PREFIX) && reread());
  setUpUnsent((text) => recallAll(PREFIX).some((result) => holds(result, text)));
  reread();
}

/** Take the results as they are stored now, whichever tab wrote or removed them. */
function reread() {
  const stored = recallAll(PREFIX).filter((result) => result.id !== live?.result.id);
  results = [...stored, ...(live ? [live.result] : [])].sort((a, b) => b.time - a.time);
  const last = recallInTab("shown"); // "" while this tab has nothing in view
  show(results.find((result) => result.id === last) ?? (last === "" ? undefined : results[0]));
}

const holds = ({ asked }, text) => asked.source === text || asked.theirs === text;

/** Whether a result holds this prompt, draft or message. */
export const isKept = (text) => results.some((result) => holds(result, text));

/** The result may be new, or be gaining a take. */
export function begin(result) {
  live = { result, shownBefore: shown, clock: setInterval(tick, 1000) };
  if (!results.includes(result)) results.unshift(result);
  show(result);
  scrollToPanes();
}

const scrollToPanes = () => $("#styled .heading").scrollIntoView({ block: "nearest" });

/** The result that is being written has more text, or has reached another stage. */
export function grew() {
  if (!live) return;
  live.unsaved = true;
  frame ??= requestAnimationFrame(draw);
}

export function end() {
  save(live.result);
  clearInterval(live.clock);
  live = undefined;
  show(shown);
}

export function discard() {
  const { result, shownBefore, clock } = live;
  clearInterval(clock);
  live = undefined;
  if (shown === result) shown = shownBefore;
  remove([result]);
}

function tick() {
  saveLive();
  draw();
}

function saveLive() {
  if (!live?.unsaved) return;
  live.unsaved = false;
  if (styledText(live.result)) save(live.result);
}

const save = (result) => remember(PREFIX + result.id, result);
const finished = () => results.filter((result) => result !== live?.result);

function remove(unwanted) {
  forgetSpentRecords(); // first, or their prompts would come back as unsent
  for (const result of unwanted) forget(PREFIX + result.id);
  results = results.filter((result) => !unwanted.includes(result));
  show(results.find((result) => result.id === shown?.id) ?? results[0]);
}

function show(result) {
  shown = result;
  rememberInTab("shown", result?.id ?? "");
  onShow(result);
  draw();
  list();
}

function draw() {
  cancelAnimationFrame(frame);
  frame = undefined;
  showComparison(shown, Boolean(shown) && shown === live?.result);
}

function list() {
  $("#results").hidden = !finished().length;
  refill($("#results ol"), results.map(item));
  listUnsent();
}

function item(result) {
  const isLive = result === live?.result;
  const title = shortened(result.asked.source, 90);
  return listItem({
    title,
    detail: `${result.asked.title} · ${WHEN.format(result.time)}`,
    excerpt: isLive ? "Being written…" : shortened(styledText(result), 200),
    current: result === shown,
    onOpen() {
      show(result);
      scrollToPanes();
    },
    removal: `Remove the result for “${title}”`,
    onRemove: isLive ? undefined : () => confirm("Remove this result? This cannot be undone.") && remove([result]),
  });
}
