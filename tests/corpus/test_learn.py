"""`penname learn`: its report, and where it saves."""

import json

import pytest
from corpus.sample_files import PASSAGES, plain

from penname import Style

WORDS = len(plain().split())


@pytest.fixture
def folder(tmp_path, home):
    folder = tmp_path / "My [red] notes"
    folder.mkdir()
    (folder / "a.txt").write_text("Chapter 1\n\n" + plain(), encoding="utf-8")
    (folder / "b.pdf").write_bytes(b"not a PDF")
    return folder


def test_each_file_is_reported_and_the_name_is_made_valid(cli, folder):
    code, out, err = cli("learn", folder)
    assert code == 0
    assert f"{folder / 'a.txt'}: kept {WORDS} words, dropped 2" in out
    assert "b.pdf: skipped, the PDF is damaged" in out and "from 1 of 2 files" in out
    assert "holds the sample's text" in err
    assert Style.load("My-red-notes").passages == PASSAGES


def test_a_dry_run_prints_only_the_text_and_saves_nothing(cli, folder, home):
    code, out, err = cli("learn", folder, "--dry-run")
    assert (code, out) == (0, plain())
    assert f"kept {WORDS} words" in err and not home.exists()


def test_json(cli, folder, tmp_path):
    result = json.loads(cli("learn", folder / "a.txt", "--json", "-o", tmp_path / "a.penname")[1])
    report = {"source": str(folder / "a.txt"), "kept": WORDS, "dropped": 2, "skipped": None}
    assert result == {"files": [report], "path": str(tmp_path / "a.penname")}
    assert json.loads(cli("learn", folder, "--json", "--dry-run")[1])["passages"] == list(PASSAGES)


def test_another_sample_replaces_a_style_only_when_named(cli, folder):
    assert (
        cli("learn", "--no-spelling", folder / "a.txt")[0]
        == cli("learn", "--no-spelling", folder / "a.txt")[0]
        == 0
    )
    (folder / "a.txt").write_text(plain(PASSAGES[:2]), encoding="utf-8")
    code, _, err = cli("learn", "--no-spelling", folder / "a.txt")
    assert code != 0 and "--name a to replace" in err
    assert Style.load("a").passages == PASSAGES
    assert cli("learn", "--no-spelling", folder / "a.txt", "--name", "a")[0] == 0
    assert Style.load("a").passages == PASSAGES[:2]


def test_the_output_never_replaces_a_text(cli, folder):
    before = (folder / "a.txt").read_bytes()
    code, _, err = cli("learn", folder, "-o", folder / "a.txt")
    assert code != 0 and "is an input" in err
    assert (folder / "a.txt").read_bytes() == before


def test_the_comparison_takes_the_same_field(cli, folder):
    (folder / "a.json").write_text(json.dumps([{"mine": text, "yours": text[::-1]} for text in PASSAGES]))
    assert (
        cli("learn", "--no-spelling", folder / "a.json", "--field", "mine", "--against", folder / "a.json")[0]
        == 0
    )


def test_a_damaged_saved_style_can_be_learned_again(cli, folder, home):
    cli("learn", "--no-spelling", folder / "a.txt")
    (home / "styles" / "a.penname").write_bytes(b"damaged")
    code, _, err = cli("learn", "--no-spelling", folder / "a.txt")
    assert code != 0 and "--name a to replace" in err
    assert cli("learn", "--no-spelling", folder / "a.txt", "--name", "a")[0] == 0


def test_corrections_need_the_spelling_stage(cli, folder):
    code, _, err = cli("learn", folder, "--no-spelling", "--corrections", folder / "a.txt")
    assert code != 0 and "Pass one of them" in err
