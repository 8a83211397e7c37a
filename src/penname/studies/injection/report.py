"""Write the injection study's tables, figures and page from what its folder holds."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from penname.studies.drawing import save_figure
from penname.studies.injection import figures, summary
from penname.studies.injection.figures import AXES, NAMES
from penname.studies.journals import Folder, Record
from penname.studies.tables import as_html, grouped, save_csv
from penname.studies.trials import save_page
from penname.support import pages

_COLUMNS = {
    "corpus": "Corpus",
    "method": "Method",
    "decoding": "Decoding",
    "lambda": "λ",
    **AXES,
    "repeated": "Trigrams repeated",
    "pareto": "Pareto",
    "text": "Text",
}


def write_report(folder: Folder) -> list[Record]:
    """Returns the comparison of the methods with the baselines."""
    texts = summary.texts(folder)
    rows, samples = summary.conditions(texts), summary.samples(texts)
    compared = summary.comparison(rows)
    for name, table in {"summary": rows, "baselines": compared, "samples": samples, "texts": texts}.items():
        save_csv(folder.path / f"{name}.csv", table)

    settings = folder.settings
    blocks = [
        pages.paragraph(
            "Lower perplexities are better, but style perplexity uses the counts that steer, and a loop is "
            "easy to predict: read the samples too. Each method is shown at the λ that fits the style best."
        ),
        _table(compared),
        pages.heading("Figures"),
        *_figures(folder, rows, compared),
        pages.heading("Samples"),
        pages.paragraph(f"The prompt: {settings['prompts'][0]}", quiet=True),
        *_by_corpus(samples),
        pages.heading("Every λ"),
        *_by_corpus(rows),
    ]
    subtitle = (
        f"After Ahmed. Written by {settings['model']}. Prompts: {len(settings['prompts'])}. "
        f"Tokens in a text: {settings['max_tokens']}. LoRA steps: {settings['lora_steps']}."
    )
    save_page(folder, "Logit-space injection", *blocks, subtitle=subtitle)
    return compared


def _figures(folder: Folder, rows: Sequence[Record], compared: Sequence[Record]) -> Iterator[Markup]:
    fluency = ["base_ppl", "judge_ppl"] if folder.settings["judge"] else ["base_ppl"]
    drawn = [
        ("divergence", "How far λ moves each step's distribution", figures.curves(rows, "js_bits")),
        ("fluency", "The cost in fluency", figures.curves(rows, *fluency)),
        ("style", "The fit to the style", figures.curves(rows, "style_ppl")),
        ("pareto", "Fluency against style; the bottom left is best", figures.pareto(rows)),
        ("overlap", "Overlap with the corpus", figures.curves(rows, "unigram_overlap", "bigram_seen")),
        ("baselines", "Against a prompt and LoRA", figures.baselines(compared)),
        ("sampling", "Greedy decoding against sampling", figures.sampling(rows)),
    ]
    for number, (name, caption, image) in enumerate(drawn, start=1):
        yield save_figure(folder, f"{number}-{name}", image, f"Figure {number}. {caption}")


def _by_corpus(rows: Sequence[Record]) -> Iterator[Markup]:
    for (corpus,), own in grouped(rows, "corpus").items():
        yield _table(own, caption=corpus)


def _table(rows: Sequence[Record], *, caption: str = "") -> Markup:
    columns = {
        key: name for key, name in _COLUMNS.items() if key in rows[0] and (key != "corpus" or not caption)
    }
    named = [row | {"method": NAMES[row["method"]], "lambda": f"{row['lambda']:g}"} for row in rows]
    return as_html(named, columns, caption=caption)
