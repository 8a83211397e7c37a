"""Keep a take from changing a fact in the first place, by a bias on the tokens of what it is to say."""

from collections import Counter

from penname.engines.base import Held
from penname.steering.ngrams import Vocabulary
from penname.text.facts import stated_facts
from penname.text.terms import Term, read_terms, words_of_logic

# Nats. A style pushes down what its author never said, and a draft is held harder than notes are.
_POINT_FACT, _POINT_SUBSTANCE = 3.0, 2.0
_FACT, _LOGIC, _SUBSTANCE, _WORD = 4.0, 4.0, 3.5, 0.5
_LIGHT = 3.0  # more for all of a text's words, as the strength falls to 0
_BARRED = Held(-50.0, times=1000)


def holding_points(points: str, level: float, vocabulary: Vocabulary) -> dict[int, Held]:
    """Up go their facts and substance. At level 1, all that frames those is left to the voice."""
    terms, more = [*read_terms(points, "en")], _LIGHT * (1 - level)
    bias = _up(_written(terms, points), more, vocabulary) if more else {}
    bias |= _up(_written([term for term in terms if term.stem], points), _POINT_SUBSTANCE + more, vocabulary)
    return bias | _up(stated_facts(points), _POINT_FACT + more, vocabulary)


def holding_draft(draft: str, language: str, level: float, vocabulary: Vocabulary) -> dict[int, Held]:
    """Up go its facts, logic and substance. Its stock, and all other logic, are barred."""
    terms = [*read_terms(draft, language)]
    said = [term for term in terms if not (term.stock or term.inflated)]
    kinds = frozenset().union(*(term.stands_for if term.logic else term.logic for term in terms))
    stock = [term.plain for term in terms if term.stem and term not in said and any(t.stem for t in said)]
    logic = words_of_logic(but=kinds | {"aside"}) if language == "en" else []
    # A word's first token opens other words too, so only a long one is barred, and never for logic's sake.
    bias = {ids[0]: _BARRED for ids in _forms(stock, vocabulary) if len(vocabulary.piece(ids[0])) > 4}
    bias |= {ids[0]: _BARRED for ids in _forms(logic, vocabulary) if len(ids) == 1}
    for nats, held in (
        (_WORD, said),
        (_SUBSTANCE, [term for term in said if term.stem]),
        (_LOGIC, [term for term in said if term.logic]),
    ):
        bias |= _up(_written(held, draft), nats + _LIGHT * (1 - level), vocabulary)
    return bias | _up(stated_facts(draft), _FACT, vocabulary)


def _written(terms: list[Term], text: str) -> list[str]:
    return [text[term.start : term.end] for term in terms if term.is_word]


def _up(words: list[str], nats: float, vocabulary: Vocabulary) -> dict[int, Held]:
    [tokens] = vocabulary.encode(["".join(f" {word}" for word in words)])
    return {token: Held(nats, times) for token, times in Counter(map(int, tokens)).items()}


def _forms(words: list[str], vocabulary: Vocabulary) -> list[list[int]]:
    forms = [form for word in words for form in (f" {word}", f" {word.title()}", word.title())]
    return [list(map(int, ids)) for ids in vocabulary.encode(forms)] if forms else []
