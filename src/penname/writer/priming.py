"""Choose the examples that show a model the voice: passages, each with a request that it answers."""

import json
from collections.abc import Callable, Sequence
from itertools import zip_longest

from penname.style import Style
from penname.support.files import cache_path, write_cached
from penname.text.subjects import rarest_words
from penname.writer.plan import Plan
from penname.writer.request import Example

_SPEECHES = 3  # passages of a style for speech

Passages = Callable[[Plan, Style], Sequence[str]]


def examples_for(plan: Plan, passages: Passages) -> list[Example]:
    """The best first. A blend's styles share the places by their weights."""
    if plan.request.draft:
        return list(plan.request.draft.examples)
    if not plan.primed:
        return []
    total, shares = sum(plan.voices.values()), []
    for style, weight in sorted(plan.voices.items(), key=lambda voice: -voice[1]):
        own = passages(plan, style)
        shares.append(own[: round(len(own) * weight / total)])
    # A request that fits its passage shows that replies keep to their requests.
    examples = [
        Example(f"Write about {_about(each)}.", each) for row in zip_longest(*shares) for each in row if each
    ]
    speeches = passages(plan, plan.speaker)[:_SPEECHES] if plan.speaker else ()
    return examples + [Example(f"Write what a character says about {_about(s)}.", f'"{s}"') for s in speeches]


def _about(passage: str) -> str:
    return " and ".join(rarest_words(passage)[:2]) or "anything"


def excerpts_of(style: Style) -> list[str]:
    """`style.excerpts`, which take a second to choose, from the cache."""
    path = cache_path("excerpts", style.digest)
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError):
        write_cached(path, json.dumps(style.excerpts).encode())
        return style.excerpts
