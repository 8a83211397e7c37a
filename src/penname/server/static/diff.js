// Compare two texts word by word.

const SEGMENTER = new Intl.Segmenter(undefined, { granularity: "word" });
const WINDOW = 600; // words of each text that are compared at once, so that time grows only with the length

/** Cut both texts into stretches, each {before, after}, which are equal where nothing changed. */
export function diff(before, after) {
  const [oldWords, newWords] = [before, after].map(wordsOf);
  const stretches = [];
  let [oldAt, newAt] = [0, 0];
  for (const [old, fresh] of matches(oldWords, newWords)) {
    stretches.push(...gap(before.slice(oldAt, old.index), after.slice(newAt, fresh.index)), same(old.text));
    [oldAt, newAt] = [old.index + old.text.length, fresh.index + fresh.text.length];
  }
  stretches.push(...gap(before.slice(oldAt), after.slice(newAt)));
  return stretches.filter((stretch) => stretch.before || stretch.after);
}

const same = (text) => ({ before: text, after: text });

/** Words and punctuation marks. An apostrophe that touches a word is part of it, as in th' and 'bout. */
function wordsOf(text) {
  const words = [];
  let open = false; // the last word ends where this segment starts, and may take an apostrophe or follow one
  for (const { segment, index, isWordLike } of SEGMENTER.segment(text)) {
    const apostrophe = segment === "'" || segment === "’";
    if (open && (apostrophe || (isWordLike && /^['’]$/.test(words.at(-1).text)))) words.at(-1).text += segment;
    else if (segment.trim()) words.push({ text: segment, index });
    open = isWordLike || apostrophe;
  }
  return words;
}

/** What lies between two matched words, less the spacing that both texts have at its ends. */
function gap(before, after) {
  let [start, end] = [0, 0];
  const shortest = Math.min(before.length, after.length);
  const shared = (at) => before.at(at) === after.at(at) && !before.at(at).trim();
  while (start < shortest && shared(start)) start++;
  while (start + end < shortest && shared(-1 - end)) end++;
  const middle = (text) => text.slice(start, text.length - end);
  return [same(before.slice(0, start)), { before: middle(before), after: middle(after) }, same(before.slice(before.length - end))];
}

/** Pairs of equal words, in order. Only the first half of a window's are trusted, since it ends anywhere. */
function* matches(oldWords, newWords) {
  let [i, j] = [0, 0];
  while (i < oldWords.length && j < newWords.length) {
    const pairs = longestCommon(oldWords.slice(i, i + WINDOW), newWords.slice(j, j + WINDOW));
    const isLast = i + WINDOW >= oldWords.length && j + WINDOW >= newWords.length;
    const trusted = isLast ? pairs : pairs.slice(0, Math.ceil(pairs.length / 2));
    for (const [x, y] of trusted) yield [oldWords[i + x], newWords[j + y]];
    if (isLast) return;
    const [x, y] = trusted.at(-1) ?? [WINDOW - 1, WINDOW - 1];
    [i, j] = [i + x + 1, j + y + 1];
  }
}

/** The indices of a longest common subsequence. */
function longestCommon(a, b) {
  const lengths = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      lengths[i][j] = a[i].text === b[j].text ? lengths[i + 1][j + 1] + 1 : Math.max(lengths[i + 1][j], lengths[i][j + 1]);
    }
  }
  const pairs = [];
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    if (a[i].text === b[j].text) pairs.push([i++, j++]);
    else if (lengths[i + 1][j] >= lengths[i][j + 1]) i++;
    else j++;
  }
  return pairs;
}
