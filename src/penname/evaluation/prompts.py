"""Files of prompts, a user's or the built-in ones. Those are model-written, and their people are made up."""

from pathlib import Path

from penname.corpus import read_text_file
from penname.errors import SettingError

_BUILT_IN = Path(__file__).parent.parent / "data" / "prompts"


def read_prompts(path: str | Path) -> tuple[str, ...]:
    """One prompt a line."""
    prompts = tuple(line.strip() for line in read_text_file(path).split("\n") if line.strip())
    if not prompts:
        raise SettingError(f"Cannot use {path}: it has no prompts. Put one on each line.")
    return prompts


# The kinds come round in turn, so any eight in a row are varied. Two in each eight give facts to keep.
PROMPTS = read_prompts(_BUILT_IN / "requests.txt")
# As many as Ahmed's. Narrative, dialogue, exposition and technical prose take turns.
OPENINGS = read_prompts(_BUILT_IN / "openings.txt")
# As many as Messner and Lippincott's, and of the same kind.
STORIES = read_prompts(_BUILT_IN / "stories.txt")
