import numpy as np
import pytest

from penname import Contrast, Injection, Scaling
from penname.steering import Compiler
from penname.steering import table_file as cache


@pytest.fixture
def forget(home):
    """Empty the memory cache, as a new process would find it."""
    forget = Compiler._by_tokenizer.clear
    forget()
    return forget


@pytest.mark.parametrize("mapped", [False, True])
@pytest.mark.parametrize("method", [Contrast(), Injection(), Scaling()])
def test_tables_from_disk_give_the_same_bias(narrator, tokenizer, bias, forget, monkeypatch, method, mapped):
    compiled = bias(narrator, tokenizer, "I have", method=method)
    forget()
    monkeypatch.setattr(cache, "_MAP_FROM", 0 if mapped else 1 << 40)
    monkeypatch.setattr(type(method), "compile", lambda *_: pytest.fail("compiled again"))
    np.testing.assert_array_equal(bias(narrator, tokenizer, "I have", method=method), compiled)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: b"\xff" * 8 + data[8:],
        lambda data: data[:-5000] + bytes(byte ^ 1 for byte in data[-5000:]),
    ],
)
def test_a_damaged_cache_is_rebuilt(narrator, tokenizer, bias, forget, home, damage):
    sound = bias(narrator, tokenizer, "I have", method=Scaling())
    (path,) = (home / "cache").iterdir()
    size = path.stat().st_size
    path.write_bytes(damage(path.read_bytes()))
    forget()
    np.testing.assert_array_equal(bias(narrator, tokenizer, "I have", method=Scaling()), sound)
    assert path.stat().st_size == size


def test_a_cache_that_cannot_be_written_costs_only_time(narrator, tokenizer, bias, home):
    home.write_text("a file where the folder should be")
    assert bias(narrator, tokenizer, "I have", method=Scaling()).any()
