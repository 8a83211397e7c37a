"""How clients name styles, for the server and the vLLM plug-in alike."""

import pytest

from penname import PennameError, Style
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
    assert Library(tmp_path).find("sound").passages == narrator.passages
    for name, said in {"broken": "damaged", "unreadable": "Cannot read", "newer": "upgrade penname"}.items():
        with pytest.raises(PennameError, match=said) as refusal:
            Library(tmp_path).find(name)
        assert str(tmp_path) not in str(refusal.value)


def test_an_example_voice_is_found_everywhere_until_a_saved_style_hides_it(
    cli, home, tmp_path, monkeypatch, narrator, seafarer
):
    monkeypatch.chdir(tmp_path)
    assert Style.load("narrator").passages == Library(tmp_path).find("narrator").passages == narrator.passages
    assert cli("learn", "narrator", "--dry-run")[1].strip() == "\n\n".join(narrator.passages)
    assert "upon" in cli("show", "narrator")[1]
    assert "--name" in cli("learn", "narrator", "--fresh")[2]
    seafarer.save(name="narrator")
    assert Style.load("narrator").passages == Library().find("narrator").passages == seafarer.passages
    assert Library(tmp_path).find("narrator").passages == narrator.passages
