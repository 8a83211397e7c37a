"""Gather the parts that have been run into Markdown tables, figures and a JSON summary."""

from pathlib import Path
from typing import Any

from benchmarks.styles import figures, tables
from benchmarks.styles.corpora import SOURCES
from benchmarks.styles.results import read, save
from benchmarks.styles.tables import Records
from benchmarks.styles.training import adapter_path
from penname.errors import PennameError
from penname.evaluation.lora import Adapter
from penname.support.files import write_atomic

HEADINGS = {
    "final": "Comparison",
    "strength": "Likeness against strength",
    "size": "Likeness against sample size",
    "broken": "Replies of up to 250 tokens",
    "copying": "Prompts that quote the sample's opening words",
    "iterate": "Development prompts",
}
CURVES = {"strength": ("Strength", "linear"), "size": ("Words in the sample", "log")}
JUDGES = ("likeness", "neural")


def write_report(runs: Path, out: Path, folder: Path) -> Path:
    """Write to `folder` what the records in `runs` show, and return the Markdown file."""
    paths = [path for part in HEADINGS for path in sorted(runs.glob(f"{part}-*.json"))]
    if not paths:
        raise PennameError(f"There are no results in {runs}. Run another part first, with the same --tag.")
    folder.mkdir(parents=True, exist_ok=True)
    blocks = ["# Style benchmark"]
    summary: dict[str, Any] = {}
    for path in paths:
        part, model = path.stem.split("-", 1)
        records = read(path)
        blocks += [f"## {HEADINGS[part]}, on {model}", *_section(part, records, folder / f"{path.stem}.png")]
        summary.setdefault(part, {})[model] = _summary(part, records)
    if sweep := read(out / "sweep.json"):
        summary["sweep"] = sweep
        blocks += ["## The settings tried for the two papers' methods", tables.sweep(sweep)]
    if adapters := _adapters(out):
        summary["lora"] = adapters
        blocks += ["## How LoRA was trained", tables.training(adapters)]
    save(folder / "summary.json", summary)
    write_atomic(folder / "results.md", "\n\n".join(filter(None, blocks)) + "\n")
    return folder / "results.md"


def _section(part: str, records: Records, figure: Path) -> list[str]:
    picture = f"![{HEADINGS[part]}]({figure.name})"
    if part in ("broken", "copying"):
        return [tables.stress(records)]
    if part in CURVES:
        label, scale = CURVES[part]
        figures.draw_curve(records, figure, label=label, scale=scale)
        return [picture, tables.curve(records, label)]
    figures.draw_comparison(records, figure)
    controls = [each["style"] for each in records if each["row"] == "wrong"]
    pairs = ", ".join(f"{SOURCES[SOURCES[name].wrong].title} for {SOURCES[name].title}" for name in controls)
    return [
        f"Means over the styles, with {len(records[0]['prompts'])} prompts for each.",
        tables.headline(records),
        picture,
        *(tables.wins_and_losses(records, score) for score in JUDGES),
        "A star marks a style that the method was developed on."
        + (pairs and f" The wrong style is {pairs}."),
        *(tables.by_style(records, score) for score in (*JUDGES, "topic", "delta")),
    ]


def _summary(part: str, records: Records) -> dict[str, Any]:
    cells = [
        {key: value for key, value in each.items() if key not in ("prompts", "texts")} for each in records
    ]
    if part not in ("final", "iterate"):
        return {"cells": cells}
    contests = {score: tables.contests(records, score) for score in JUDGES}
    return {"means": tables.means(records), "contests": contests, "cells": cells}


def _adapters(out: Path) -> dict[str, Any]:
    paths = {name: adapter_path(out, "lora", name) for name in SOURCES}
    adapters = {name: Adapter.load(path) for name, path in paths.items() if path.exists()}
    return {
        name: {"tokens_seen": each.tokens_seen, "validation": each.validation}
        for name, each in adapters.items()
    }
