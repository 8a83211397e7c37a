// List what was typed in other tabs and never sent, so that closing a tab loses nothing.

import { $, listItem, refill, shortened, WHEN } from "./dom.js";
import { closedAt, forgetRecord, otherRecords, otherTabs, recallInTab, switchToRecord } from "./storage.js";

// Each text that a tab keeps: what it is called, and the values that bring it into view.
const TEXTS = [
  ["request.notes", "Notes", { "request.mode": "message" }],
  ["request.theirs", "Their message", { "request.mode": "message" }],
  ["request.prompt", "Prompt", { "request.mode": "write" }],
  ["request.draft", "Draft", { "request.mode": "rewrite" }],
  ["learn.text", "Sample", { uploading: true }],
];

let isSent;

/** `test(text)` says whether a result holds that text. */
export function setUpUnsent(test) {
  isSent = test;
  otherTabs.addEventListener("change", listUnsent);
  addEventListener("storage", listUnsent);
  $("#request").addEventListener("input", listUnsent);
  forgetSpentRecords();
}

const unsentIn = ({ typed, values }) => TEXTS.filter(([name]) => typed && values[name]?.trim() && !isSent(values[name]));

/** Those of closed tabs that hold nothing but what is among the results. */
export function forgetSpentRecords() {
  for (const record of otherRecords()) if (closedAt(record) && !unsentIn(record).length) forgetRecord(record);
}

export function listUnsent() {
  const items = otherRecords().sort((a, b) => b.typed - a.typed).flatMap(item);
  $("#unsent").hidden = !items.length;
  refill($("#unsent ol"), items);
}

function item(record) {
  const found = unsentIn(record).find(([name]) => record.values[name] !== recallInTab(name));
  if (!found) return [];
  const [name, kind, inView] = found;
  const title = shortened(record.values[name], 90);
  return listItem({
    title,
    detail: `${kind} · ${closedAt(record) ? WHEN.format(record.typed) : "in an open tab"}`,
    onOpen: () => switchToRecord(record, inView),
    removal: `Remove the unsent “${title}”`,
    onRemove() {
      if (!confirm("Remove all that was typed in that tab? This cannot be undone.")) return;
      forgetRecord(record);
      listUnsent();
    },
  });
}
