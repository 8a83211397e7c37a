"""Draw the benchmark's figures."""

from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.styles.corpora import SOURCES
from benchmarks.styles.rows import BASELINES, TITLES
from benchmarks.styles.tables import Records, by_row, means

SCALE = "0 is the plain model, 1 is the author"


def draw_comparison(records: Records, path: Path) -> None:
    """A bar for each row's mean, and a dot for each style."""
    figure = Figure(figsize=(10, 4), layout="constrained")
    summary = means(records)
    panels = figure.subplots(1, 3, sharey=True)
    titles = {"likeness": "Likeness", "neural": "Neural judge", "topic": "Topic"}
    for axes, (score, title) in zip(panels, titles.items(), strict=True):
        for place, (row, styles) in enumerate(by_row(records).items()):
            if summary[row][score] is not None:
                axes.barh(place, summary[row][score], color="silver" if row in BASELINES else "steelblue")
                axes.plot(
                    [each[score] for each in styles.values()], [place] * len(styles), "k.", markersize=3
                )
        axes.set(title=title, xlabel="1 is the plain model" if score == "topic" else SCALE)
    panels[0].set_yticks(range(len(summary)), [TITLES[row] for row in summary])
    panels[0].invert_yaxis()
    figure.savefig(path, dpi=130)


def draw_curve(records: Records, path: Path, *, label: str, scale: str) -> None:
    """Likeness with its 95% band, a line for each style."""
    figure = Figure(figsize=(6, 3.8), layout="constrained")
    axes = figure.subplots()
    measured = [each for each in records if each["likeness"] is not None]
    for name in dict.fromkeys(each["style"] for each in measured):
        points = [each for each in measured if each["style"] == name]
        xs = [each["row"] for each in points]
        axes.plot(xs, [each["likeness"] for each in points], "o-", label=SOURCES[name].title)
        bands = [each["intervals"].get("likeness", [each["likeness"]] * 2) for each in points]
        axes.fill_between(xs, *zip(*bands, strict=True), alpha=0.15)
    axes.set(xlabel=label, ylabel=f"Likeness: {SCALE}", xscale=scale if measured else "linear")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=130)
