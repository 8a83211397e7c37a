"""`penname tune`: its storage."""

import json

import pytest

import penname

QUICK = ["--count", 1, "--max-tokens", 4]


@pytest.fixture
def writer(tiny_writer, no_fluency):
    """The commands use it too."""
    return tiny_writer


def test_a_saved_style_keeps_its_sample_and_writes_at_the_tuned_strength(
    cli, home, writer, seafarer, tmp_path
):
    seafarer.save(name="salt")
    code, out, _ = cli("tune", "salt", "--strengths", "3", *QUICK, "--report", tmp_path / "tuning.html")
    assert code == 0
    assert "The chosen strength is 3. But this run is too small to tell." in out
    assert "<polyline" in (tmp_path / "tuning.html").read_text()
    tuned = penname.Style.load("salt")
    assert tuned.passages == seafarer.passages
    default, at_3, at_1 = (
        writer.write("Go on", tuned, strength=strength, raw=True, seed=0, max_tokens=2).spans
        for strength in (None, 3, 1)
    )
    assert default == at_3 != at_1


def test_output_leaves_the_source_alone(cli, writer, seafarer, tmp_path):
    source = seafarer.save(tmp_path / "salt.penname")
    before = source.read_bytes()
    _, out, _ = cli("tune", source, "-o", tmp_path / "new.penname", "--strengths", "0.5", *QUICK, "--json")
    assert [row["strength"] for row in json.loads(out)["rows"]] == [0, 0.5]
    assert penname.Style.load(tmp_path / "new.penname").tuned == {writer.model: 0.5}
    assert source.read_bytes() == before


def test_a_blend_cannot_be_tuned(writer, narrator, seafarer):
    with pytest.raises(penname.PennameError, match="one style"):
        penname.tune(writer, narrator + seafarer)
