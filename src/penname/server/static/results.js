// Every result so far: keep them, list them, and choose the one that the panes show.

import { $, el, plural, shortened } from "./dom.js";
import { setUpComparison, showComparison, styledText } from "./comparison.js";
import { forget, loaded, recallAll, recallInTab, remember, rememberInTab } from "./storage.js";

const PREFIX = "result:"; // each is stored by itself, so that two tabs cannot overwrite each other's
const WHEN = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

let results = []; // the newest first
let shown;
let live; // {result, shownBefore, clock, unsaved}, while one is being written
let frame;
let onShow;

/** `listener` is given what was asked for the result in view, or undefined if there is none. */
export async function setUpResults(listener) {
  onShow = listener;
  setUpComparison(() => {
    save(shown);
    draw();
    list();
  });
  $("#clear").addEventListener("click", () => {
    if (confirm(`Remove ${plural(finished().length, "result")} from this browser? This cannot be undone.`)) remove(finished());
  });
  addEventListener("pagehide", saveLive);
  await loaded;
  results = recallAll(PREFIX).sort((a, b) => b.time - a.time);
  const last = recallInTab("shown");
  show(results.find((result) => result.id === last) ?? results[0]);
}

/** Whether a result holds this prompt or draft. */
export const isKept = (text) => results.some((result) => result.asked.source === text);

export function begin(result) {
  live = { result, shownBefore: shown, clock: setInterval(tick, 1000) };
  results.unshift(result);
  show(result);
  scrollToPanes();
}

const scrollToPanes = () => $("#styled .heading").scrollIntoView({ block: "nearest" });

/** The result that is being written has more text. */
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
  for (const result of unwanted) forget(PREFIX + result.id);
  results = results.filter((result) => !unwanted.includes(result));
  show(results.includes(shown) ? shown : results[0]);
}

function show(result) {
  shown = result;
  rememberInTab("shown", result?.id ?? "");
  onShow(result?.asked);
  draw();
  list();
}

function draw() {
  cancelAnimationFrame(frame);
  frame = undefined;
  showComparison(shown, Boolean(shown) && shown === live?.result);
}

function list() {
  const items = $("#results ol");
  const buttons = () => [...items.querySelectorAll("button")];
  const focused = buttons().indexOf(document.activeElement);
  $("#results").hidden = !finished().length;
  items.replaceChildren(...results.map(item));
  if (focused >= 0) (buttons()[focused] ?? buttons().at(-1))?.focus({ preventScroll: true });
}

function item(result) {
  const isLive = result === live?.result;
  const source = shortened(result.asked.source, 90);
  const open = el(
    "button",
    { type: "button", className: "open", ariaCurrent: String(result === shown) },
    el("span", { className: "source", dir: "auto" }, source),
    el("span", { className: "quiet" }, `${result.asked.title} · ${WHEN.format(result.time)}`),
    el("span", { className: "excerpt", dir: "auto" }, isLive ? "Being written…" : shortened(styledText(result), 200)),
  );
  open.addEventListener("click", () => {
    show(result);
    scrollToPanes();
  });
  const cross = el("button", { type: "button", className: "remove", ariaLabel: `Remove the result for “${source}”`, disabled: isLive }, "×");
  cross.addEventListener("click", () => confirm("Remove this result? This cannot be undone.") && remove([result]));
  return el("li", {}, open, cross);
}
