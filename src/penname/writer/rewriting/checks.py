"""Find what each change to a draft dropped, invented or turned around. Reasons are in words for the user.

A change is judged alone, in the draft's own sentence: a judge is far surer of that than of a whole take.
"""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from penname.text.dictionary import dictionary
from penname.text.entailment import Judge, judge_for
from penname.text.facts import missing_facts, stated_facts
from penname.text.ordinary import is_light
from penname.text.terms import PAST, PRESENT, Term, kinds_in, spelled, stems_after
from penname.writer.rewriting.alignment import Alignment, Match
from penname.writer.rewriting.marks import MARK

_ADDED, _LOST = "it said something that the draft does not", "it left something out"
_LIKELY, _SURE = 0.5, 0.9  # chances of entailment
_MARKUP = '*_[]{}#|`<>\\~"“”«»'
_JOINTS = {"in", "into", "to", "from", "with", "for"}  # a take skips these to reach a word that is held
_SCOPED = {"not", "only", "almost", "hardly", "about", "except", "instead", "all", "most"}  # kinds of logic
_OWNER = re.compile(r"\b([A-Z]\w+)'s\b")
_SUBJECTS = {"he", "she", "they"}


class _Change:
    """The draft's sentence, and the same with one stretch of the take in it."""

    def __init__(self, texts: Alignment, part: Match, sentence: Match) -> None:
        self.gone, self.come = texts.gone(part), texts.come(part)
        self.before = texts.draft[sentence.old.start : part.old.start]
        after = texts.draft[part.old.stop : sentence.old.stop]
        self.old, self.new = self.before + self.gone + after, self.before + self.come + after


def faults(texts: Alignment, language: str) -> dict[Match, str]:
    """Why each change that fails does so."""
    judge, clauses = judge_for(language), {c: each for each in texts.sentences for c in texts.clauses(each)}
    changes = {part: _Change(texts, part, clauses[c]) for c in clauses for part in texts.changes(c)}
    found = {part: reason for part, each in changes.items() if (reason := _broken_rule(each, language))}
    asked = {part: (each, _least(each, judge)) for part, each in changes.items() if part not in found}
    doubted = _judged(asked, judge)
    # Words that only came or only went may belong to another change, as in "came through the frost alive".
    for clause, sentence in clauses.items():
        parts = texts.changes(clause)
        halves = [not all(part) for part in parts if part in doubted]
        if len(parts) > 1 and any(halves) and not found.keys() & parts:
            whole = _judged({clause: (_Change(texts, clause, sentence), judge.certain)}, judge)
            doubted = {part: reason for part, reason in doubted.items() if whole or part not in parts}
    return found | doubted


def strays(old: list[Term], new: list[Term], language: str) -> bool:
    """Whether a sentence as a whole says more or less than the draft's."""
    chances = judge_for(language).chances(list(_claims(old, new).values()))
    return bool(_changed_fact(old, new, language)) or any(each < _SURE for each in chances)


def _claims(old: list[Term], new: list[Term]) -> dict[str, tuple[str, str]]:
    """What must follow from what, by the reason to give if it does not."""
    said = [term for term in old if not term.stock]
    lost = {_LOST: (spelled(new), spelled(said))} if any(term.is_word for term in said) else {}
    return {_ADDED: (spelled(old), spelled(new)), **lost} if spelled(new) else {}


def _judged(changes: dict[Match, tuple[_Change, float]], judge: Judge) -> dict[Match, str]:
    """Each change comes with the least chance of entailment that it must have."""
    asked = [
        (part, reason, pair, least)
        for part, (change, least) in changes.items()
        for reason, pair in _claims(change.old, change.new).items()
        if least and (reason == _ADDED or (least > _LIKELY and any(t.is_word for t in change.gone)))
    ]
    chances = zip(asked, judge.chances([pair for _, _, pair, _ in asked]), strict=True)
    return {part: reason for (part, reason, _, least), each in chances if each < least}


def _least(change: _Change, judge: Judge) -> float:
    """How sure the judge must be. Marks, stock, asides and a word of logic for its equal need no judge."""
    gone = [term for term in change.gone if term.is_word and not term.stock]
    come = [term for term in change.come if term.is_word]
    equal = all(term.logic for term in gone) and [t.logic for t in gone] == [t.logic for t in come]
    if equal or spelled(change.old) == spelled(change.new):
        return 0
    lost = {term.stem for term in gone if not term.inflated} - {"", *(term.stem for term in come)}
    added = [term.plain for term in come if term.stem and term.stem not in {each.stem for each in gone}]
    if any(term.stock or term.inflated for term in change.gone):
        return _SURE if lost else _LIKELY
    # It is surest of one word for another, unless that is a rare one.
    swapped = len(lost) == 1 == len(added) and added[0] in dictionary().everyday
    small = gone and come and not any(term.stem for term in gone + come)  # as "on" for "in"
    if swapped or small or (lost and not added):
        return judge.certain
    return max(judge.certain**3, _SURE) if any(term.stem for term in gone) else _SURE


