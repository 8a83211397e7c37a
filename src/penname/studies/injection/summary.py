"""Turn the injection study's stored scores into the paper's curves and tables."""

from collections.abc import Sequence
from statistics import fmean, geometric_mean

from penname.studies.injection.metrics import pareto_front, variation
from penname.studies.injection.plan import GREEDY, LORA, METHODS, PLAIN, PROMPT, judged
from penname.studies.journals import Folder, Record
from penname.studies.tables import grouped, where

_CONDITION = ("corpus", "method", "decoding", "lambda")
_AVERAGED = ("style_ppl", "base_ppl", "judge_ppl", "js_bits", "unigram_overlap", "bigram_seen", "repeated")
_SAMPLE_LAMBDAS = (0.2, 1.0)  # those of the paper's Table 1


def texts(folder: Folder) -> list[Record]:
    """Each text with its scores. A plain text has a row for each corpus."""
    rows = []
    for text in folder.texts.values():
        score = folder.scores[text["id"]]
        fluency = {key: score[key] for key in ("base_ppl", "js_bits", "repeated")}
        if folder.settings["judge"]:
            fluency["judge_ppl"] = folder.scores[judged(text["id"])]["judge_ppl"]
        for corpus, likeness in score["corpora"].items():
            labels = {key: text[key] for key in (*_CONDITION, "prompt")} | {"corpus": corpus}
            rows.append(labels | likeness | fluency | {"text": text["text"]})
    corpora, methods = list(folder.settings["corpora"]), [PLAIN, *METHODS, PROMPT, LORA]
    return sorted(
        rows,
        key=lambda r: (
            corpora.index(r["corpus"]), r["decoding"], methods.index(r["method"]), r["lambda"], r["prompt"]
        ),
    )  # fmt: skip


def conditions(scored: Sequence[Record]) -> list[Record]:
    """Means over the prompts. Each method's curve has its own copy of λ = 0, and its own Pareto front."""
    means = map(_means, grouped(scored, *_CONDITION).values())
    rows = []
    for own in grouped(means, "corpus", "decoding").values():
        for method in METHODS:
            if steered := where(own, {"method": method}):
                rows += _curve([where(own, {"method": PLAIN})[0] | {"method": method}, *steered])
        rows += [row | {"pareto": None} for row in own if row["method"] in (PROMPT, LORA)]
    return rows


def comparison(rows: Sequence[Record]) -> list[Record]:
    """Figure 6: the plain model, each method at its best-fitting λ other than 0, and the baselines."""
    found = []
    for own in grouped(where(rows, {"decoding": GREEDY}), "corpus").values():
        steered = [[row for row in where(own, {"method": method}) if row["lambda"]] for method in METHODS]
        plain = where(own, {"lambda": 0})[0] | {"method": PLAIN}
        best = [min(curve, key=lambda row: row["style_ppl"]) for curve in steered]
        found += [
            {key: row[key] for key in ("corpus", "method", "lambda", "style_ppl", "base_ppl", "repeated")}
            for row in [plain, *best, *(row for row in own if row["method"] in (PROMPT, LORA))]
        ]
    return found


def samples(scored: Sequence[Record]) -> list[Record]:
    """Table 1: what each method makes of the first prompt."""
    lambdas = sorted({text["lambda"] for text in scored} - {0})
    shown = {0, *(min(lambdas, key=lambda each: abs(each - wanted)) for wanted in _SAMPLE_LAMBDAS)}
    return [
        {key: text[key] for key in ("corpus", "method", "lambda", "style_ppl", "base_ppl", "text")}
        for text in where(scored, {"decoding": GREEDY, "prompt": 0})
        if text["lambda"] in shown
    ]


def _means(group: Sequence[Record]) -> Record:
    row = {key: group[0][key] for key in _CONDITION}
    for key in (key for key in _AVERAGED if key in group[0]):
        values = [text[key] for text in group if text[key] is not None]
        row[key] = fmean(values) if values else None
    # One odd text can carry a mean of perplexities, so the geometric mean stands beside it.
    fits = [text["style_ppl"] for text in group]
    return row | {"style_ppl_geometric": geometric_mean(fits), "style_ppl_cv": variation(fits)}


def _curve(rows: list[Record]) -> list[Record]:
    rows.sort(key=lambda row: row["lambda"])
    front = pareto_front([(row["base_ppl"], row["style_ppl"]) for row in rows])
    return [row | {"pareto": optimal} for row, optimal in zip(rows, front, strict=True)]
