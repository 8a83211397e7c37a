"""The speech of a story or a play, and picking its speaker."""

import io

import pytest
from corpus.sample_files import PROSE, plain, read, refusal

from penname import Style
from penname.errors import SeveralAuthors

STORY = (
    "The boat, which they called “the tub” in winter, came in late.",
    "“Mind the rope,” said Mrs. Lee, “or you'll be over the side.”",
    "“I am minding it,” Tom answered. “You mind your own.”",
    "“Nobody minds anything here.”",
    "“Is that so?” asked Mrs. Lee's sister.",
    "Then Ann Lee said, “We go at six.”",
    "“So soon?” Tom picked up the lamp.",
)
HERS = ("Mind the rope, or you'll be over the side.", "We go at six.")


@pytest.mark.parametrize("marks", ["“”", '""', "‘’", "«»"])
def test_a_speaker_gets_the_speech_that_the_tags_give(marks):
    story = plain(STORY, width=60).translate(str.maketrans("“”", marks))
    assert read("a.txt", story, dialogue=True, sender="Lee") == HERS
    assert read("a.txt", story, dialogue=True, sender="tom") == ("I am minding it. You mind your own.",)


def test_dialogue_alone_takes_all_the_speech_and_no_narration():
    found = read("a.txt", plain(STORY), dialogue=True)
    assert (
        found[2:] == ("Nobody minds anything here.", "Is that so?", HERS[1], "So soon?") and len(found) == 6
    )


def test_a_surname_with_two_titles_is_two_people():
    story = plain([*STORY, "“Quite,” said Mr. Lee."])
    with pytest.raises(SeveralAuthors, match=r"Mrs\. Lee \(9 words\)"):
        read("a.txt", story, dialogue=True, sender="Lee")
    assert read("a.txt", story, dialogue=True, sender="Mr. Lee") == ("Quite.",)


def test_no_speech_or_no_such_speaker_is_an_error():
    assert "no speech" in refusal("a.txt", PROSE[1], dialogue=True)
    assert "one of: Mrs. Lee" in refusal("a.txt", plain(STORY), dialogue=True, sender="Bo")


def play(cast):
    return [f"Player {at % cast}:\nI say it {at} times, my lord, and mean it." for at in range(cast * 8)]


def test_a_large_cast_is_one_playwrights():
    assert len(read("a.txt", plain(play(25)))) == 200
    assert len(read("a.txt", plain([*play(25), "[Exit.]"]), sender="Player 24")) == 8


def test_dialogue_from_python_and_the_command_line(cli, tmp_path, home):
    speeches = tuple(f"I have said so {number} times before now." for number in range(9))
    (tmp_path / "a.txt").write_text(plain([f'"{text[:-1]}," said Ann.' for text in speeches] + [PROSE[1]]))
    assert (
        Style.from_files(tmp_path / "a.txt", dialogue=True, sender="Ann", spelling=False).passages == speeches
    )
    code, out, err = cli("learn", tmp_path / "a.txt", "--dialogue", "--from", "Ann", "--dry-run")
    assert (code, out) == (0, plain(speeches))
    assert "as narration:" in err and PROSE[1][:40] in err


@pytest.mark.parametrize("option", [[], ["--from", "Nobody"], ["--where", "a=b"]])
def test_learn_saves_nothing_until_the_author_is_known(cli, tmp_path, home, option):
    (tmp_path / "a.txt").write_text(plain(play(2)))
    code, _, err = cli("learn", tmp_path / "a.txt", "-o", tmp_path / "a.penname", *option)
    assert code != 0 and not (tmp_path / "a.penname").exists()
    assert "--from" in err


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize("typed", ["2\n", "7\nplayer 1\n"])
def test_on_a_terminal_the_user_picks(tmp_path, monkeypatch, typed):
    from penname.cli.authors import read_asking
    from penname.cli.options import Selection

    (tmp_path / "a.txt").write_text(plain(play(2)))
    monkeypatch.setattr("sys.stdin", Terminal(typed))
    monkeypatch.setattr("sys.stderr", shown := Terminal())
    passages = read_asking([str(tmp_path / "a.txt")], Selection()).passages
    assert passages == tuple(speech.partition("\n")[2] for speech in play(2)[1::2])
    assert "2. Player 1 (80 words)" in shown.getvalue()
