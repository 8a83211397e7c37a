"""How much of the full method's likeness the reduced mode keeps, with the same GGUF file behind both.

llama-server --model model.gguf --port 8080
python -m benchmarks.remote CORPORA model.gguf http://127.0.0.1:8080/v1 --tokenizer HUB_ID
"""

import argparse
import json
import tempfile
from pathlib import Path

import penname
from benchmarks.reading.authors import DEVELOPMENT, UNTOUCHED, author
from penname.evaluation.broken import Breakage
from penname.evaluation.likeness import Likeness
from penname.evaluation.prompts import PROMPTS
from penname.evaluation.split import split_passages
from penname.style import learn

UNPRIMED = penname.Contrast(priming=False)  # an endpoint is not primed unless asked, so neither side is


def write(writer, style, args):
    """Each prompt has a seed of its own, the same in every row."""
    return [
        writer.write(prompt, style, method=UNPRIMED, seed=args.seed + number, max_tokens=args.tokens)
        for number, prompt in enumerate(PROMPTS[: args.prompts])
    ]


def measure(name, local, remote, plain, args):
    with tempfile.TemporaryDirectory() as out:
        passages = author(name, args.corpora, Path(out)).sample
    learning, held_out = split_passages(passages)
    style = learn(learning, source=name)
    likeness, breakage = Likeness(learning, held_out), Breakage(passages, style.language)

    rows = {"spelling alone": [(text, style.respell(text, seed=args.seed)) for text in plain]}
    for label, writer in {"reduced": remote, "full": local}.items():
        rows[label] = [(out.plain_text, out.text) for out in write(writer, style, args)]
    for label, pairs in rows.items():
        unspelled, texts = zip(*pairs, strict=True)
        score = likeness.score(texts, plain)
        broken = sum(breakage.fault(text) is not None for text in unspelled)
        interval = "{:.2f} to {:.2f}".format(*score.interval) if score.interval else "too few texts"
        print(f"| {name} | {label} | {score.value:.2f} ({interval}) | {broken} |", flush=True)
    return {label: [text for _, text in pairs] for label, pairs in rows.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path, help="the corpus folder")
    parser.add_argument("gguf", help="the model, for the full method")
    parser.add_argument("url", help="a server of the same file, for the reduced mode")
    parser.add_argument("--tokenizer", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--styles", nargs="+", choices=DEVELOPMENT | UNTOUCHED, default=["austen", "dooley"])
    parser.add_argument("--prompts", type=int, default=16)
    parser.add_argument("--tokens", type=int, default=80)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--texts", type=Path, help="a JSON file for all that was written")
    args = parser.parse_args()

    local, remote = penname.load(args.gguf), penname.load(args.url, tokenizer=args.tokenizer)
    plain = [out.text for out in write(local, None, args)]
    print("| Style | Mode | Likeness (95%) | Broken texts |\n| --- | --- | --- | --- |")
    texts = {name: measure(name, local, remote, plain, args) for name in args.styles}
    if args.texts:
        args.texts.write_text(json.dumps({"plain": plain} | texts, indent=1))


if __name__ == "__main__":
    main()
