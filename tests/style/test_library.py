"""How clients name styles, for the server and the vLLM plug-in alike."""

import pytest

from penname import PennameError
from penname.engines.vllm.precompiler import problem_with
from penname.style import file as style_file
from penname.style.library import Library, blend_weights


@pytest.mark.parametrize(
    ("recipe", "weights"),
    [
        ("a", {"a": 1}),
        ("a, b", {"a": 0.5, "b": 0.5}),
        (["a", "b=-0.3"], {"a": 1, "b": -0.3}),
        ("a=0.5,a = 0.25", {"a": 0.75}),
    ],
)
def test_names_without_a_weight_share_a_weight_of_1(recipe, weights):
    assert blend_weights(recipe) == weights


@pytest.mark.parametrize("recipe", [3, [], [3], ["a"] * 9, "a," * 20, "a=", "a=nan", "a=11"])
def test_what_is_not_a_blend_is_refused(recipe):
    with pytest.raises(PennameError):
        blend_weights(recipe)


def test_a_style_that_cannot_be_opened_says_why_and_not_where(tmp_path, narrator, monkeypatch):
    narrator.save(tmp_path / "sound.penname")
    (tmp_path / "broken.penname").write_bytes(b"junk")
    (tmp_path / "unreadable.penname").mkdir()
    with monkeypatch.context() as patch:
        patch.setattr(style_file, "VERSION", style_file.VERSION + 1)
        narrator.save(tmp_path / "newer.penname")
    assert problem_with(Library(tmp_path).version("sound")) is None
    for name, said in {"broken": "damaged", "unreadable": "Cannot read", "newer": "upgrade penname"}.items():
        problem = problem_with(Library(tmp_path).version(name))
        assert said in problem
        assert str(tmp_path) not in problem
