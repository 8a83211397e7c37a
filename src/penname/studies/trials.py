"""Tell a run that is too small to show anything, such as one with --quick, from its settings."""

from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from penname.evaluation.estimates import LEAST_PARTS
from penname.studies.journals import REPORT, Folder
from penname.support import pages
from penname.support.files import write_atomic

# Each setting's least value in a real run, and how a smaller one is put. None and 0 set no limit.
_LEAST = {
    "prompts": (LEAST_PARTS, "prompts"),
    "max_tokens": (48, "tokens in a text"),
    "target_tokens": (2000, "tokens judged of each target"),
    "lora_steps": (50, "steps of LoRA"),
}


def trial_notice(settings: Mapping[str, Any]) -> str | None:
    sizes = {**settings, "prompts": len(settings["prompts"])}
    small = [
        f"{what}: {sizes[key]}" for key, (least, what) in _LEAST.items() if 0 < (sizes.get(key) or 0) < least
    ]
    if not small:
        return None
    return (
        f"This is only a trial run ({'; '.join(small)}). It shows what the study makes, and its numbers "
        "support no conclusion. For results, leave out --quick and keep nearer the defaults."
    )


def save_page(folder: Folder, title: str, *blocks: Markup, subtitle: str) -> None:
    """A study's report. That of a trial run says so, in its title and before any result."""
    if notice := trial_notice(folder.settings):
        title, blocks = f"{title}: a trial run", (pages.paragraph(notice), *blocks)
    write_atomic(folder.path / REPORT, pages.page(title, *blocks, subtitle=subtitle))
