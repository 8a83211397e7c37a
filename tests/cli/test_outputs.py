"""No output option costs anyone a file, and a full disk gets one line."""

import io
import os
import subprocess
import sys

import pytest

from penname import Style

COMMANDS = {
    "learn": ["learn", "sample.txt", "-o"],
    "show": ["show", "sample.txt", "--report"],
    "rewrite": ["rewrite", "draft.md", "--style", "sample.txt=0.7", "-o"],
    "eval": ["eval", "sample.txt=1", "--report"],
    "tune": ["tune", "sample.txt", "-o"],
    "tune's report": ["tune", "sample.txt", "--report"],
    "calibrate": ["calibrate", "-o"],
}


@pytest.fixture
def files(tmp_path, home, monkeypatch, narrator):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sample.txt").write_text("\n\n".join(narrator.passages[:4]), encoding="utf-8")
    (tmp_path / "draft.md").write_text("A draft.\n")
    (tmp_path / "link.txt").symlink_to("sample.txt")
    os.link(tmp_path / "sample.txt", tmp_path / "twin.txt")
    (tmp_path / ".env").write_text("KEY=1\n")
    narrator.save(tmp_path / "other.penname")
    (tmp_path / "alias.penname").symlink_to(narrator.save(name="saved"))
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("command", COMMANDS)
def test_no_output_replaces_a_file_unasked_nor_an_input_or_a_saved_style_ever(cli, files, command):
    before = contents(files)
    unforced = [[target] for target in (".env", "other.penname", "draft.md")]
    never = ["home", "alias.penname", "home/styles/saved.penname", "draft.md/x"]
    never += [] if command == "calibrate" else ["sample.txt", "link.txt", "twin.txt"]
    for target, *force in [*unforced, *([each, "--force"] for each in never)]:
        code, _, err = cli(*COMMANDS[command], target, *force)
        assert code != 0 and target in err and len(err.splitlines()) == 1, target
    assert contents(files) == before


def test_a_file_in_a_sample_folder_is_an_input_unless_it_is_a_style(cli, files):
    (files / "book").mkdir()
    (files / "sample.txt").rename(files / "book" / "one.txt")
    assert "is an input" in cli("show", "book", "--report", "book/one.txt", "--force")[2]
    assert [cli("learn", "book", "-o", "book/me.penname", "--force")[0] for _ in range(2)] == [0, 0]


def test_a_draft_on_stdin_is_an_input(files):
    command = [sys.executable, "-m", "penname", "rewrite", "-", "-s", "saved", "-o", "draft.md", "--force"]
    with open("draft.md") as draft:
        assert "is an input" in subprocess.run(command, stdin=draft, capture_output=True, text=True).stderr


@pytest.mark.parametrize(("answer", "replaced"), [("y\n", True), ("\n", False), ("no\n", False), ("", False)])
def test_a_terminal_is_asked(cli, files, monkeypatch, narrator, answer, replaced):
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))
    for stream in (sys.stdin, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    assert "Replace other.penname?" in cli(*COMMANDS["learn"], "other.penname")[2]
    assert (Style.load("other.penname").passages != narrator.passages) == replaced


def test_a_study_replaces_no_file_of_the_users(cli, files):
    (files / "targets.csv").write_text("text\n" + (files / "sample.txt").read_text().replace('"', ""))
    before = (files / "targets.csv").read_bytes()
    study = ["study", "scaling", "--quick", "--out", "."]
    assert "is an input" in cli(*study, "--corpus", "sample.txt", "--prompts", "targets.csv")[2]
    assert "no study's" in cli(*study, "--corpus", "sample.txt")[2]
    assert (files / "targets.csv").read_bytes() == before


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
@pytest.mark.parametrize("arguments", [["--help"], ["styles", "--json"]])
def test_no_room_for_the_output_gets_one_line(files, arguments):
    import resource

    with open("out", "w") as out:
        done = subprocess.run(
            [sys.executable, "-B", "-m", "penname", *arguments],
            stdout=out,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
        )
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "Cannot write the output" in done.stderr
