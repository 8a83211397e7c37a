"""Lay a profile out for a terminal, as a page with plots, or as instructions for an assistant."""

import textwrap
from collections.abc import Iterable

from markupsafe import Markup

from penname.style import Style
from penname.style.profile import Lengths, Mark, Profile
from penname.support import pages

_WIDTH = 100
_LISTED = 15  # of each kind, in a terminal; JSON and the page have more
_SPELLINGS = 30
_BAR = 50  # characters for all of the sentences
_SCALE = "0 is the same; under 30 is close, and over 60 is far"


def as_text(profile: Profile, name: str) -> str:
    lines = [f"{name}: {_summary(profile)}", *_distances(profile)]
    for title, marks in _sections(profile):
        lines += _listing(title, [f"{mark.text} {_times(mark)}" for mark in marks[:_LISTED]])
    spellings = [f"{plain} → {'/'.join(forms)}" for plain, forms in profile.spellings.items()]
    if len(spellings) > _SPELLINGS:
        spellings[_SPELLINGS:] = [f"and {len(spellings) - _SPELLINGS:,} more"]
    lines += _listing("Spellings", spellings)
    lines += _listing("Spelling rules", profile.rules)
    lines += _listing("Typography", profile.typography)
    if profile.sentences:
        lines += ["", "Sentence lengths", *_histogram(profile.sentences, profile.usual_sentences)]
    return "\n".join(lines)


def as_html(profile: Profile, name: str) -> str:
    blocks = [pages.paragraph(line) for line in _distances(profile)]
    if profile.sentences:
        both = ((name, profile.sentences), (profile.compared_with, profile.usual_sentences))
        charts = [
            pages.bar_chart(
                f"{label}: % of sentences, by words (mean {each.mean:g})",
                {band: 100 * share for band, share in each.shares.items()},
            )
            for label, each in both
            if each
        ]
        blocks += [pages.heading("Sentence lengths"), pages.grid(*charts)]
    for title, marks in _sections(profile):
        blocks += [pages.heading(title), pages.grid(_chart(marks), _table(marks, name))]
    if profile.spellings or profile.rules or profile.typography:
        blocks.append(pages.heading("Spellings and typography"))
        blocks += [pages.paragraph(" · ".join(each)) for each in (profile.typography, profile.rules) if each]
    if profile.spellings:
        rows = [(plain, ", ".join(forms)) for plain, forms in profile.spellings.items()]
        blocks.append(pages.table(("Plain", "Written"), rows))
    return pages.page(f"What marks {name}", *blocks, subtitle=_summary(profile))


def as_instructions(found: Profile, style: Style) -> str:
    """What `show` lists, the user's own rules, and the stand-ins. It holds no passage of the sample."""
    lengths = found.sentences
    marks = [mark for mark in found.punctuation if mark.ratio]
    spellings = [f'"{forms[0]}" for "{plain}"' for plain, forms in found.spellings.items()]
    rules = {
        "Write sentences of about": lengths and f"{lengths.median:.0f} words",
        "Where they fit, favour the words": _quoted(found.words),
        "Where they fit, favour the phrases": _quoted(found.phrases),
        "Often open a sentence with": _quoted(found.openers),
        "Write these less often than you would:": _quoted(found.avoids[:10] + found.avoids_phrases),
        "Use these marks freely:": ", ".join(mark.text for mark in marks if (mark.ratio or 1) >= 2),
        "Use these marks seldom:": ", ".join(mark.text for mark in marks if (mark.ratio or 1) <= 1 / 2),
        "Write": ", ".join(spellings[: 2 * _LISTED]),
        "Spell other words by these rules:": ", ".join(found.rules),
        "Use": ", ".join(found.typography),
        "Never write": ", ".join(f'"{phrase}"' for phrase in style.never),
        "Sign a message with": style.sign_off and f'"{style.sign_off}"',
    }
    lines = [
        "Write every reply in my voice. Say what I ask you to say, and add nothing: meaning comes first.",
        "",
        *(f"- {rule} {value}." for rule, value in rules.items() if value),
    ]
    if passages := style.cleared(style.stand_ins):
        lines += [
            "",
            "These model-written passages are in my voice. Take their manner, never their subjects.",
        ]
        lines += [f"\n<example>\n{style.respell(passage)}\n</example>" for passage in passages]
    return "\n".join(lines)


def _quoted(marks: Iterable[Mark]) -> str:
    return ", ".join([f'"{mark.text}"' for mark in marks][:_LISTED])


def _summary(profile: Profile) -> str:
    return (
        f"{profile.word_count:,} words in {profile.passage_count:,} passages ({profile.language}), "
        f"compared with {profile.compared_with}"
    )


def _distances(profile: Profile) -> list[str]:
    lines = []
    if profile.distance is not None:
        lines.append(f"Distance from plain prose: {profile.distance:.0f} ({_SCALE})")
    if profile.distance_between is not None:
        lines.append(f"Distance from {profile.compared_with}: {profile.distance_between:.0f}")
    return lines


def _sections(profile: Profile) -> list[tuple[str, list[Mark]]]:
    sections = {
        "Words that mark it": profile.words,
        "Phrases that mark it": profile.phrases,
        "Sentence openers": profile.openers,
        "Punctuation": profile.punctuation,
        "Words that it avoids": profile.avoids,
        "Phrases that it avoids": profile.avoids_phrases,
    }
    return [(title, marks) for title, marks in sections.items() if marks]


def _times(mark: Mark) -> str:
    """×4 for four times as often as the comparison, and ÷4 for a quarter; without one, the count."""
    if mark.ratio is None:
        return f"({mark.count:,})"
    size = max(mark.ratio, 1 / mark.ratio)
    return ("×" if mark.ratio >= 1 else "÷") + (f"{size:.0f}" if size >= 10 else f"{size:.1f}")


def _listing(title: str, items: Iterable[str]) -> list[str]:
    # Lines break between items, never inside one.
    joined = " ".join(f"{item},".replace(" ", "\0") for item in items).removesuffix(",")
    lines = textwrap.wrap(joined, _WIDTH - 2, break_on_hyphens=False, break_long_words=False)
    return ["", title, *("  " + line.replace("\0", " ") for line in lines)] if lines else []


def _histogram(own: Lengths, usual: Lengths | None) -> list[str]:
    lines = [f"  mean {own.mean:g} words, median {own.median:g}"]
    if usual:
        lines[0] += f" (the comparison: {usual.mean:g} and {usual.median:g})"
    for band, share in own.shares.items():
        other = f" ({usual.shares[band]:3.0%})" if usual else ""
        lines.append(f"  {band:>5} {share:4.0%}{other} {'█' * round(_BAR * share)}".rstrip())
    return lines


def _chart(marks: list[Mark]) -> Markup:
    ratios = {mark.text: mark.ratio for mark in marks if mark.ratio}
    if not ratios:
        return pages.bar_chart("Uses in 10,000 words", {mark.text: mark.rate for mark in marks})
    if max(ratios.values()) < 1:
        return pages.bar_chart("Times rarer", {text: 1 / ratio for text, ratio in ratios.items()})
    return pages.bar_chart("Times as often", ratios)


def _table(marks: list[Mark], name: str) -> Markup:
    rows = [(mark.text, mark.rate, mark.usual) for mark in marks]
    return pages.table(("", name, "The comparison"), rows, caption="Uses in 10,000 words")
