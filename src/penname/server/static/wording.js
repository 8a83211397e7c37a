// What the page says of a reply or a rewrite: how far it has got, how it was made, and what to check in it.

import { quoted } from "./dom.js";

const STAGES = {
  reading: "Reading the request",
  writing: "Writing. The text appears once it is sure to stand",
  retrying: "That try failed its check. Writing another",
};

export const textOf = (reply) => reply.spans.map((span) => span.text).join("");
export const secondsSince = ({ time }) => Math.floor((Date.now() - time) / 1000);
export const progressOf = (reply) => (reply.spans.length ? "Writing" : (STAGES[reply.stage] ?? "Starting"));

/** What it takes to get the same text again. */
export function steeringOf({ steering: { strength, method, guidance } }, seed) {
  return [`Seed ${seed}`, `strength ${strength}`, method !== "contrast" && method, guidance === false && "no guidance"];
}

export function ending({ failed }, finish) {
  if (!finish) return failed ? "cut short by an error" : "stopped";
  return finish === "length" && "cut at the token limit";
}

export function faultNotices({ missing, added = [] }) {
  return [
    added.length && `This text adds ${quoted(added)}, which you did not give.`,
    missing.length && `This text leaves out ${quoted(missing)}.`,
  ].filter(Boolean);
}

/** Where a rewrite has the draft's own words, and why. */
export function keptNotices(paragraphs) {
  const kept = paragraphs.flatMap(({ kept, draft, problem }) => kept ?? (problem ? [{ draft, reason: problem }] : []));
  const short = paragraphs.filter(({ outcome }) => outcome === "short").map(({ draft }) => draft);
  return [...kept.map(keptNotice), ...(short.length ? [`Too short to reword: ${quoted(short)}.`] : [])];
}

function keptNotice({ draft, take, reason }) {
  if (!draft) return `The model’s ${quoted([take])} was taken out: ${reason}.`;
  return `Your ${quoted([draft])} was kept${take ? ` in place of ${quoted([take])}` : ""}: ${reason}.`;
}
