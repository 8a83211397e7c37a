"""Write the scaling study's tables, figures and page from what its folder holds."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from penname.studies.drawing import save_figure
from penname.studies.journals import Folder, Record
from penname.studies.scaling import figures, summary
from penname.studies.scaling.plan import SAMPLED, UNSCALED
from penname.studies.tables import as_html, grouped, save_csv, where
from penname.studies.trials import save_page
from penname.support import pages

_ORDER_COLOURS = {1: 2, 2: 0, 3: 1, 4: 3}  # as in the paper, bigrams are blue and trigrams orange
_ORDER_NAMES = ("unigram", "bigram", "trigram", "4-gram")
_WAY_NAMES = {"held_out": "rPPL on held-out text", "paper": "rPPL the paper's way, on the counted text"}
_TEXT_COLUMNS = ("model", "decoding", "target", "factors", "template", "prompt", "text")
_TARGET_COLUMNS = {
    "target": "Target",
    "ppl": "PPL",
    "ppl_low": "From",
    "ppl_high": "To",
    "tokens_judged": "Tokens judged",
    "tokens": "Of",
}
_SWEEP_COLUMNS = {
    "factors": "Factors",
    "gppl": "gPPL",
    "gap": "abs(PPL − gPPL)",
    "rppl_paper": "rPPL, paper's way",
    "pick_paper": "Pick",
    "log10_rppl_held_out": "log10 rPPL, held out",
    "pick_held_out": "Pick",
    "forced": "Share of tokens forced",
}


def write_report(folder: Folder) -> list[Record]:
    """Returns each target's best tuple, by each way of computing rPPL."""
    targets, sweeps, controls = summary.targets(folder), summary.sweeps(folder), summary.controls(folder)
    texts = [{key: text[key] for key in _TEXT_COLUMNS} for text in folder.texts.values()]
    for name, rows in {"summary": sweeps, "targets": targets, "controls": controls, "texts": texts}.items():
        save_csv(folder.path / f"{name}.csv", rows)

    settings = folder.settings
    main = where(sweeps, {"model": settings["models"][0], "decoding": SAMPLED})
    blocks = [
        pages.heading("The targets"),
        pages.paragraph(
            "PPL is the judge's perplexity of each text, at this window and stride. From and To are a 95% "
            "interval. Where they are missing, too little was judged to give one, and PPL may be far off."
        ),
        as_html(targets, _TARGET_COLUMNS),
        *_selection(folder, main),
        pages.heading("Decodings, models and control prompts"),
        pages.paragraph("gPPL is the judge's perplexity of what was written. It should meet the target's."),
        save_figure(folder, "gppl", figures.generations(sweeps, controls), "gPPL for each tuple"),
        as_html(controls, {"target": "Target", "template": "Template", "gppl": "gPPL", "ppl": "PPL"}),
        *_samples(folder, main),
        *_every_tuple(sweeps),
    ]
    subtitle = (
        f"After Messner and Lippincott (2025). Written by {', '.join(settings['models'])} and judged by "
        f"{settings['judge']}. Prompts: {len(settings['prompts'])}. Tokens in a text: up to "
        f"{settings['max_tokens']}. Window: {settings['window']}. Stride: {settings['stride']}."
    )
    save_page(folder, "N-gram logit scaling", *blocks, subtitle=subtitle)
    return [
        {"target": row["target"], "rppl": way.replace("_", "-")}
        | {key: row[key] for key in ("factors", "ppl", "gppl")}
        | {"log10_rppl": row[f"log10_rppl_{way}"]}
        for way in summary.WAYS
        for row in where(main, {f"pick_{way}": 1})
    ]


def _selection(folder: Folder, main: Sequence[Record]) -> Iterator[Markup]:
    yield pages.heading("Choosing the factors")
    yield pages.paragraph(
        "A tuple holds the factors of 4-grams, trigrams, bigrams and unigrams. rPPL is the target's "
        "perplexity under the judge with the scaling added. A context with one known follower forces it, "
        "which flatters the counted text and makes rPPL vast on any other."
    )
    for way in summary.WAYS:
        name = f"selection-{way.replace('_', '-')}"
        yield save_figure(folder, name, figures.selection(main, way), f"Sampled text, with {_WAY_NAMES[way]}")


def _samples(folder: Folder, main: Sequence[Record]) -> Iterator[Markup]:
    legend = [
        piece for n, name in enumerate(_ORDER_NAMES, 1) for piece in [(name, _ORDER_COLOURS[n]), (" ", None)]
    ]
    yield pages.heading("Samples")
    yield pages.paragraph(
        Markup("Each token has the colour of the order that scaled it: ") + pages.coloured(legend)
    )
    yield pages.paragraph(f"The prompt: {folder.settings['prompts'][0]}", quiet=True)
    texts = where(folder.texts.values(), {"model": main[0]["model"], "decoding": SAMPLED, "prompt": 0})
    plain = where(texts, {"target": None})
    for (target,), rows in grouped(main, "target").items():
        picked = {row["factors"] for row in rows if any(row[f"pick_{way}"] for way in summary.WAYS)}
        shown = [text for text in where(texts, {"target": target}) if text["factors"] in picked]
        asked = where(texts, {"target": target, "factors": UNSCALED})
        cards = [(_label(text), _coloured(text)) for text in [*shown, *plain, *asked]]
        yield pages.cards(cards, title=target)


def _label(text: Record) -> str:
    return f"Control template {text['template']}" if text["template"] else text["factors"]


def _coloured(text: Record) -> Markup:
    return pages.coloured((piece, _ORDER_COLOURS.get(order)) for piece, order in text["pieces"])


def _every_tuple(sweeps: Sequence[Record]) -> Iterator[Markup]:
    yield pages.heading("Every tuple")
    for values, rows in grouped(sweeps, "target", "model", "decoding").items():
        yield as_html(rows, _SWEEP_COLUMNS, caption=", ".join(values))
