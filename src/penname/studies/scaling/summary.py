"""Turn the scaling study's stored sums into the paper's tables."""

import math
import sys
from collections.abc import Sequence

import numpy as np

from penname.evaluation.estimates import ratio
from penname.studies.journals import Folder, Record
from penname.studies.scaling.metrics import nearest_corner
from penname.studies.scaling.plan import GREEDY, SAMPLED, TUPLES, UNSCALED
from penname.studies.tables import where

WAYS = ("held_out", "paper")  # of computing rPPL
PICKS = 3
BASELINE = "(baseline)"
_TARGET_PARTS = 20  # neighbouring stretches share a scene, so they vary less than the text does


def targets(folder: Folder) -> list[Record]:
    """Table 1: the judge's perplexity of each target, and of the standard-English baseline."""
    rows = []
    for name in [*folder.settings["corpora"], *([None] if folder.settings["baseline"] else [])]:
        stretches = sorted(_stretches(folder, name), key=lambda each: each["start"])
        nats, tokens = ([each[key] for each in stretches] for key in ("nats", "tokens"))
        sizes = {"tokens_judged": sum(tokens), "tokens": stretches[0]["of"]}
        rows.append({"target": name or BASELINE, **_perplexity("ppl", nats, tokens, _TARGET_PARTS), **sizes})
    return rows


def sweeps(folder: Folder) -> list[Record]:
    """Tables 3 and 7 to 9: a row for each model, decoding, target and tuple. Picks are ranked from 1."""
    written = where(folder.scores.values(), {"kind": "written", "template": None})
    rows = []
    for target in targets(folder)[: len(folder.settings["corpora"])]:
        stretches = _stretches(folder, target["target"])
        for model in folder.settings["models"]:
            for decoding in SAMPLED, GREEDY:
                setup = {"model": model, "decoding": decoding}
                own = where(written, {**setup, "target": target["target"]})
                scores = {each["factors"]: each for each in own + where(written, {**setup, "target": None})}
                if own:
                    rows += _ranked([_row(folder, target, scores[name], stretches) for name in TUPLES])
    return rows


def controls(folder: Folder) -> list[Record]:
    """Table 2: the gPPL of unscaled text, when a prompt asks for the style."""
    ppl = {row["target"]: row["ppl"] for row in targets(folder)}
    return [
        {key: each[key] for key in ("target", "template")}
        | {"ppl": ppl[each["target"]], **_gppl(folder, each)}
        for each in folder.scores.values()
        if each.get("template")
    ]


def _row(folder: Folder, target: Record, score: Record, stretches: Sequence[Record]) -> Record:
    name = score["factors"]
    condition = {key: score[key] for key in ("model", "decoding", "target", "factors", "template")}
    own = where(folder.texts.values(), condition)
    orders = [order for text in own for _, order in text["pieces"]]
    gppl = _gppl(folder, score)
    return {
        "model": score["model"],
        "decoding": score["decoding"],
        "target": target["target"],
        "factors": name,
        "ppl": target["ppl"],
        **gppl,
        "gap": gppl["gppl"] and abs(target["ppl"] - gppl["gppl"]),
        **_reflected(stretches, name, "paper"),
        **_reflected([each for each in stretches if each["held_out"]], name, "held_out"),
        "scaled": sum(map(bool, orders)) / max(len(orders), 1),
        "forced": sum(text["forced"] for text in own) / max(len(orders), 1),
    }


def _reflected(stretches: Sequence[Record], name: str, way: str) -> Record:
    """rPPL can pass the largest float, so its logarithm is given too."""
    tokens = sum(each["tokens"] for each in stretches)
    log10 = sum(each["scaled_nats"][way][name] for each in stretches) / tokens / math.log(10)
    return {
        f"rppl_{way}": 10**log10 if log10 < sys.float_info.max_10_exp else None,
        f"log10_rppl_{way}": log10,
        f"ruled_out_{way}": sum(each["ruled_out"][way][name] for each in stretches) / tokens,
    }


def _ranked(rows: list[Record]) -> list[Record]:
    """The unscaled tuple sets the plot's scale, but transfers nothing, and so is never picked."""
    for way in WAYS:
        points = {row["factors"]: (row["gap"], row[f"log10_rppl_{way}"]) for row in rows if row["gppl"]}
        best = [name for name in nearest_corner(points) if name != UNSCALED][:PICKS]
        for row in rows:
            row[f"pick_{way}"] = best.index(row["factors"]) + 1 if row["factors"] in best else None
    return rows


def _stretches(folder: Folder, name: str | None) -> list[Record]:
    return where(folder.scores.values(), {"kind": "target" if name else "baseline", "target": name})


def _gppl(folder: Folder, score: Record) -> Record:
    """The windows of one text are alike, so there are only as many independent parts as texts."""
    return _perplexity("gppl", score["nats"], score["tokens"], len(folder.settings["prompts"]))


def _perplexity(key: str, nats: Sequence[float], tokens: Sequence[int], parts: int) -> Record:
    """With a 95% interval, from the spread of at most `parts` unbroken runs. None, if nothing was written."""
    sums = ([run.sum() for run in np.array_split(np.array(each), parts)] for each in (nats, tokens))
    value, interval = ratio(*sums, then=math.exp) or (None, None)
    low, high = interval or (None, None)
    return {key: value, f"{key}_low": low, f"{key}_high": high}
