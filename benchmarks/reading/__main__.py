"""python -m benchmarks.reading {write,sheets,report} OUT; docs/results.md describes the method."""

import argparse
from pathlib import Path

import penname
from benchmarks.reading import authors, marks, sheets, ways
from benchmarks.reading.requests import LONG_REQUESTS, MEANING, REQUESTS
from benchmarks.reading.texts import Text, add_texts, read_texts

HEADLINE = [ways.PLAIN, "pasted", "default"]
READERS = 2
PARAGRAPH_WORDS = 40


def write(args: argparse.Namespace) -> None:
    writer = penname.load(args.model)
    for number, name in enumerate(args.authors):
        asked = {
            "everyday": list(REQUESTS.values()),
            "open": [each for name, each in REQUESTS.items() if name not in ("note", "reply", "post")],
            "messages": [each for at, each in enumerate(MEANING["messages"]) if at // 2 % 4 == number % 4],
            "long": LONG_REQUESTS,
        }[args.requests][args.skip :]
        tokens = 500 if args.requests == "long" else ways.TOKENS
        style = penname.Style.from_texts(authors.author(name, args.corpora, args.out).sample)
        for way in args.ways:
            done = {each.request for each in read_texts(args.out) if (each.author, each.way) == (name, way)}
            if requests := [each for each in asked if each not in done]:
                add_texts(args.out, ways.write(writer, way, name, style, requests, tokens))
            print(name, way, flush=True)


def marked(text: Text) -> list[Text]:
    """Of a long reply, readers get the first and the last paragraph that is long enough to judge."""
    if text.request not in LONG_REQUESTS:
        return [text]
    paragraphs = [each for each in text.text.split("\n\n") if len(each.split()) >= PARAGRAPH_WORDS]
    ends = {"first": paragraphs[0], "last": paragraphs[-1]} if paragraphs[1:] else {}
    return [Text(text.author, f"{text.way}, {end}", text.request, each) for end, each in ends.items()]


def with_real_passages(args: argparse.Namespace) -> list[Text]:
    texts = [part for each in read_texts(args.out) if each.author in args.authors for part in marked(each)]
    for name in dict.fromkeys(each.author for each in texts):
        texts += sheets.real_passages(name, authors.author(name, args.corpora, args.out))
    return texts


def make_sheets(args: argparse.Namespace) -> None:
    """A sheet for each author and reader, each in an order of its own."""
    texts = with_real_passages(args)
    for folder in ("sheets", "marks"):
        (args.out / folder).mkdir(exist_ok=True)
    for number, name in enumerate(dict.fromkeys(each.author for each in texts), 1):
        author, own = authors.author(name, args.corpora, args.out), [t for t in texts if t.author == name]
        for reader in range(1, READERS + 1):
            path = args.out / "sheets" / f"reader-{reader}-sheet-{number}.md"
            path.write_text(sheets.sheet(author, own, seed=reader), "utf-8")
    print(f"Give the readers {args.out}/sheets, and put their CSV files in {args.out}/marks.")


def report(args: argparse.Namespace) -> None:
    print(marks.report(with_real_passages(args), marks.read_marks(args.out / "marks")))


def main() -> None:
    steps = {"write": write, "sheets": make_sheets, "report": report}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=steps)
    parser.add_argument("out", type=Path)
    parser.add_argument(
        "--corpora", type=Path, default=Path(), help="the folder that authors.py's paths are in"
    )
    parser.add_argument("--model")
    parser.add_argument(
        "--requests", choices=["everyday", "open", "messages", "long"], default="everyday",
        help="the 40 messages are shared out among four authors",
    )  # fmt: skip
    parser.add_argument("--skip", type=int, default=0, help="leave out each author's first so many")
    parser.add_argument("--ways", nargs="+", choices=ways.WAYS, default=HEADLINE)
    parser.add_argument(
        "--authors", nargs="+", choices=authors.DEVELOPMENT | authors.UNTOUCHED, default=authors.DEVELOPMENT
    )
    args = parser.parse_args()
    steps[args.step](args)


main()
