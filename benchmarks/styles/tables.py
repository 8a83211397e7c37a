"""Turn the benchmark's records into Markdown."""

from collections.abc import Iterable, Sequence
from statistics import mean
from typing import Any

from benchmarks.styles.corpora import DEVELOPMENT, SOURCES
from benchmarks.styles.rows import BASELINES, TITLES

Records = Sequence[dict[str, Any]]

MEANS = {
    "likeness": ".2f",
    "neural": ".2f",
    "topic": ".2f",
    "fluency": ".0f",
    "broken": ".1%",
    "copied": ".1%",
}


def table(header: Sequence[str], lines: Iterable[Sequence[object]]) -> str:
    rows = [header, ["---"] * len(header), *lines]
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in rows)


def shown(value: Any, form: str = ".2f") -> str:
    return "" if value is None else format(value, form)


def by_row(records: Records) -> dict[str, dict[str, dict[str, Any]]]:
    """Row, then style, in the order of the tables."""
    found = {row: {each["style"]: each for each in records if each["row"] == row} for row in TITLES}
    return {row: styles for row, styles in found.items() if styles}


def means(records: Records) -> dict[str, dict[str, Any]]:
    """Each row's scores over its styles. A score that any of them lacks has no mean."""
    summary = {}
    for row, styles in by_row(records).items():
        values = {key: [each[key] for each in styles.values()] for key in MEANS}
        summary[row] = {key: None if None in each else mean(each) for key, each in values.items()} | {
            "longest_copy": max(each["longest_copy"] for each in styles.values()),
            "attributed": sum(each["delta"] == name for name, each in styles.items()),
            "styles": len(styles),
        }
    return summary


def headline(records: Records) -> str:
    lines = [
        [
            TITLES[row],
            *(shown(each[key], form) for key, form in MEANS.items()),
            each["longest_copy"],
            f"{each['attributed']} of {each['styles']}",
        ]
        for row, each in means(records).items()
    ]
    return table(["", *map(str.capitalize, MEANS), "Longest copy", "Delta right"], lines)


def by_style(records: Records, score: str) -> str:
    names = _names(records)
    form = "" if score == "delta" else MEANS[score]
    lines = [
        [TITLES[row], *(shown(styles.get(name, {}).get(score), form) for name in names)]
        for row, styles in by_row(records).items()
    ]
    titles = [SOURCES[name].title + "*" * (name in DEVELOPMENT) for name in names]
    return table([score.capitalize(), *titles], lines)


def contests(records: Records, score: str) -> list[dict[str, Any]]:
    """For each style, penname against the baseline that did best on it."""
    scored = [each for each in records if each[score] is not None]
    found = []
    for name, ours in by_row(scored).get("ours", {}).items():
        if rivals := [each for each in scored if each["style"] == name and each["row"] in BASELINES]:
            best = max(rivals, key=lambda each: each[score])
            won = ours[score] > best[score]
            found.append(
                {"style": name, "ours": ours[score], "rival": best["row"], "its": best[score], "won": won}
            )
    return found


def wins_and_losses(records: Records, score: str) -> str:
    results = contests(records, score)
    lines = [
        [
            SOURCES[each["style"]].title,
            shown(each["ours"]),
            f"{each['its']:.2f} ({TITLES[each['rival']]})",
            "win" if each["won"] else "**loss**",
        ]
        for each in results
    ]
    wins = f"{sum(each['won'] for each in results)} of {len(results)} won"
    return table([score.capitalize(), "penname", "Best baseline", wins], lines) if results else ""


def curve(records: Records, label: str) -> str:
    keys = ("likeness", "topic", "broken")
    lines = [
        [SOURCES[each["style"]].title, f"{each['row']:,}", *(shown(each[key], MEANS[key]) for key in keys)]
        for each in records
    ]
    return table(["Style", label, *map(str.capitalize, keys)], lines)


def stress(records: Records) -> str:
    lines = []
    for row in dict.fromkeys(each["row"] for each in records):
        own = [each for each in records if each["row"] == row]
        texts = sum(len(each["texts"]) for each in own)
        broken = round(sum(each["broken"] * len(each["texts"]) for each in own))
        longest = max(own, key=lambda each: each["longest_copy"])
        copy = f"{longest['longest_copy']} ({SOURCES[longest['style']].title})"
        lines.append([row, f"{broken} of {texts} ({broken / texts:.1%})", copy])
    return table(["", "Broken", "Longest copied run, in words"], lines)


def sweep(families: dict[str, Any]) -> str:
    keys = ("likeness", "topic", "broken")
    lines = [
        [label + " (chosen)" * (label == family["best"]), *(shown(each[key], MEANS[key]) for key in keys)]
        for family in families.values()
        for label, each in family["tried"].items()
    ]
    return table(["Setting", *map(str.capitalize, keys)], lines)


def training(adapters: dict[str, Any]) -> str:
    lines = [
        [
            SOURCES[name].title,
            f"{each['tokens_seen']:,}",
            " ".join(shown(loss) for _, loss in each["validation"]),
        ]
        for name, each in adapters.items()
    ]
    return table(["Style", "Tokens seen", "Validation loss at each check (the lowest is used)"], lines)


def _names(records: Records) -> list[str]:
    return [name for name in SOURCES if any(each["style"] == name for each in records)]
