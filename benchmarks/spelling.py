"""Measure the spelling stage: made-up dialects with known rules, and plain spellers that must teach nothing.

    python benchmarks/spelling.py CORPORA [--words 5000] [--slices 2]

CORPORA holds austen.txt, quixote.txt, arxiv.jsonl, writingprompts-stories.txt, and three blogs in modern/.
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from penname.corpus import read_sources
from penname.spelling import Spelling
from penname.spelling.learning.learn import learn_spelling
from penname.spelling.typography import Typography
from penname.text.plain_voice import shipped_voice

WORD = re.compile(r"[A-Za-z]+(?:'[A-Za-z]+)*")
PROSE = re.compile(r"[\"(`]*[A-Za-z]+(?:['-][A-Za-z]+)*[\").,;:!?]*")
HELD_OUT_WORDS = 10_000
ING = (r"(?<=[aeiouy])(\w*)ing$", r"\1in'")


@dataclass(frozen=True)
class Dialect:
    """Whole-word swaps, written "the:da", and regular expressions for every other word."""

    swaps: str = ""
    rules: tuple[tuple[str, str], ...] = ()
    rate: float = 1.0

    def word(self, word: str) -> str:
        swaps = dict(swap.split(":") for swap in self.swaps.split())
        if word in swaps:
            return swaps[word]
        if word == "I" or word.startswith("I'"):
            return word
        written = word.lower()
        if written in swaps:
            written = swaps[written]
        else:
            for pattern, new in self.rules:
                written = re.sub(pattern, new, written)
        return (
            re.sub("[a-z]", lambda first: first[0].upper(), written, count=1)
            if word[0].isupper()
            else written
        )

    def write(self, passage: str, names: set[str], chance: random.Random) -> str:
        def respell(word: re.Match[str]) -> str:
            stays = word[0] in names or chance.random() >= self.rate
            return word[0] if stays else self.word(word[0])

        chunks = passage.split(" ")
        return " ".join(WORD.sub(respell, chunk) if PROSE.fullmatch(chunk) else chunk for chunk in chunks)


DIALECTS = {
    "clipped": Dialect("the:th' and:an' of:o' them:'em about:'bout you:ye for:fer to:ter was:wuz", (ING,)),
    "clipped, half the time": Dialect("the:th' and:an' of:o' you:ye for:fer to:ter was:wuz", (ING,), 0.5),
    "far swaps": Dialect("the:da you:yoo is:iz with:wif my:mah what:wot have:hav that:dat of:uv and:und"),
    "far swaps, 70%": Dialect("the:ze this:zis with:wiz is:ees it:eet and:und was:vas that:zat", rate=0.7),
    "one word": Dialect("the:teh"),
    "suffixes": Dialect(
        rules=((r"(?<=..)tion(s?)$", r"shun\1"), (r"(?<=...)ly$", "lee"), (r"(?<=...)er$", "ah"))
    ),
    "prefixes": Dialect(rules=(("^wh", "w'"), ("^h(?=[aeiou])", "'"), ("^ex", "eks"))),
    "th to d": Dialect(rules=(("th", "d"), (ING[0], r"\1in"))),
    "w to v": Dialect(rules=(("w", "v"),)),
    "letter swaps": Dialect(rules=(("ee", "ea"), ("oo", "u"), ("ck", "kk"), ("ph", "f"), ("ight", "ite"))),
    "texting": Dialect(
        "I:i I'm:im I've:ive you:u your:ur are:r because:bc people:ppl really:rly though:tho",
        (("n't$", "nt"), ("^(that|what|there)'s$", r"\1s")),
    ),
}


def read(path: Path) -> list[str]:
    """The passages, with straight apostrophes, and with the stories' "do n't" joined up again."""
    passages = read_sources([path], field="summary" if path.suffix == ".jsonl" else None).passages
    return [
        passage.replace(" n't", "n't").replace("’", "'").replace("“", '"').replace("”", '"')
        for passage in passages
    ]


