"""Of a very large sample only a part is studied, and all that follows from the sample follows from that."""

import numpy as np
import pytest

from penname import Style
from penname.style import learning, studied_part


def test_a_long_novel_is_studied_whole():
    passages = tuple(f"{number} " + "word " * 100 for number in range(10_000))  # a million words
    assert studied_part(passages) == passages


@pytest.mark.parametrize("joint", ["\0", " "], ids=["passages", "one passage"])
def test_the_part_is_bounded_and_evenly_spread(joint):
    passages = joint.join(f"{number} " + "word " * 200 for number in range(30_000)).split("\0")
    part = studied_part(passages)
    assert sum(map(len, part)) == pytest.approx(learning.MOST_CHARACTERS, rel=0.01)
    numbers = [int(word) for word in " ".join(part).split() if word != "word"]
    assert np.histogram(numbers, 10, (0, 30_000))[0] == pytest.approx([len(numbers) / 10] * 10, rel=0.05)


@pytest.mark.parametrize("method", ["contrast", "injection", "scaling"])
def test_nothing_outside_the_part_is_pushed_or_shown(
    narrator, tokenizer, bias, monkeypatch, tmp_path, method
):
    monkeypatch.setattr(learning, "MOST_CHARACTERS", sum(map(len, narrator.passages)) // 3)
    large = Style(narrator.passages)
    assert len(large.studied) < len(narrator.passages) / 2
    assert Style.load(large.save(tmp_path / "large.penname")).passages == narrator.passages

    def pushed(style, home):
        monkeypatch.setenv("PENNAME_HOME", str(tmp_path / home))  # so that no tables are shared
        return bias(style, tokenizer, "It was", method=method)

    monkeypatch.setattr(learning, "MOST_CHARACTERS", 10**6)
    part = Style(large.studied)
    assert (pushed(large, "a") == pushed(part, "b")).all()
    assert (large.excerpts, large.plain_passages) == (part.excerpts, part.plain_passages)
