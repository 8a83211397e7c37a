"""Learn a `Spelling` from a sample."""

from collections.abc import Sequence
from dataclasses import replace

from penname.spelling.english import is_old_grammar, keeps_ye_for_subjects
from penname.spelling.model import Spelling
from penname.spelling.typography import learn_typography
from penname.text.quotations import quoted_spans
from penname.text.spans import split_at
from penname.text.words import ENOUGH_CHARACTERS, count_words, spread, words_and_marks

_READ = 100_000  # characters, which is plenty for typography
_LEAST_SPEECH = 300  # words
_LEAST_NARRATION = 0.2  # of the words; with less, the narrator only frames a monologue, which is the voice
_DIALECT = 0.01  # of the words of speech, respelled
_APART = 4  # times as often as in narration


def learn_spelling(passages: Sequence[str], *, language: str, plain: Sequence[str]) -> Spelling:
    """Learn typography and, for English, spellings. `plain` is ordinary English, to show words in use."""
    typography = learn_typography(spread(passages, _READ))
    if language != "en":
        return Spelling(typography=typography)
    # Imported here, because using a learned spelling needs no frequency list.
    from penname.spelling.learning.search import search_english

    if parts := _narration_and_speech(passages):
        speech = search_english(parts[1], plain, typography)
        if _is_only_spoken(speech, *parts):
            return replace(search_english(parts[0], plain, typography), speech=speech)
    return search_english(passages, plain, typography)


def is_mislearned(spelling: Spelling, passages: Sequence[str]) -> bool:
    """Whether a spelling stored by release 0.1 has one of that release's faults.

    It changed grammar, carried "-ise" too far, and gave a narrator the speakers' dialect.
    """
    if any(is_old_grammar(plain, form) for plain, forms in spelling.pairs.items() for form in forms):
        return True
    if any(rule.old == "-iz-" and "organization" in rule.only for rule in spelling.carried):
        return True
    if "ye" in spelling.pairs.get("you", ()) and keeps_ye_for_subjects(" ".join(spread(passages, _READ * 5))):
        return True
    parts = _narration_and_speech(passages) if _dialect_forms(spelling) else None
    return parts is not None and _is_only_spoken(spelling, *parts)


def _narration_and_speech(passages: Sequence[str]) -> tuple[list[str], list[str]] | None:
    """None unless the sample has enough of each."""
    narration: list[str] = []
    speech: list[str] = []
    for passage in spread(passages, ENOUGH_CHARACTERS):
        for part, quoted in split_at(passage, quoted_spans(passage)):
            (speech if quoted else narration).append(part[1:-1] if quoted else part)
    told, spoken = count_words(*narration), count_words(*speech)
    return (
        (narration, speech)
        if spoken >= _LEAST_SPEECH and told >= _LEAST_NARRATION * (told + spoken)
        else None
    )


def _dialect_forms(spelling: Spelling) -> set[str]:
    """The written forms, other than British ones."""
    british = {word for rule in spelling.carried for word in rule.only}
    return {
        form for plain, forms in spelling.pairs.items() if plain not in british for form in forms
    } - spelling.unread


def _is_only_spoken(spelling: Spelling, narration: list[str], speech: list[str]) -> bool:
    forms = _dialect_forms(spelling) - spelling.ambiguous

    def share(passages: list[str]) -> float:
        words = words_and_marks(" ".join(spread(passages, _READ)))
        return sum(word in forms for word in words) / max(len(words), 1)

    return share(speech) >= max(_DIALECT, _APART * share(narration))
