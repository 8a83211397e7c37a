"""`penname tune`: its rule on made-up scores, and its storage with a real model."""

import json

import pytest

import penname
from penname.evaluation import Scores
from penname.evaluation.tuning import choose

AUTHOR_FLUENCY = 40
QUICK = ["--count", 1, "--max-tokens", 4]


def scores(likeness=0.8, topic=1.0, fluency=30, broken=0.0):
    return Scores(likeness, topic, fluency, broken, 0.0, 3, {}, (), ())


@pytest.mark.parametrize(
    ("strongest", "objection"),
    [
        (scores(fluency=43), None),
        (scores(fluency=45), "less fluent than the author"),
        (scores(topic=0.8), "off topic"),
        (scores(fluency=5, broken=0.25), "broken"),
        (scores(likeness=0.6), "likeness falls"),
    ],
)
def test_the_strongest_setting_that_holds_is_chosen(strongest, objection):
    rows = {0: scores(likeness=0, fluency=12), 0.5: scores(likeness=0.5), 1: scores(), 2: strongest}
    assert choose(rows, AUTHOR_FLUENCY, 0.85) == ((1, {2: objection}) if objection else (2, {}))


def test_when_nothing_holds_the_weakest_is_chosen_with_a_warning(caplog):
    rows = {0: scores(), 0.5: scores(topic=0.1), 1: scores(topic=0.1)}
    assert choose(rows, AUTHOR_FLUENCY, 0.85)[0] == 0.5
    assert "No strength" in caplog.text


def test_a_saved_style_keeps_its_sample_and_writes_at_the_tuned_strength(
    cli, home, writer, seafarer, tmp_path
):
    seafarer.save(name="salt")
    code, out, _ = cli("tune", "salt", "--strengths", "3", *QUICK, "--report", tmp_path / "tuning.html")
    assert code == 0
    assert "The chosen strength is 3." in out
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
