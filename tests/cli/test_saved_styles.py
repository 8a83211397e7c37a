"""Saved styles are changed without their sources, and none is lost to a slip."""

import json
import unicodedata
from dataclasses import replace

import pytest

from penname import Style
from penname.corpus import Exchange


@pytest.fixture
def files(tmp_path, home, monkeypatch, narrator, seafarer):
    """Small samples and two files of corrections, in the current folder."""
    monkeypatch.chdir(tmp_path)
    texts = {
        "one.txt": "\n\n".join(narrator.passages[:4]),
        "two.txt": "\n\n".join(narrator.passages[4:8]),
        "sea.txt": "\n\n".join(seafarer.passages[:30]),
        "boat.txt": "boat -> bo't\nharbour -> 'arbour\n",
        "later.txt": "boat -> bote\nwindow -> winder\n",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path


def sample(name):
    return Style.load(name).passages


def test_a_replaced_style_can_be_restored_and_so_can_its_replacement(cli, files, narrator):
    assert "Replaced" not in cli("learn", "one.txt", "--name", "me")[2]
    assert "penname styles --restore me" in cli("learn", "two.txt", "--name", "me")[2]
    # The same again changes nothing, so it does not use up the earlier style.
    assert "Replaced" not in cli("learn", "two.txt", "--name", "me")[2]
    assert "Kept for --restore: me." in cli("styles")[2]
    assert cli("styles", "--restore", "me")[0] == 0
    assert sample("me") == narrator.passages[:4]
    assert cli("styles", "--restore", "me")[0] == 0
    assert sample("me") == narrator.passages[4:8]


def test_a_deleted_style_is_kept_until_it_is_purged(cli, files, home, narrator):
    narrator.save(name="me")
    assert "--restore me" in cli("styles", "--delete", "me")[2]
    assert cli("styles", "--delete", "me")[0] == 1
    assert cli("styles", "--restore", "me")[0] == 0
    assert sample("me") == narrator.passages
    assert cli("styles", "--purge", "me")[0] == 1
    assert cli("styles", "--delete", "me")[0] == cli("styles", "--purge", "me")[0] == 0
    assert "no earlier style" in cli("styles", "--restore", "me")[2]
    assert not [path for path in (home / "styles").rglob("*") if path.is_file()]


def test_a_rename_takes_the_earlier_style_along_and_replaces_nothing(cli, files, narrator, seafarer):
    narrator.save(name="old")
    seafarer.save(name="old")
    narrator.save(name="taken")
    for names, said in {
        ("old", "taken"): "taken",
        ("none", "new"): "no saved",
        ("old", "../up"): "letters",
    }.items():
        code, _, err = cli("styles", "--rename", *names)
        assert code == 1 and said in err
    assert cli("styles", "--rename", "old", "new")[0] == 0
    assert [row["name"] for row in json.loads(cli("styles", "--json")[1])] == ["new", "taken"]
    assert (sample("new"), sample("taken")) == (seafarer.passages, narrator.passages)
    assert cli("styles", "--restore", "new")[0] == 0
    assert sample("new") == narrator.passages


def test_a_rename_never_parts_a_style_from_its_earlier_one(cli, files, narrator, seafarer):
    for name in ("old", "new"):
        narrator.save(name=name)
        seafarer.save(name=name)
    cli("styles", "--delete", "new")
    assert "--purge" in cli("styles", "--rename", "old", "new")[2]


def test_what_the_user_tells_a_style_is_shown_kept_removed_and_undone(cli, files, narrator):
    def told(name):
        style = Style.load(name)
        return style.sign_off, style.never, [each.text for each in style.exchanges], "No." in style.passages

    Style(narrator.passages[:4], exchanges=(Exchange("Aye.", "Coming?"),), learns_spelling=False).save(
        name="me"
    )
    (files / "before").write_text("I regret that I cannot attend.")
    (files / "after").write_text("No.")
    cli("learn", "me", "--sign-off", "Yours, Sam", "--never", "circle  back", "--never", "Delve")
    assert (
        "Learned as yours: No." in cli("learn", "me", "--edit", "before", "after", "--notes", "Decline.")[2]
    )
    full = ("Yours, Sam", ("circle back", "Delve"), ["Aye.", "No."], True)
    assert told("me") == full and Style.load("me").exchanges[-1] == Exchange("No.", "", "Decline.", True)
    assert all(each in cli("show", "me")[1] for each in ("Yours, Sam", "circle back", "Edits: 1"))
    assert all(each in cli("show", "me", "--edits")[1] for each in ("Coming?", "Edit 1", "cannot attend"))

    cli("learn", "two.txt", "--add-to", "me")
    cli("styles", "--rename", "me", "new")
    assert told("new") == full
    cli("learn", "new", "--sign-off", "", "--allow", "DELVE", "--forget-edit", 1, "--no-exchanges")
    assert told("new") == ("", ("circle back",), [], False)
    cli("styles", "--restore", "new")
    assert told("new") == full
    assert "sign-off, never list, edits" in cli("learn", "one.txt", "--name", "new", "--no-spelling")[2]
    assert told("new") == (*full[:2], ["No."], True)  # its other message was the earlier sample's
    cli("learn", "new", "--fresh", "--no-spelling")
    assert told("new") == ("", (), [], False) and sample("new") == narrator.passages[:4]


def test_learning_a_name_again_keeps_what_the_user_put_in(cli, files):
    cli("learn", "one.txt", "--name", "me", "--corrections", "boat.txt", "--against", "sea.txt")
    first = Style.load("me")
    assert first.amend(tuned={"model": 0.75}, stand_ins=["A stand-in."])

    def state():
        style = Style.load("me")
        return style.respell("a boat"), style.against, style.tuned, style.stand_ins

    assert "corrections, comparison text, tuned strength" in cli("learn", "one.txt", "--name", "me")[2]
    assert state() == ("a bo't", first.against, {"model": 0.75}, ("A stand-in.",))
    assert "no longer applies" in cli("learn", "two.txt", "--name", "me")[2]
    assert state() == ("a bo't", first.against, {}, ())
    assert cli("learn", "me", "--fresh")[0] == 0
    assert state() == ("a boat", None, {}, ())


@pytest.mark.parametrize("place", [("--name", "me"), ("-o", "me.penname")])
def test_adding_gives_what_learning_both_at_once_would(cli, files, place):
    both = Style.from_files("one.txt", "sea.txt", spelling="boat.txt")
    cli("learn", "one.txt", *place, "--corrections", "boat.txt")
    (files / "one.txt").unlink()
    assert cli("learn", "sea.txt", "--add-to", place[1])[0] == 0
    assert "already" in cli("learn", "sea.txt", "--add-to", place[1])[2]
    assert Style.load(place[1]).digest == both.digest
    assert "the" in both.spellings


def test_adding_to_a_style_without_spellings_learns_none(cli, files):
    cli("learn", "one.txt", "--name", "me", "--no-spelling")
    cli("learn", "me", "--corrections", "boat.txt")
    cli("learn", "sea.txt", "--add-to", "me")
    assert Style.load("me").respell("the boat") == "the bo't"


def test_later_corrections_join_the_earlier_ones(cli, files, seafarer):
    replace(seafarer, tuned={"model": 1.5}).save(name="sea")
    assert cli("learn", "sea", "--corrections", "boat.txt")[0] == 0
    assert cli("learn", "sea", "--corrections", "later.txt")[0] == 0
    style, text, wanted = Style.load("sea"), "a boat, a harbour, a window", "a bote, a 'arbour, a winder"
    assert (style.respell(text), style.passages, style.tuned) == (wanted, seafarer.passages, {"model": 1.5})
    assert cli("learn", "one.txt", "--add-to", "sea")[0] == 0
    assert Style.load("sea").respell(text) == wanted


def test_a_dry_run_gives_the_sample_back(cli, files, narrator):
    narrator.save(name="me")
    assert cli("learn", "me", "--dry-run")[:2] == (0, "\n\n".join(narrator.passages) + "\n")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["two.txt", "--add-to", "nobody"], "nobody"),
        (["two.txt", "--add-to", "one.txt"], "one.txt"),
        (["two.txt", "--add-to", ""], "neither"),
        (["me", "two.txt"], "--add-to me"),
        (["me", "--where", "a=b"], "already learned"),
        (["me", "--corrections", "two.txt"], "line 1"),
        (["me", "--never", "fine", "--allow", "unheard of"], "not barred"),
        (["me", "--edit", "one.txt", "one.txt"], "the same"),
        (["me", "--edit", "one.txt", "missing.txt"], "missing.txt"),
        (["me", "--forget-edit", "0"], "has 0"),
        (["me", "--shareable"], "-o FILE"),
    ],
)
def test_a_change_that_cannot_be_made_leaves_everything_as_it_was(cli, files, narrator, arguments, said):
    narrator.save(name="me")
    before = {path: path.read_bytes() for path in files.rglob("*") if path.is_file()}
    code, _, err = cli("learn", *arguments)
    assert code == 1 and said in err
    assert {path: path.read_bytes() for path in files.rglob("*") if path.is_file()} == before


@pytest.mark.parametrize("name", ["प्रेमचंद", "கதை", "เรื่องสั้น", "می\u200cخواهم", "Zoë", "소설"])
def test_a_name_keeps_its_marks_however_it_is_typed(cli, files, name):
    apart = unicodedata.normalize("NFD", name)
    (files / "one.txt").rename(files / f"{apart}.txt")
    assert cli("learn", f"{apart}.txt")[0] == 0
    assert [row["name"] for row in json.loads(cli("styles", "--json")[1])] == [name]
    assert sample(name) == sample(apart)


def test_tuning_does_not_undo_a_learn_that_ran_meanwhile(cli, files, narrator, seafarer, monkeypatch):
    class Tuned:
        strength, to_dict = 0.5, dict

    def tune_while_it_changes(*_, **__):
        seafarer.save(name="me")
        return Tuned

    narrator.save(name="me")
    monkeypatch.setattr("penname.evaluation.tune", tune_while_it_changes)
    assert "nothing was stored" in cli("tune", "me", "--json")[2]
    assert (sample("me"), Style.load("me").tuned) == (seafarer.passages, {})
