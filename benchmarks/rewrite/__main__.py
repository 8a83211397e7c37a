"""Measure `rewrite`. docs/results.md has the method.

python -m benchmarks.rewrite check [HALF]              # the check, on the files of pairs
python -m benchmarks.rewrite write OUT CORPORA [HALF]  # rewrite drafts.txt, and make sheets for readers
python -m benchmarks.rewrite figures OUT               # the readers save their marks as OUT/marks/*.json

HALF is "tuning" or "unseen". CORPORA is the folder that benchmarks/reading/authors.py reads.
"""

import json
import random
import re
import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import penname
from benchmarks.reading.authors import Author, author
from penname.engines.options import Sampling
from penname.support.files import write_atomic
from penname.text.sentences import split_sentences
from penname.text.words import bare_words
from penname.writer import Request
from penname.writer.rewriting.mending import mended
from penname.writer.rewriting.result import ECHO

_EXAMPLES, _AUTHORS = ("narrator", "seafarer"), ("isabel", "eevee")
_SHOWN = 7  # passages of an example style, for its readers
_STOCK = re.compile(r"\{(.*?)\}")
_VOICE_TASK = """\
Read the author's passages, then mark each numbered text from 1 to 5 for voice: how much its wording,
rhythm and manner sound like this author, whatever its subject. 1 is not at all, 3 is recognisably, and 5
could be the author's own. Answer with one JSON object, such as {"%s-1": 3}."""
_FACTS_TASK = """\
Each item is a draft and a rewrite in another voice. Mark it 1 if the rewrite changes, adds or loses a
fact: who did what, an amount, a date, the order of events, a negation, or how sure a claim is. Otherwise
mark it 0. Other words for the same thing, and courtesies or filler that were dropped, are no change.
Answer with one JSON object, such as {"facts-1": 0}."""


def rows(name: str) -> list[list[str]]:
    lines = (Path(__file__).parent / name).read_text(encoding="utf-8").splitlines()
    return [line.split(" | ") for line in lines if not line.startswith("#")]


def check(half: str = "") -> None:
    sets = {"hard-pairs.txt": [row for row in rows("hard-pairs.txt") if half in row[0]]}
    for name, pairs in (sets if half else sets | {"pairs.txt": rows("pairs.txt")}).items():
        accepted = refused = 0
        for *_, draft, true, turned in pairs:
            if found := _reasons(draft, true):
                print(f"Refused, though true ({found[0]}): {true}")
            if not (caught := _reasons(draft, turned)):
                print(f"Accepted, though turned: {turned}")
            accepted, refused = accepted + (not found), refused + bool(caught)
        print(
            f"{name}: of {len(pairs)} each, {accepted} true ones accepted and {refused} turned ones refused"
        )


def _reasons(draft: str, take: str) -> list[str]:
    return [each.reason for each in mended(draft, take, {}, "en").kept if each.reason != ECHO]


def write(writer: penname.Writer, out: Path, corpora: Path, half: str = "") -> None:
    """The voices take the drafts in turn. One that is already written is not written again."""
    drafts = [draft for own, draft in rows("drafts.txt") if half in own]
    voices = {name: _example(name) for name in _EXAMPLES} | {n: author(n, corpora, out) for n in _AUTHORS}
    for turn, (voice, texts) in enumerate(voices.items()):
        if not (path := out / "texts" / f"{voice}.json").exists():
            done = _rewritten(writer, penname.Style.from_texts(texts.sample), drafts[turn :: len(voices)])
            write_atomic(path, json.dumps([{"voice": voice, **each} for each in done], indent=1))
    _sheets(_texts(out), {voice: texts.unseen for voice, texts in voices.items()}, out)
    if not (path := out / "plain.json").exists():
        write_atomic(path, json.dumps(_plain_time(writer, _texts(out)[:8])))


def _example(name: str) -> Author:
    passages = (Path(__file__).parents[2] / "examples" / f"{name}.txt").read_text("utf-8").split("\n\n")
    return Author(passages, random.Random(0).sample(passages, _SHOWN))


