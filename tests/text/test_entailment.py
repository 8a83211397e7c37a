import pytest

from penname.text.entailment import judge_for

SOURCE = "Ann sold her bicycle to Tom on Monday."


def test_the_judge_that_users_get_passes_only_what_follows():
    claims = ["Tom bought a bicycle from Ann.", "The bicycle was red.", "Ann has never sold anything."]
    pairs = [(SOURCE, claim) for claim in claims]
    *chances, too_long = judge_for("en").chances([*pairs, (SOURCE * 80, claims[0])])
    assert [round(each) for each in chances] == [1, 0, 0]
    assert too_long == 0
    assert judge_for("en").chances(pairs[1:2]) == [pytest.approx(chances[1], abs=1e-3)]
