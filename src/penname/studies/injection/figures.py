"""The paper's seven figures, with a panel for each corpus and a line for each method."""

from collections.abc import Sequence
from itertools import product
from operator import itemgetter
from typing import Any

from penname.studies import drawing
from penname.studies.drawing import BLUE, GREEN, GREY, ORANGE, PINK, VIOLET
from penname.studies.injection.plan import GREEDY, LORA, METHODS, PLAIN, PROMPT, SAMPLED
from penname.studies.journals import Record
from penname.studies.tables import grouped, where

NAMES = {
    "sparse": "Injection, as published",
    "dense": "Injection(sparse=False)",
    "contrast": "Contrast, wording only",
    PLAIN: "Plain model",
    PROMPT: "Prompt only",
    LORA: "LoRA",
}
AXES = {
    "js_bits": "JS divergence, bits",
    "base_ppl": "Base perplexity",
    "judge_ppl": "Judge's perplexity",
    "style_ppl": "Style perplexity",
    "unigram_overlap": "Unigram overlap",
    "bigram_seen": "Bigram seen rate",
    "style_ppl_cv": "CV of style perplexity",
}
_COLOURS = {"sparse": BLUE, "dense": ORANGE, "contrast": GREEN, PLAIN: GREY, PROMPT: PINK, LORA: VIOLET}


def curves(rows: Sequence[Record], *keys: str) -> bytes:
    """Figures 1, 2, 3 and 5: metrics against λ, under greedy decoding."""
    return drawing.figure(_lines, drawing.panels(where(rows, {"decoding": GREEDY}), "corpus", *keys))


def pareto(rows: Sequence[Record]) -> bytes:
    """Figure 4. A point that no other λ of its method beats on both axes is ringed."""
    steered = [row for row in where(rows, {"decoding": GREEDY}) if row["method"] in METHODS]
    return drawing.figure(_front, drawing.panels(steered, "corpus", "style_ppl"), height=3.6)


def baselines(compared: Sequence[Record]) -> bytes:
    """Figure 6."""
    return drawing.figure(_bars, drawing.panels(compared, "corpus", "style_ppl", "base_ppl"), height=2.4)


def sampling(rows: Sequence[Record]) -> bytes:
    """Figure 7, for each corpus that was sampled."""
    sampled = product(grouped(where(rows, {"decoding": SAMPLED}), "corpus"), ("style_ppl", "style_ppl_cv"))
    panels = [(corpus, where(rows, {"corpus": corpus}), key) for (corpus,), key in sampled]
    return drawing.figure(_lines, panels, columns=2, height=3.6)


def _lines(axes: Any, rows: Sequence[Record], key: str) -> None:
    decodings = grouped(rows, "decoding")
    for method, (decoding,) in product(METHODS, decodings):
        line = where(rows, {"method": method, "decoding": decoding})
        lambdas, values = ([row[each] for row in line] for each in ("lambda", key))
        label = f"{NAMES[method]}, {decoding}" if len(decodings) > 1 else NAMES[method]
        shape = "o-" if decoding == GREEDY else "x:"
        axes.plot(lambdas, values, shape, color=_COLOURS[method], linewidth=1.2, label=label)
    axes.set(xlabel="λ", ylabel=AXES[key])
    if key.endswith("ppl"):
        drawing.logarithmic(axes, "y")


def _front(axes: Any, rows: Sequence[Record], key: str) -> None:
    point = itemgetter("base_ppl", key)
    for method in METHODS:
        path = zip(*map(point, where(rows, {"method": method})), strict=True)
        axes.plot(*path, "o-", color=_COLOURS[method], linewidth=0.5, label=NAMES[method])
    front = zip(*map(point, where(rows, {"pareto": True})), strict=True)
    axes.plot(*front, "o", color="black", markersize=8, fillstyle="none", mew=0.6, label="Pareto front")
    axes.set(xlabel=AXES["base_ppl"], ylabel=AXES[key])
    drawing.logarithmic(axes, "x")
    drawing.logarithmic(axes, "y")
    for row in where(rows, {"lambda": 0})[0], *where(rows, {"lambda": max(row["lambda"] for row in rows)}):
        axes.annotate(f"λ = {row['lambda']:g}", point(row), (6, 5), textcoords="offset points", fontsize=8)


def _bars(axes: Any, rows: Sequence[Record], key: str) -> None:
    for place, row in enumerate(rows):
        bar = axes.barh(place, row[key], color=_COLOURS[row["method"]], label=NAMES[row["method"]])
        axes.bar_label(bar, fmt="{:,.0f}" if row[key] >= 100 else "{:.1f}", padding=2, fontsize=8)
    ticks = [f"λ = {row['lambda']:g}" if row["lambda"] else row["method"] for row in rows]
    axes.set_yticks(range(len(rows)), ticks)
    axes.set(xlabel=AXES[key])
    axes.margins(x=0.2)
    axes.locator_params(axis="x", nbins=4)
    axes.invert_yaxis()
