"""Measure `rewrite`. docs/results.md has the method.

python -m benchmarks.rewrite check                 # the check of meaning, on pairs.txt
python -m benchmarks.rewrite write OUT AUTHORS     # rewrite drafts.txt, and make sheets for a blind reading
python -m benchmarks.rewrite figures OUT           # after the readers have saved their marks in OUT/marks/

AUTHORS holds NAME.json for each voice: {"sample": passages to learn from, "unseen": those for the readers}.
"""

import json
import random
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

import penname
from penname.support.files import write_atomic
from penname.text.entailment import judge_for
from penname.writer.rewriting.checks import problem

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


def check() -> None:
    judge, accepted, refused = judge_for("en"), Counter[str](), Counter[str]()
    for kind, draft, true, turned in rows("pairs.txt"):
        if found := problem(draft, true, judge):
            print(f"Refused, though true ({found}): {true}")
        if not (caught := problem(draft, turned, judge)):
            print(f"Accepted, though turned: {turned}")
        accepted[kind] += not found
        refused[kind] += bool(caught)
    print(f"True rewordings accepted: {accepted.total()} {dict(accepted)}")
    print(f"Turned facts refused: {refused.total()} {dict(refused)}")


def write(writer: penname.Writer, out: Path, authors: Path) -> None:
    """A voice that is already written is not written again."""
    drafts = defaultdict(list)
    for voice, draft in rows("drafts.txt"):
        drafts[voice].append(draft)
    texts, unseen = [], {}
    for voice, marked in drafts.items():
        author, path = json.loads((authors / f"{voice}.json").read_bytes()), out / "texts" / f"{voice}.json"
        if not path.exists():
            style = penname.Style.from_texts(author["sample"])
            result = writer.rewrite(_STOCK.sub(r"\1", "\n\n".join(marked)), style, seed=0)
            done = [
                {"voice": voice, "stock": _STOCK.findall(draft), **each.to_dict(), "spans": None}
                for draft, each in zip(marked, result.paragraphs, strict=True)
            ]
            write_atomic(path, json.dumps(done, indent=1))
        texts += json.loads(path.read_bytes())
        unseen[voice] = author["unseen"]
    _sheets(texts, unseen, out)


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


def figures(out: Path) -> None:
    texts = [each for path in sorted(out.glob("texts/*.json")) for each in json.loads(path.read_bytes())]
    stock = [phrase.lower() not in each["text"].lower() for each in texts for phrase in each["stock"]]
    fell_back = sum(each["outcome"] == "fallback" for each in texts)
    print(f"Fell back: {fell_back} of {len(texts)}")
    print(f"Kept the draft's words in a part: {sum(bool(each['problem']) for each in texts) - fell_back}")
    print(f"Stock phrases gone: {sum(stock)} of {len(stock)}")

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
        case ["check"]:
            check()
        case ["write", folder, authors]:
            write(penname.load(), Path(folder), Path(authors))
        case ["figures", folder]:
            figures(Path(folder))
        case _:
            sys.exit(__doc__)
