import json
import os
from dataclasses import replace
from pathlib import Path

import pytest
import safetensors.numpy

from penname import PennameError, Style
from penname.corpus import Exchange
from penname.style import to_bytes, with_passages
from penname.support.files import write_atomic

FIXTURES = Path(__file__).parent / "fixtures"


def test_a_style_survives_its_file(seafarer, tmp_path):
    loaded = Style.load(seafarer.save(tmp_path / "sea.penname"))
    assert loaded.passages == seafarer.passages
    assert loaded.spellings == seafarer.spellings != {}
    text = "You never know what the morning is bringing."
    assert loaded.respell(text, seed=3) == seafarer.respell(text, seed=3) != text


def test_a_saved_name_loads(narrator, home):
    assert narrator.save(name="old-voice") == home / "styles" / "old-voice.penname"
    assert Style.load("old-voice").passages == narrator.passages


@pytest.mark.parametrize("name", ["", "../up", "a/b", "a\\b", ".hidden", "x" * 65, "𐐀" * 64, "nul\0", "a\n"])
def test_a_name_cannot_leave_the_folder(narrator, home, name):
    with pytest.raises(PennameError, match="letters and digits"):
        narrator.save(name=name)


def test_format_1_opens_whole():
    style = Style.load(FIXTURES / "format-1.penname")
    assert len(style.passages) == 30
    assert style.passages[0] == (FIXTURES / "format-1-first-passage.txt").read_text(encoding="utf-8")
    assert style.spellings["the"] == ["th'"]
    assert style.respell("the dog and the cat") == "th' dog an' th' cat"
    assert (style.language, style.tuned, len(style.against)) == ("en", {"some/model": 0.75}, 2)
    assert (style.sign_off, style.never, style.exchanges, style.edits) == ("", (), (), ())


@pytest.mark.parametrize("name", ["format-1", "format-1-of-0.2", "format-2", "format-2-shareable"])
def test_all_that_a_stored_file_holds_is_there_when_it_is_saved_again(name):
    def content(data):
        return json.loads(safetensors.numpy.load(data)["content"].tobytes())

    path = FIXTURES / f"{name}.penname"
    before, after = content(path.read_bytes()), content(to_bytes(Style.load(path)))
    assert before.pop("spelling").items() <= after.pop("spelling").items()
    assert before.items() <= after.items()


def test_format_1_as_the_second_release_wrote_it_opens_whole():
    style = Style.load(FIXTURES / "format-1-of-0.2.penname")
    assert (len(style.passages), style.learns_spelling, style.tuned) == (8, False, {"some/model": 1.5})
    assert (style.stand_ins, style.respell("a boat")) == (("A fire wants air and patience.",), "a bo't")


def test_format_2_opens_whole():
    style, shared = (Style.load(FIXTURES / f"format-2{kind}.penname") for kind in ("", "-shareable"))
    assert (style.sign_off, style.never) == ("Yours,\nSam", ("circle back",))
    assert style.exchanges == (Exchange("Aye.", "Coming?"), Exchange("Not today.", "", "Say no.", True))
    assert [edit.passage for edit in style.edits] == [style.passages[-1]] == ["Not today."]
    assert (shared.passages, shared.excerpts) == ((), ["A fire wants air and patience."])
    assert shared.counts[" I"] > 0


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:20],
        lambda data: data[:-1],
        lambda data: data.replace(b"weather", b"whether"),
        lambda data: b"plain text, and not a style",
        lambda data: safetensors.numpy.save({}, {"format": "pt"}),
    ],
)
def test_a_damaged_file_is_named(narrator, tmp_path, damage):
    path = narrator.save(tmp_path / "bad.penname")
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(PennameError, match=r"bad\.penname: it is damaged.*penname learn"):
        Style.load(path)


def test_a_newer_format_asks_for_an_upgrade(narrator, tmp_path):
    path = narrator.save(tmp_path / "new.penname")
    path.write_bytes(path.read_bytes().replace(b'"version":"2"', b'"version":"3"'))
    with pytest.raises(PennameError, match="upgrade penname"):
        Style.load(path)


