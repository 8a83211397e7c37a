// Send what was asked to the server, and stream its answers into a result.
//
// A result has `id`, `time` and what was `asked`. A reply is {spans, stage, finish, missing, added, brief}.
// - For a message it has `takes` and the index of the one that is `picked`. A take is a reply that also has
//   its own `time` and `asked`, and perhaps the text as it was `edited`, and as it was when it was `learned`.
// - From a prompt it has the `plain` reply, the styled `candidates`, and `picked`.
// - From a draft it has `paragraphs`, each {draft, text, outcome, kept, rejected}, and `finish`.

import { stream } from "./api.js";
import { begin, discard, end, grew } from "./results.js";

const CHAT = "v1/chat/completions";

/** Resolves when the writing ends or is stopped, and throws if it fails. `earlier` is a message to add a take to. */
export async function write(asked, stop, earlier) {
  const time = Date.now();
  const result = earlier ?? { id: `${time}-${Math.random()}`, time, asked };
  const picked = result.picked;
  const failed = new AbortController();
  const signal = AbortSignal.any([stop, failed.signal]);
  const tasks = { message: addTake, write: answer, rewrite }[asked.mode](result, asked, signal);
  const subject = result.takes?.at(-1) ?? result;
  begin(result);
  try {
    await Promise.all([tasks].flat());
  } catch (error) {
    failed.abort();
    subject.failed = !stop.aborted;
    if (subject.failed) throw error;
  } finally {
    if (result.takes && !hasText(subject)) Object.assign(result, { takes: result.takes.slice(0, -1), picked });
    (isWorthKeeping(result) ? end : discard)();
  }
}

const newReply = () => ({ spans: [], missing: [], added: [] });
const hasText = (reply) => reply.spans.length || reply.finish;

/** A request that failed or was stopped before it gave anything does not take the last result's place. */
function isWorthKeeping({ takes, paragraphs, candidates, plain, failed }) {
  if (!candidates) return (takes ?? paragraphs).length > 0;
  return [...candidates, ...(failed ? [] : [plain])].some(hasText);
}

function addTake(result, asked, signal) {
  const { source, theirs, keepOut, seed, steering } = asked;
  const take = { ...newReply(), time: Date.now(), asked };
  result.takes = [...(result.takes ?? []), take];
  result.picked = result.takes.length - 1;
  const meant = { messages: [{ role: "user", content: source }], reply_to: theirs, keep_out: listed(keepOut) };
  return fill([take], { ...meant, ...steering, seed, spans: "live" }, signal);
}

/** A comma between digits, as in 4,000, parts nothing. */
const listed = (text) => text.split(/[;\n，、]|(?<!\d),|,(?!\d)/).map((each) => each.trim()).filter(Boolean);

function answer(result, { source, seed, tokens, candidates: n, steering }, signal) {
  Object.assign(result, { plain: newReply(), candidates: Array.from({ length: n }, newReply), picked: 0 });
  const body = { messages: [{ role: "user", content: source }], max_tokens: tokens, seed };
  return [
    fill(result.candidates, { ...body, ...steering, n, spans: "live" }, signal),
    fill([result.plain], body, signal),
  ];
}

async function fill(replies, body, signal) {
  const onStage = (stage) => replies.forEach((reply) => (reply.stage = stage));
  for await (const { choices: [choice] } of stream(CHAT, body, signal, onStage)) {
    const reply = replies[choice.index];
    const { delta, spans, finish_reason: finish, missing = [], added = [], brief } = choice;
    if (delta.content) reply.spans.push(...(spans ?? [{ text: delta.content }]));
    if (finish) Object.assign(reply, { finish, missing, added, brief });
    grew();
  }
}

async function rewrite(result, { source, seed, steering }, signal) {
  result.paragraphs = [];
  for await (const { draft, text, outcome, kept } of stream("v1/rewrite", { text: source, seed, ...steering }, signal)) {
    result.paragraphs.push({ draft, text, outcome, kept, rejected: [] });
    grew();
  }
  result.finish = "stop";
}
