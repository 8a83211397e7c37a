"""The scaling study's figures, with a panel for each target."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import textalloc

from penname.studies import drawing
from penname.studies.drawing import BLUE, GREEN, GREY, ORANGE, PINK, VIOLET
from penname.studies.journals import Record
from penname.studies.scaling.plan import TUPLES
from penname.studies.tables import grouped, where


def selection(rows: Sequence[Record], way: str) -> bytes:
    """The paper's Figure 1, from the rows of one model and decoding."""

    def draw(axes: Any, own: Sequence[Record], height: str) -> None:
        own = [row for row in own if row["gppl"]]
        picked = [row for row in own if row[f"pick_{way}"]]
        for group, colour, label in (own, BLUE, "a tuple"), (picked, ORANGE, "picked: nearest the corner"):
            axes.plot([r["gap"] for r in group], [r[height] for r in group], "o", color=colour, label=label)
        axes.set(xlabel="abs(PPL − gPPL)", ylabel="log10 rPPL")
        axes.margins(0.12)
        xs, ys, names = ([row[key] for row in own] for key in ("gap", height, "factors"))
        colours = [ORANGE if row in picked else "#555" for row in own]
        textalloc.allocate(
            axes, xs, ys, names, x_scatter=xs, y_scatter=ys, max_distance=0.4,
            textsize=7.5, textcolor=colours, linecolor="#bdb6a9", linewidth=0.5,
        )  # fmt: skip

    return drawing.figure(draw, drawing.panels(rows, "target", f"log10_rppl_{way}"), height=3.4)


def generations(rows: Sequence[Record], controls: Sequence[Record]) -> bytes:
    """Its Tables 2, 3 and 7 to 9 at a glance: each gPPL, under the target's own perplexity."""
    colours = list(zip(grouped(rows, "model", "decoding"), cycle([BLUE, ORANGE, GREEN, PINK, VIOLET])))

    def draw(axes: Any, own: Sequence[Record], key: str) -> None:
        axes.axhline(own[0]["ppl"], color="black", linewidth=1, linestyle="--", label="the target's PPL")
        for (model, decoding), colour in colours:
            if line := where(own, {"model": model, "decoding": decoding}):
                label = f"{model.rstrip('/').rpartition('/')[2]}, {decoding}"
                axes.plot([row[key] for row in line], "o", color=colour, label=label)
        asked = [row[key] for row in where(controls, {"target": own[0]["target"]})]
        axes.plot([len(TUPLES)] * len(asked), asked, "x", color=GREY, markersize=5, label="control prompts")
        axes.set_xticks(range(len(TUPLES) + 1), [*TUPLES, "control"], rotation=90)
        axes.set(ylabel="gPPL")
        drawing.logarithmic(axes, "y")

    return drawing.figure(draw, drawing.panels(rows, "target", "gppl"), height=3.2)
