"""Only what the user changed is learned as theirs."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from penname import PennameError, Style
from penname.corpus import Exchange

OPENING = "I hope this message finds you well."
BODY = "The report that you asked for last week is now finished, and I have put it in the usual place."
BASE = Style(("It was a fine day, and so we went out.",), tuned={"model": 1.5}, stand_ins=("A stand-in.",))


def test_the_users_sentences_become_a_passage_and_the_message_a_pair():
    after = f"Done at last!\r\n\r\n{BODY} Shout if it's wrong."
    style = BASE.with_edit(f"{OPENING} {BODY}", after, notes="report done", answered="Any news?")
    assert style.passages == (*BASE.passages, "Done at last! Shout if it's wrong.")
    assert style.exchanges == (Exchange(after.replace("\r", ""), "Any news?", "report done", edited=True),)
    assert (style.tuned, style.stand_ins) == (BASE.tuned, BASE.stand_ins)


def test_a_slight_change_does_not_make_the_models_text_the_users():
    style = BASE.with_edit(f"{OPENING} {BODY}", f"{OPENING} {BODY.replace('finished', 'done')}")
    assert (style.passages, style.exchanges, len(style.edits)) == (BASE.passages, (), 1)


def test_a_cut_teaches_the_length_of_a_message_and_no_sentence():
    style = BASE.with_edit(f"{OPENING} {BODY}", OPENING)
    assert (style.passages, [each.text for each in style.exchanges]) == (BASE.passages, [OPENING])


def test_the_same_edit_counts_once():
    with pytest.raises(PennameError, match="already"):
        BASE.with_edit(BODY, "Done.").with_edit(BODY, "Done.")


TEXTS = st.sampled_from([OPENING, BODY, "Done.", f"Done. {BODY}", BASE.passages[0]])


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.lists(st.tuples(TEXTS, TEXTS).filter(lambda pair: pair[0] != pair[1]), max_size=4, unique=True),
    st.randoms(),
)
def test_forgetting_the_edits_in_any_order_gives_the_style_back(pairs, random):
    style = BASE
    for pair in pairs:
        style = style.with_edit(*pair)
    while style.edits:
        style = style.without_edit(random.randrange(len(style.edits)))
    assert (style.passages, style.exchanges) == (BASE.passages, ())


def test_a_phrase_that_is_struck_again_and_again_is_offered_until_it_is_barred_or_used():
    once = BASE.with_edit(f"Dear Ann,\n{OPENING} The boiler is fixed.", "Boiler's fixed.")
    twice = once.with_edit(f"Dear Ann,\n{OPENING} Lunch is at the club.", "Dear Ann, lunch at the club.")
    assert once.never_offers == []
    assert twice.never_offers == ["i hope this message finds you well"]
    assert twice.with_never("Finds you well").never_offers == []
    assert replace(twice, passages=(OPENING,)).never_offers == []
