// Send what was asked to the server, and stream its answers into a new result.
//
// A result has `id`, `time` and what was `asked`. From a prompt it also has the `plain` reply, the styled
// `candidates`, and the index of the one that is `picked`; a reply is {spans, finish, missing}.
// From a draft it has `paragraphs`, each {draft, text, problem, rejected}, and `finish`.

import { stream } from "./api.js";
import { begin, discard, end, grew } from "./results.js";

/** Resolves when the writing ends or is stopped, and throws if it fails. */
export async function write(asked, stop) {
  const time = Date.now();
  const result = { id: `${time}-${Math.random()}`, time, asked };
  const failed = new AbortController();
  const signal = AbortSignal.any([stop, failed.signal]);
  const tasks = asked.mode === "write" ? answer(result, signal) : [rewrite(result, signal)];
  begin(result);
  try {
    await Promise.all(tasks);
  } catch (error) {
    failed.abort();
    result.failed = !stop.aborted;
    if (result.failed) throw error;
  } finally {
    (isWorthKeeping(result) ? end : discard)();
  }
}

/** A request that failed or was stopped before it gave anything does not take the last result's place. */
function isWorthKeeping({ paragraphs, candidates, plain, failed }) {
  if (paragraphs) return paragraphs.length > 0;
  return [...candidates, ...(failed ? [] : [plain])].some((reply) => reply.spans.length || reply.finish);
}

function answer(result, signal) {
  const { source, seed, tokens, candidates: n, steering } = result.asked;
  const reply = () => ({ spans: [], missing: [] });
  Object.assign(result, { plain: reply(), candidates: Array.from({ length: n }, reply), picked: 0 });
  const body = { messages: [{ role: "user", content: source }], max_tokens: tokens, seed };
  return [
    fill(result.candidates, { ...body, ...steering, n, spans: "live" }, signal),
    fill([result.plain], body, signal),
  ];
}

async function fill(replies, body, signal) {
  for await (const { choices: [choice] } of stream("v1/chat/completions", body, signal)) {
    const reply = replies[choice.index];
    if (choice.delta.content) reply.spans.push(...(choice.spans ?? [{ text: choice.delta.content }]));
    if (choice.finish_reason) Object.assign(reply, { finish: choice.finish_reason, missing: choice.missing ?? [] });
    grew();
  }
}

async function rewrite(result, signal) {
  const { source, seed, steering } = result.asked;
  result.paragraphs = [];
  for await (const { draft, text, problem } of stream("v1/rewrite", { text: source, seed, ...steering }, signal)) {
    result.paragraphs.push({ draft, text, problem, rejected: [] });
    grew();
  }
  result.finish = "stop";
}
