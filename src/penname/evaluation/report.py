"""The HTML pages of an evaluation and of a tuning."""

from collections.abc import Iterator, Mapping, Sequence

from markupsafe import Markup

from penname.evaluation.display import MEANINGS, cell, remark
from penname.evaluation.scores import NAMES, Scores
from penname.support import pages

_MOST_SHOWN = 200  # given texts


def evaluation_page(
    title: str,
    verdict: str,
    rows: Mapping[str, Scores],
    prompts: Sequence[str],
    about: str,
    author_fluency: float | None,
) -> str:
    first = next(iter(rows))
    levels = _levels(author_fluency)
    charts = [
        pages.bar_chart(
            _caption(name),
            {label: getattr(scores, name) for label, scores in rows.items()},
            intervals={label: scores.intervals.get(name) for label, scores in rows.items()},
            marks=levels.get(name),
            highlight=first,
        )
        for name in NAMES
        if any(getattr(scores, name) for scores in rows.values())
    ]
    return pages.page(
        title,
        pages.paragraph(verdict),
        pages.table(["", *NAMES], [[label, *_cells(scores)] for label, scores in rows.items()]),
        pages.paragraph("Ranges and whiskers are 95% intervals.", quiet=True),
        pages.grid(*charts),
        pages.heading("The texts"),
        *(_side_by_side(rows, prompts) if prompts else [_given(rows[first])]),
        pages.heading("What the scores mean"),
        pages.table(["score", "meaning"], MEANINGS.items()),
        subtitle=about,
    )


def tuning_page(
    title: str,
    verdict: str,
    rows: Mapping[float, Scores],
    prompts: Sequence[str],
    about: str,
    author_fluency: float | None,
    *,
    chosen: float,
    objections: Mapping[float, str],
    least_topic: float,
) -> str:
    levels = _levels(author_fluency) | {"topic": {"least": least_topic}}
    charts = [
        pages.line_chart(
            _caption(name),
            {name: [(strength, getattr(scores, name)) for strength, scores in rows.items()]},
            x_label="strength",
            x_marks={"chosen": chosen},
            y_marks=levels.get(name),
        )
        for name in ("likeness", "topic", "fluency", "broken")
    ]
    table = [
        [f"{strength:g}", *_cells(scores), remark(strength, chosen, objections)]
        for strength, scores in rows.items()
    ]
    shown = {f"strength {each:g}": rows[each] for each in (0, chosen, max(rows))}
    return pages.page(
        title,
        pages.paragraph(verdict),
        pages.grid(*charts),
        pages.table(["strength", *NAMES, ""], table),
        pages.heading("The texts"),
        *_side_by_side(shown, prompts),
        subtitle=about,
    )


def _levels(author_fluency: float | None) -> dict[str, dict[str, float]]:
    fluency = {} if author_fluency is None else {"author": author_fluency}
    return {"likeness": {"author": 1}, "topic": {"plain": 1}, "fluency": fluency}


def _caption(name: str) -> str:
    return f"{name.replace('_', ' ').capitalize()}: {MEANINGS[name]}"


def _cells(scores: Scores) -> list[tuple[str, str]]:
    return [cell(scores, name) for name in NAMES]


def _side_by_side(rows: Mapping[str, Scores], prompts: Sequence[str]) -> Iterator[Markup]:
    for number, prompt in enumerate(prompts):
        yield pages.cards([_card(label, scores, number) for label, scores in rows.items()], title=prompt)


def _given(scores: Scores) -> Markup:
    count = len(scores.texts)
    return pages.cards(_card(f"{n + 1} of {count}", scores, n) for n in range(min(count, _MOST_SHOWN)))


def _card(label: str, scores: Scores, number: int) -> tuple[str, str]:
    fault = scores.faults[number]
    return f"{label} · broken: {fault}" if fault else label, scores.texts[number]
