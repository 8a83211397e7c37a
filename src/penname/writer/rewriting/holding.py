"""Keep a take from changing a fact in the first place, by a bias on its tokens."""

from penname.steering.ngrams import Vocabulary
from penname.text.dictionary import dictionary
from penname.text.facts import stated_facts
from penname.writer.rewriting.terms import read_terms, words_of_logic

# Nats for the draft's own tokens. A style pushes down what its author never said.
_FACT, _NOUN, _LOGIC, _SUBSTANCE = 4.0, 3.0, 4.0, 1.0
_LIGHT = 3.0  # more for all of them, as the strength falls to 0
_BARRED = -50.0


def holding(draft: str, language: str, level: float, vocabulary: Vocabulary) -> dict[int, float]:
    """Up go the draft's facts, logic and substance. Its stock, and all other logic, are barred."""
    terms, nouns = [*read_terms(draft, language)], dictionary().nouns
    said = [term for term in terms if not (term.stock or term.inflated)]
    kinds = frozenset().union(*(term.stands_for if term.logic else term.logic for term in terms))
    stock = [term.plain for term in terms if term.stem and term not in said and any(t.stem for t in said)]
    logic = words_of_logic(but=kinds | {"aside"}) if language == "en" else []
    # A word's first token opens other words too, so only a long one is barred, and never for logic's sake.
    bias = {ids[0]: _BARRED for ids in _forms(stock, vocabulary) if len(vocabulary.piece(ids[0])) > 4}
    bias |= {ids[0]: _BARRED for ids in _forms(logic, vocabulary) if len(ids) == 1}

    for nats, held in (
        (0, said),
        (_SUBSTANCE, [term for term in said if term.stem]),
        (_LOGIC, [term for term in said if term.logic]),
        (_NOUN, [term for term in said if term.plain in nouns]),
    ):
        [tokens] = vocabulary.encode(["".join(f" {draft[t.start : t.end]}" for t in held if t.is_word)])
        bias |= dict.fromkeys(map(int, tokens), nats + _LIGHT * (1 - level))
    [tokens] = vocabulary.encode(["".join(f" {fact}" for fact in stated_facts(draft))])
    return bias | dict.fromkeys(map(int, tokens), _FACT)


def _forms(words: list[str], vocabulary: Vocabulary) -> list[list[int]]:
    forms = [form for word in words for form in (f" {word}", f" {word.title()}", word.title())]
    return [list(map(int, ids)) for ids in vocabulary.encode(forms)] if forms else []
