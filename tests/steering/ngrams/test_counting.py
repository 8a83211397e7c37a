from collections import Counter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from penname.steering.ngrams import BREAK, count


@settings(derandomize=True, deadline=None)
@given(
    stream=st.lists(st.sampled_from([BREAK, 0, 0, 1, 1, 2, 151_935]), max_size=60),
    order=st.integers(1, 12),
    stranger=st.lists(st.integers(0, 3), min_size=11, max_size=11),
)
def test_counts_equal_a_plain_count(stream, order, stranger):
    windows = (tuple(stream[i : i + order]) for i in range(len(stream) - order + 1))
    grams = Counter(gram for gram in windows if BREAK not in gram)
    counts = count(np.array(stream, dtype=np.int32), order)

    assert counts.values.sum() == grams.total()
    for context in {gram[:-1] for gram in grams} | {tuple(stranger[: order - 1])}:
        tokens, values = counts.after(np.array([7, *context]))
        expected = {gram[-1]: n for gram, n in grams.items() if gram[:-1] == context}
        assert dict(zip(tokens.tolist(), values.tolist(), strict=True)) == expected


def test_a_history_shorter_than_the_context_matches_nothing():
    counts = count(np.array([0, 1, 2], dtype=np.int32), 3)
    assert counts.after(np.array([0, 1]))[0].tolist() == [2]
    assert counts.after(np.array([1]))[0].tolist() == []
