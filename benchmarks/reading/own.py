"""Can readers tell a message of ours from one that the author really sent?

    python -m benchmarks.reading.own write OUT MAIL [SENDER]   # MAIL: running text or an archive with threads
    python -m benchmarks.reading.own report OUT                # once the marks are in OUT/marks

The last quarter of the mail is held out. The plain model makes notes of its messages, and penname writes from
those. Greetings and closings are taken off both sides, so that readers judge the words and not the layout.
"""

import csv
import json
import random
import sys
from dataclasses import replace
from pathlib import Path
from statistics import fmean, median

import penname
from penname.corpus import Exchange, read_sources
from penname.engines.options import Sampling
from penname.support.files import write_atomic
from penname.text.letters import parts_of_letter
from penname.text.words import count_words
from penname.writer import Request
from penname.writer.reader import PASSAGE, Paused, Question

MESSAGES, SHOWN = 5, 6
WORDS = range(15, 41)
TASK = """# Which is the author's?

Read the messages by one author. In each pair below, one text is theirs and one is not. Say which is theirs,
and mark each from 1 to 5 for voice. 1: not at all like them. 3: a fair likeness. 5: it could be their own.
Give your answers as CSV under the header `pair,theirs,voice_a,voice_b`, where `theirs` is a or b.
"""


def body(text: str) -> str:
    return " ".join(parts_of_letter(text).body.split())


def write(out: Path, mail: Path, sender: str | None = None) -> None:
    corpus, writer = read_sources([mail], sender=sender), penname.load()
    sent = list(corpus.exchanges or map(Exchange, corpus.passages))
    learned, held = sent[: len(sent) * 3 // 4], sent[len(sent) * 3 // 4 :]
    style = penname.Style.from_texts([each.text for each in learned])
    style = replace(style, exchanges=tuple(learned) if corpus.exchanges else ())
    whole = [each for each in held if count_words(body(each.text)) in WORDS and body(each.text)[-1] in ".!?"]
    drawn = random.Random(0).sample(whole, MESSAGES + SHOWN)
    real, shown = drawn[:MESSAGES], drawn[MESSAGES:]
    asked = [Question(PASSAGE, body(each.text)) for each in real]
    notes = Paused(writer.reader.read(asked, writer.engine)).finish()
    ours = writer.write_all(
        [
            Request(prompt=f"Message: {said}", reply_to=each.answered, style=style, sampling=Sampling(seed=0))
            for said, each in zip(notes, real, strict=True)
        ]
    )
    page, pairs = [TASK, "## The author", *(f"> {body(each.text)}" for each in shown), "## The pairs"], {}
    for number, (theirs, said, own) in enumerate(zip(real, notes, ours, strict=True)):
        name, texts = f"{mail.stem}-{number}", [body(theirs.text), body(own.text)]
        side = random.Random(name).randrange(2)
        pairs[name] = {"theirs": "ab"[side], "notes": said, "texts": texts}
        page += [f"### {name}", f"a> {texts[side]}", f"b> {texts[1 - side]}"]
    write_atomic(out / "sheets" / f"{mail.stem}.md", "\n\n".join(page) + "\n")
    write_atomic(out / "pairs" / f"{mail.stem}.json", json.dumps(pairs, indent=1))


def report(out: Path) -> None:
    pairs = {k: v for path in out.glob("pairs/*.json") for k, v in json.loads(path.read_bytes()).items()}
    rows = [row for path in out.glob("marks/*.csv") for row in csv.DictReader(path.read_text().splitlines())]
    fooled = sum(row["theirs"] != pairs[row["pair"]]["theirs"] for row in rows)
    print(f"Ours was taken for the author's in {fooled} of {len(rows)} choices, on {len(pairs)} pairs.")
    for at, name in enumerate(("Theirs", "Ours")):
        sides = [("ab".index(pairs[row["pair"]]["theirs"]) + at) % 2 for row in rows]
        voice = fmean(float(row[f"voice_{'ab'[side]}"]) for row, side in zip(rows, sides, strict=True))
        words = median(count_words(pair["texts"][at]) for pair in pairs.values())
        print(f"{name}: voice {voice:.2f}, median length {words} words.")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["write", folder, mail, *sender] if len(sender) < 2:
            write(Path(folder), Path(mail), *sender)
        case ["report", folder]:
            report(Path(folder))
        case _:
            sys.exit(__doc__)