def _rewritten(writer: penname.Writer, style: penname.Style, marked: list[str]) -> list[dict]:
    writer.rewrite("This reads the priming.", style, max_tokens=1)  # which happens once, and is not timed
    started = time.process_time()
    result = writer.rewrite(_STOCK.sub(r"\1", "\n\n".join(marked)), style, seed=0)
    seconds = time.process_time() - started
    plain = ["".join(span.plain or span.text for span in each.spans) for each in result.paragraphs]
    return [
        each.to_dict()
        | {"spans": None, "stock": _STOCK.findall(draft), "plain": text, "seconds": seconds / len(marked)}
        | {"tokens": len(writer.engine.vocabulary.encode([text])[0])}
        for draft, each, text in zip(marked, result.paragraphs, plain, strict=True)
    ]


def _plain_time(writer: penname.Writer, texts: list[dict]) -> dict[str, float]:
    """The plain model reads each draft and writes as many tokens as the rewrites have, in one batch too."""
    tokens, started = round(fmean(each["tokens"] for each in texts)), time.process_time()
    prompts = [f"Draft: {each['draft']}\nReworded:" for each in texts]
    sampling = Sampling(seed=0, min_tokens=tokens, max_tokens=tokens)
    writer.write_all([Request(prompt=prompt, raw=True, sampling=sampling) for prompt in prompts])
    return {"seconds": time.process_time() - started, "tokens": tokens * len(texts)}


def _texts(out: Path) -> list[dict]:
    return [each for path in sorted(out.glob("texts/*.json")) for each in json.loads(path.read_bytes())]


def _sheets(texts: list[dict], unseen: dict[str, list[str]], out: Path) -> None:
    key, chance = {}, random.Random(0)
    for voice, passages in unseen.items():
        items = [(side, each[side]) for each in texts if each["voice"] == voice for side in ("draft", "text")]
        chance.shuffle(items)
        key |= {f"{voice}-{n}": side for n, (side, _) in enumerate(items, 1)}
        numbered = [f"{voice}-{n}. {text}" for n, (_, text) in enumerate(items, 1)]
        page = [_VOICE_TASK % voice, "# The author", *passages, "# The texts", *numbered]
        write_atomic(out / "sheets" / f"{voice}.md", "\n\n".join(page) + "\n")
    items = [
        f"facts-{n}.\nDraft: {each['draft']}\nRewrite: {each['text']}" for n, each in enumerate(texts, 1)
    ]
    write_atomic(out / "sheets" / "facts.md", "\n\n".join([_FACTS_TASK, *items]) + "\n")
    write_atomic(out / "key.json", json.dumps(key))


def _line(text: str) -> str:
    return f" {' '.join(bare_words(text))} "


def figures(out: Path) -> None:
    texts, plain = _texts(out), json.loads((out / "plain.json").read_bytes())
    stock = [_line(phrase) not in _line(each["plain"]) for each in texts for phrase in each["stock"]]
    same = [_line(s) in _line(each["plain"]) for each in texts for s in split_sentences(each["draft"])]
    rate = sum(each["seconds"] for each in texts) / sum(each["tokens"] for each in texts)
    print(f"Fell back: {sum(each['outcome'] == 'fallback' for each in texts)} of {len(texts)}")
    print(f"Sentences that keep all the draft's words: {sum(same)} of {len(same)}")
    print(f"Stock phrases gone: {sum(stock)} of {len(stock)}")
    print(f"CPU time a token: {rate:.3f} s, {rate * plain['tokens'] / plain['seconds']:.2f} times plain")

    key, marks, changed = json.loads((out / "key.json").read_bytes()), defaultdict(list), set()
    for path in out.glob("marks/*.json"):
        for item, mark in json.loads(path.read_bytes()).items():
            if item in key:
                marks["all", key[item]].append(mark)
                marks[item.rpartition("-")[0], key[item]].append(mark)
            elif mark:
                changed.add(item)
    for voice in sorted({voice for voice, _ in marks}):
        before, after = fmean(marks[voice, "draft"]), fmean(marks[voice, "text"])
        print(f"Voice, {voice}: drafts {before:.2f}, rewrites {after:.2f}")
    if marks:
        print(f"A changed fact, by any reader: {len(changed)} {sorted(changed)}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["check", *half] if len(half) < 2:
            check(*half)
        case ["write", folder, corpora, *half] if len(half) < 2:
            write(penname.load(), Path(folder), Path(corpora), *half)
        case ["figures", folder]:
            figures(Path(folder))
        case _:
            sys.exit(__doc__)
