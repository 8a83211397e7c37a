"""The paper's seven figures, with a panel for each corpus and a line for each method."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from penname.studies import drawing
from penname.studies.drawing import BLUE, GREEN, GREY, ORANGE, PINK, VIOLET
from penname.studies.injection.plan import GREEDY, LORA, METHODS, PLAIN, PROMPT, SAMPLED
from penname.studies.journals import Record
from penname.studies.tables import distinct, where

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


@drawing.look()
def curves(rows: Sequence[Record], *keys: str) -> bytes:
    """Figures 1, 2, 3 and 5: metrics against λ, under greedy decoding."""
    corpora = distinct(rows, "corpus")
    figure, panels = drawing.panels(len(corpora) * len(keys))
    for axes, (key, corpus) in zip(panels, product(keys, corpora), strict=True):
        for method in METHODS:
            _line(
                axes,
                where(rows, {"corpus": corpus, "method": method, "decoding": GREEDY}),
                key,
                NAMES[method],
            )
        _finish(axes, corpus, key)
    return drawing.png(figure)


@drawing.look()
def pareto(rows: Sequence[Record]) -> bytes:
    """Figure 4. A point that no other λ of its method beats on both axes is ringed."""
    corpora = distinct(rows, "corpus")
    figure, panels = drawing.panels(len(corpora), height=3.6)
    for axes, corpus in zip(panels, corpora, strict=True):
        own = [row for row in where(rows, {"corpus": corpus, "decoding": GREEDY}) if row["method"] in METHODS]
        for method in METHODS:
            path = zip(*map(_point, where(own, {"method": method})), strict=True)
            axes.plot(*path, "o-", color=_COLOURS[method], linewidth=0.5, label=NAMES[method])
        front = zip(*map(_point, where(own, {"pareto": True})), strict=True)
        axes.plot(*front, "o", color="black", markersize=8, fillstyle="none", mew=0.6, label="Pareto front")
        axes.set(title=corpus, xlabel=AXES["base_ppl"], ylabel=AXES["style_ppl"])
        drawing.logarithmic(axes, "x")
        drawing.logarithmic(axes, "y")
        ends = [where(own, {"lambda": 0})[0], *where(own, {"lambda": max(distinct(own, "lambda"))})]
        for row in ends:
            axes.annotate(
                f"λ = {row['lambda']:g}", _point(row), (6, 5), textcoords="offset points", fontsize=8
            )
    return drawing.png(figure)


@drawing.look()
def baselines(compared: Sequence[Record]) -> bytes:
    """Figure 6."""
    corpora = distinct(compared, "corpus")
    figure, panels = drawing.panels(2 * len(corpora), height=2.4)
    for axes, (key, corpus) in zip(panels, product(("style_ppl", "base_ppl"), corpora), strict=True):
        own = where(compared, {"corpus": corpus})
        for place, row in enumerate(own):
            method = row["method"]
            bar = axes.barh(place, row[key], color=_COLOURS[method], label=NAMES[method])
            axes.bar_label(bar, fmt="{:,.0f}" if row[key] >= 100 else "{:.1f}", padding=2, fontsize=8)
        ticks = [f"λ = {row['lambda']:g}" if row["lambda"] else row["method"] for row in own]
        axes.set_yticks(range(len(own)), ticks)
        axes.set(title=corpus, xlabel=AXES[key])
        axes.margins(x=0.2)
        axes.locator_params(axis="x", nbins=4)
        axes.invert_yaxis()
    return drawing.png(figure)


@drawing.look()
def sampling(rows: Sequence[Record]) -> bytes:
    """Figure 7, for each corpus that was sampled."""
    corpora = distinct(where(rows, {"decoding": SAMPLED}), "corpus")
    figure, panels = drawing.panels(2 * len(corpora), columns=2, height=3.6)
    for axes, (corpus, key) in zip(panels, product(corpora, ("style_ppl", "style_ppl_cv")), strict=True):
        for method, decoding in product(METHODS, (GREEDY, SAMPLED)):
            line = where(rows, {"corpus": corpus, "method": method, "decoding": decoding})
            _line(axes, line, key, f"{NAMES[method]}, {decoding}")
        _finish(axes, corpus, key)
    return drawing.png(figure)


def _line(axes: Any, rows: Sequence[Record], key: str, label: str) -> None:
    shape = "o-" if rows[0]["decoding"] == GREEDY else "x:"
    lambdas, values = ([row[each] for row in rows] for each in ("lambda", key))
    axes.plot(lambdas, values, shape, color=_COLOURS[rows[0]["method"]], linewidth=1.2, label=label)


def _finish(axes: Any, corpus: str, key: str) -> None:
    axes.set(title=corpus, xlabel="λ", ylabel=AXES[key])
    if key.endswith("ppl"):
        drawing.logarithmic(axes, "y")


def _point(row: Record) -> tuple[float, float]:
    return row["base_ppl"], row["style_ppl"]