def _broken_rule(change: _Change, language: str) -> str | None:
    for verb, own, other in ("lost", change.gone, change.come), ("added", change.come, change.gone):
        there = kinds_in(other)
        if term := next((term for term in own if term.logic - there), None):
            return f'it {verb} "{term.plain}"'
    if reason := _changed_fact(change.old, change.new, language):
        return reason
    if not change.old or (not spelled(change.new) and any(t.is_word and not t.stock for t in change.old)):
        return _LOST if change.old else _ADDED
    if word := _lost_word(change) if language == "en" else None:
        return f'it lost "{word}"'
    if word := _added_thing(change) if language == "en" else None:
        return f'it added "{word}"'
    if word := _moved_logic(change):
        return f'it moved "{word}"'
    subject = next((term.plain for term in change.gone[:1] if term.plain in _SUBJECTS), None)
    if (
        subject
        and any(term.stem for term in change.come[:2])
        and subject not in (t.plain for t in change.new)
    ):
        return f'it guessed who "{subject}" means'
    return _changed_form(change) if language == "en" else None


def _lost_word(change: _Change) -> str | None:
    """What went with nothing in its place, or a thing named in two nouns. The judge lets those go."""
    if not change.come and len(change.gone) == 1 and change.gone[0].plain in _JOINTS:
        return change.gone[0].plain
    stems, old = ({term.stem for term in terms} for terms in (change.new, change.gone))
    lost = [t.plain for t in change.gone if t.stem not in {"", *stems} and not (t.stock or t.inflated)]
    kinds = kinds_in(change.gone)
    if not any(term.stem not in {"", *old} or term.logic - kinds for term in change.come):
        return next((word for word in lost if not is_light(word)), None)
    nouns = [word for word in lost if word in dictionary().nouns]
    return nouns[-1] if len(nouns) > 1 else None


def _added_thing(change: _Change) -> str | None:
    """A noun in the place of mere grammar, as "a barn" for "any"."""
    if any(term.stem or term.stock or term.logic for term in change.gone):
        return None
    return next((term.plain for term in change.come if term.plain in dictionary().nouns), None)


def _moved_logic(change: _Change) -> str | None:
    """A word such as "nearly" or "without" that now bears on another word than it did."""
    old, new = _scopes(change.old), _scopes(change.new)
    stems = {term.stem for term in change.old} & {term.stem for term in change.new} - {""}
    moved = (term.plain for term in change.gone if term.logic & _SCOPED and term.plain in new)
    return next((word for word in moved if old[word] & stems != new[word] & stems), None)


def _scopes(terms: list[Term]) -> dict[str, set[str]]:
    """For each word of logic, the next word of substance in its clause."""
    scopes, stem = defaultdict(set), ""
    for term in reversed(terms):
        stem = term.stem or ("" if term.closes else stem)
        if term.logic:
            scopes[term.plain].add(stem)
    return scopes


def _changed_form(change: _Change) -> str | None:
    """A tense or a plural, which the judge lets go."""
    old, new = ({term.plain for term in terms} & (PAST | PRESENT) for terms in (change.gone, change.come))
    turned = old and new and any(old <= a and new <= b for a, b in ((PAST, PRESENT), (PRESENT, PAST)))
    begun, done = stems_after(PRESENT, change.old, "ing"), stems_after({"have", "has"}, change.new, "ed")
    if turned or begun & done:
        return "it changed the tense"
    gone, come = (pairwise(change.before[-1:] + terms) for terms in (change.gone, change.come))
    forms = {(first.plain, term.stem): term.plain for first, term in gone if term.stem}
    for first, term in come:
        a, b = forms.get((first.plain, term.stem), term.plain), term.plain
        noun = {a, b} <= dictionary().nouns and first.plain not in ("it", *_SUBJECTS)
        number = noun and a.endswith("s") != b.endswith("s")
        if number or (a.endswith("ed") != b.endswith("ed") and "ing" not in (a[-3:], b[-3:])):
            return f'it made "{a}" into "{b}"'
    return None


def _changed_fact(old: list[Term], new: list[Term], language: str) -> str | None:
    """What shows in the two sentences as wholes: markup, a name, a number or a person."""
    draft, text = spelled(old), spelled(new)
    if any(draft.count(mark) != text.count(mark) for mark in _MARKUP):
        return "it changed the markup, or added a quotation"
    if lost := missing_facts(_facts(draft, language), text):
        return f'it lost "{lost[0]}"'
    if missing_facts(_facts(text, language), draft):
        return "it added a name or a number"
    if language != "en":
        return "it lost a question" if re.search("[?？]", draft) and not re.search("[?？]", text) else None
    was, now = (Counter(t.person for t in terms if t.person and not t.stock) for terms in (old, new))
    # A casual voice drops "I", and a name may become "she". But "I" and "we" are easily confused.
    gone, said = was.keys() - now.keys(), {term.person for term in old}
    confused = ("we" in now and "we" not in said) or ("we" in gone and "I" in now)
    owners = (set(_OWNER.findall(each)) for each in (text, draft))
    guessed = any(text.count(name) > draft.count(name) for name in next(owners) - next(owners))
    return "it changed who is meant" if (gone and now - was) or confused or guessed else None


def _facts(text: str, language: str) -> list[str]:
    """Each word of a name counts. In other languages a capital may mark any noun, so only figures do."""
    facts = stated_facts(MARK.sub("…", text))
    if language != "en":
        return [fact for fact in facts if any(map(str.isdigit, fact))]
    return [part for fact in facts for part in (fact.split() if fact.istitle() else [fact])]