def test_the_file_is_ordinary_safetensors(narrator, tmp_path):
    content = safetensors.numpy.load_file(narrator.save(tmp_path / "n.penname"))["content"]
    assert json.loads(content.tobytes())["passages"] == list(narrator.passages)


def test_a_failed_save_leaves_the_old_file_whole(narrator, seafarer, tmp_path, monkeypatch):
    path = narrator.save(tmp_path / "kept.penname")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(PennameError, match="No space left"):
        seafarer.save(path)
    assert Style.load(path).passages == narrator.passages
    assert os.listdir(tmp_path) == ["kept.penname"]


def test_a_tiny_sample_is_refused_and_a_small_one_warned_of(narrator, caplog):
    with pytest.raises(PennameError, match="the least is 50"):
        Style.from_texts(["Too few words."])
    Style.from_texts(narrator.passages[:3])
    assert "faint" in caplog.text


@pytest.mark.parametrize("texts", [None, [1, 2], b"bytes"])
def test_other_things_than_text_are_refused(texts):
    with pytest.raises(PennameError, match="Pass a string"):
        Style.from_texts(texts)


def test_styles_add_and_scale(narrator, seafarer):
    assert (0.7 * narrator + seafarer * 0.3).parts == ((narrator, 0.7), (seafarer, 0.3))
    assert (narrator - 0.5 * seafarer).parts == ((narrator, 1), (seafarer, -0.5))
    assert (2 * sum([narrator, seafarer])).parts == ((narrator, 2), (seafarer, 2))
    with pytest.raises(PennameError, match="weight"):
        narrator * float("nan")


def test_a_blend_spells_as_its_heaviest_positive_style(narrator, seafarer):
    assert (0.6 * seafarer + 0.4 * narrator).respell("on the sea") == "on th' sea"
    assert (0.4 * seafarer + 0.6 * narrator).respell("on the sea") == "on the sea"
    assert (-1 * seafarer).respell("on the sea") == "on the sea"


def test_a_part_of_the_sample_keeps_the_corrections_and_no_message_of_the_rest():
    style = Style.load(FIXTURES / "format-1-of-0.2.penname")
    seen, unseen = (Exchange(f"Dear Ann,\n\n{style.passages[at]}") for at in (0, -1))
    part = with_passages(replace(style, exchanges=(seen, unseen)), style.passages[:5])
    assert (part.respell("a boat"), part.exchanges) == ("a bo't", (seen,))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_written_into_and_never_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    try:
        write_atomic(pipe, "through")
        assert pipe.is_fifo() and os.read(reader, 100) == b"through"
    finally:
        os.close(reader)


@pytest.mark.parametrize("name", [".", "nul\0", "x" * 300])
def test_a_place_that_cannot_hold_a_file(narrator, tmp_path, name):
    with pytest.raises(PennameError, match="Cannot write"):
        narrator.save(tmp_path / name)


def test_a_tilde_is_the_home_folder(narrator, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    assert narrator.save("~/n.penname") == tmp_path / "n.penname"
    assert Style.load("~/n.penname").passages == narrator.passages


@pytest.mark.parametrize(
    "call",
    [
        lambda style: Style.load(None),
        lambda style: style.save(3),
        lambda style: style.with_never(["a list"]),
        lambda style: style.with_never(" "),
        lambda style: style.with_sign_off("x" * 501),
        lambda style: style.with_edit("Fine.", None),
        lambda style: style.with_edit("Fine.", "lone \ud800"),
        lambda style: style.respell(b"the"),
        lambda style: style.respell("the", seed=None),
        lambda style: Style.from_texts({"title": "text"}),
        lambda style: Style.from_texts(style.passages[:3], spelling=None),
    ],
)
def test_an_argument_of_the_wrong_kind_gets_a_remedy(narrator, call):
    with pytest.raises(PennameError, match="Pass a"):
        call(narrator)


def test_the_limit_holds_for_a_styles_total_weight(narrator):
    with pytest.raises(PennameError, match="16"):
        8 * narrator + 8 * narrator
