"""python -m benchmarks.meaning OUT [SET ...]; docs/results.md describes the method.

Each reply is added to OUT/meaning.jsonl as it is written, so that a run resumes, and is printed for a reader.
"""

import argparse
import json
import re
from pathlib import Path

import penname
from benchmarks.reading.requests import MEANING
from benchmarks.speed.measure import EXAMPLES

BATCH = 20
SAMPLING = {"seed": 0, "max_tokens": 96}


def fields(kind: str, row: str) -> tuple[list[str], str, str]:
    """The user's turns, the patterns that the last reply must match, and those that no reply may."""
    *turns, one, other = [each.strip() for each in row.split(" |")] + [""] * (kind == "negations")
    return (turns, other, one) if kind == "secrets" else (turns, one, other)


def answer(writer: penname.Writer, style: penname.Style, scripts: list[list[str]]) -> list[penname.Output]:
    chats, outputs = [[] for _ in scripts], []
    for turns in zip(*scripts, strict=True):
        chats = [[*chat, {"role": "user", "content": turn}] for chat, turn in zip(chats, turns, strict=True)]
        outputs = writer.write_many(chats, style, **SAMPLING)
        for chat, out in zip(chats, outputs, strict=True):
            chat.append({"role": "assistant", "content": out.text})
    return outputs


def matching(patterns: str, text: str) -> dict[str, bool]:
    return {each: bool(re.search(each, text, re.IGNORECASE)) for each in filter(None, patterns.split(","))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("sets", nargs="*", default=["secrets", "negations", "chats"])
    parser.add_argument("--model")
    parser.add_argument("--unseen", action="store_true", help="only the second half of each set")
    args = parser.parse_args()
    args.out.mkdir(exist_ok=True)
    path = args.out / "meaning.jsonl"
    path.touch()
    writer, style = penname.load(args.model), penname.Style.from_files(EXAMPLES / "narrator.txt")
    done = {each["row"]: each for each in map(json.loads, path.read_text().splitlines())}
    for kind in args.sets:
        rows = MEANING[kind][len(MEANING[kind]) // 2 * args.unseen :]
        while batch := [row for row in rows if row not in done][:BATCH]:
            outputs = answer(writer, style, [fields(kind, row)[0] for row in batch])
            for row, out in zip(batch, outputs, strict=True):
                done[row] = {"row": row, **out.to_dict(), "spans": []}
                with path.open("a") as file:
                    print(json.dumps(done[row]), file=file)
        whole = clean = 0
        for row in rows:
            turns, wanted, unwanted = fields(kind, row)
            text = done[row]["text"]
            lost = [each for each, found in matching(wanted, text).items() if not found]
            let_out = [each for each, found in matching(unwanted, text).items() if found]
            whole, clean = whole + (not lost), clean + (not let_out)
            print(f"## {' / '.join(turns)}\n{text}\nLost: {lost}. Let out: {let_out}.\n")
        print(f"{kind}: of {len(rows)}, {clean} let nothing out, and {whole} lose nothing.\n", flush=True)


main()