def slices(passages: Sequence[str], words: int) -> Iterator[list[str]]:
    part, size = [], 0
    for passage in passages:
        part.append(passage)
        size += len(passage.split())
        if size >= words:
            yield part
            part, size = [], 0


def learn(passages: Sequence[str]) -> Spelling:
    spelling = learn_spelling(passages, language="en", plain=shipped_voice().passages)
    return replace(spelling, typography=Typography())


def find_names(passages: Sequence[str]) -> set[str]:
    """Words that are more often written with a capital in mid-sentence than in lower case, or in capitals."""
    text = " ".join(passages)
    words, inner = Counter(WORD.findall(text)), Counter(re.findall(rf"[a-z,] ({WORD.pattern})", text))
    names = {w for w in words if not w.islower() and (inner[w] >= words[w.lower()] or not w[1:].islower())}
    return names - {"I", "I'm", "I've", "A"}


def changes(spelling: Spelling, passages: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each word of plain prose in `passages`, and what it became."""
    for seed, passage in enumerate(passages):
        passage = " ".join(chunk for chunk in passage.split() if PROSE.fullmatch(chunk)).replace("`", "")
        respeller = spelling.respeller(seed=seed)
        pieces = respeller.feed(passage) + respeller.finish()
        for plain, written in pieces:
            yield from [(plain, written)] if plain != written else ((w, w) for w in WORD.findall(plain))


def score(dialect: Dialect, sample: Sequence[str], own: Spelling, held_out: Sequence[str]) -> Counter[str]:
    """How many words were changed, were changed rightly, and were due to change.

    `own` is the sample's spelling before the dialect ("honour"). Words that it changes don't count.
    """
    chance, names = random.Random(0), find_names([*sample, *held_out])
    spelling = learn([dialect.write(passage, names, chance) for passage in sample])
    tally: Counter[str] = Counter()
    for (plain, written), count in Counter(changes(spelling, held_out)).items():
        if own.respell(plain, rate=100) != plain:
            continue
        right = plain if plain in names else dialect.word(plain)
        tally["changed"] += count * (written != plain)
        tally["right"] += count * (written == right != plain)
        tally["due"] += count * (right != plain)
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the spelling stage.")
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--words", type=int, default=5000, help="size of each sample")
    parser.add_argument("--slices", type=int, default=2, help="samples from each text")
    options = parser.parse_args()
    files = ("austen.txt", "quixote.txt", "arxiv.jsonl", "writingprompts-stories.txt")
    texts = {name: read(options.corpora / name) for name in files}
    held_out = next(slices(texts[files[-1]][::-1], HELD_OUT_WORDS))
    samples = [
        (part, learn(part))
        for name in (files[0], files[-1])
        for part in list(slices(texts[name], options.words))[: options.slices]
    ]

    print("| Made-up dialect | Changes that are right | Due changes made |\n| --- | --- | --- |")
    for name, dialect in DIALECTS.items():
        tally = sum((score(dialect, sample, own, held_out) for sample, own in samples), Counter())
        made = tally["right"] / (dialect.rate * tally["due"])
        print(f"| {name} | {tally['right'] / max(1, tally['changed']):.1%} | {made:.1%} |", flush=True)

    blogs = [read(options.corpora / "modern" / f"{name}.txt") for name in ("balter", "eevee", "wellons")]
    modern = {
        "stories": texts[files[-1]],
        "blogs": [each for blog in blogs for each in next(slices(blog, 20_000))],
    }
    print("\n| Plain speller | Tried on | Words changed | What changed |\n| --- | --- | --- | --- |")
    for name in files[:-1]:
        spelling = learn(texts[name])
        for kind, passages in modern.items():
            seen = Counter(changes(spelling, passages))
            changed = Counter({pair: count for pair, count in seen.items() if pair[0] != pair[1]})
            listed = ", ".join(sorted({written.lower() for _, written in changed})) or "nothing"
            print(f"| {name} | {kind} | {changed.total() / seen.total():.3%} | {listed} |", flush=True)


if __name__ == "__main__":
    main()
