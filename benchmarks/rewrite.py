"""Rewrite 30 model-written paragraphs, and measure the facts kept, the likeness gained and the meaning kept.

    python benchmarks/rewrite.py SAMPLE [--model MODEL] [--seed 0] [--output FILE.json]

The style is learned from one part of SAMPLE, and likeness is measured against the rest.
"""

import argparse
import difflib
import json
import re
import time
from pathlib import Path
from statistics import fmean

import penname
from penname.evaluation.likeness import Likeness
from penname.evaluation.split import split_passages
from penname.style import with_passages
from penname.support.files import write_atomic
from penname.text.embeddings import similarity

DRAFTS = Path(__file__).with_name("rewrite_drafts.txt")
# Found apart from the rewriter's own checks: every figure, and every capitalised word but these.
FACT = re.compile(r"[$£€]?\d+(?:[.,:]\d+)*%?|\b[A-Z][a-z]+")
NOT_NAMES = re.compile(
    "The|Today|When|Researchers|Those|He|She|We|It|My|Our|Her|His|Some|Things|Let|All|Sales|Readers|An"
    "|Volunteers|After|Nurses|Please|Everyone|At"
)


def facts(text: str) -> set[str]:
    return {fact for fact in FACT.findall(text) if not NOT_NAMES.fullmatch(fact)}


def changed(draft: str, text: str) -> float:
    """The share of words that the two do not have in common, in order."""
    return 1 - difflib.SequenceMatcher(None, re.findall(r"\w+", draft), re.findall(r"\w+", text)).ratio()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sample")
    parser.add_argument("--model")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output", help="also write the figures and every paragraph here")
    arguments = parser.parse_args()

    whole = penname.Style.from_files(arguments.sample)
    learning, held_out = split_passages(whole.passages)
    style, writer = with_passages(whole, learning), penname.load(arguments.model)
    start = time.process_time()
    paragraphs = writer.rewrite(DRAFTS.read_text("utf-8"), style, seed=arguments.seed).paragraphs
    seconds = time.process_time() - start

    drafts, texts = [each.draft for each in paragraphs], [each.text for each in paragraphs]
    plain = ["".join(span.plain or span.text for span in each.spans) for each in paragraphs]
    likeness, meanings = Likeness(learning, held_out), similarity(drafts, plain)
    gained = likeness.score(texts, drafts)
    respelled = likeness.score([style.respell(draft) for draft in drafts], drafts)
    figures = {
        "model": writer.model,
        "paragraphs": len(paragraphs),
        "names and numbers": sum(len(facts(draft)) for draft in drafts),
        "lost": [fact for each in paragraphs for fact in sorted(facts(each.draft) - facts(each.text))],
        "fell back": sum(each.outcome == "fallback" for each in paragraphs),
        "a sentence failed": sum(each.outcome == "rewritten" and bool(each.problem) for each in paragraphs),
        "words changed": fmean(map(changed, drafts, plain)),
        "likeness gained": gained.value,
        "its interval": gained.interval,
        "by spelling alone": respelled.value,
        "meaning, mean": fmean(meanings),
        "meaning, least": min(meanings),
        "CPU seconds": round(seconds),
    }
    print(json.dumps(figures, indent=2))
    if arguments.output:
        rows = [{"draft": each.draft, "text": each.text, "problem": each.problem} for each in paragraphs]
        write_atomic(arguments.output, json.dumps({**figures, "texts": rows}, indent=2, ensure_ascii=False))


if __name__ == "__main__":
    main()
