"""No output option costs anyone a file, and a full disk gets one line."""

import os
import subprocess
import sys

import pytest
import safetensors.numpy

from penname.support import outputs
from penname.text.plain_voice import write_voice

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
    (tmp_path / "site.html").write_text("<!doctype html>\n<p>My own page.</p>\n")
    (tmp_path / "novel.docx").write_bytes(b"PK\x03\x04\0\0")
    (tmp_path / "notes.penname").write_text("Only its name is a style's.\n")
    (tmp_path / "model.safetensors").write_bytes(safetensors.numpy.save({}, {"format": "pt"}))
    (tmp_path / "alias.penname").symlink_to(narrator.save(name="saved"))
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("command", COMMANDS)
def test_no_output_replaces_an_input_a_saved_style_or_another_kind_of_file(cli, files, command):
    before = contents(files)
    targets = ["sample.txt", "link.txt", "draft.md", "site.html", "novel.docx", "notes.penname", "home"]
    for target in [*targets, "model.safetensors", "alias.penname", "home/styles/saved.penname", "draft.md/x"]:
        code, _, err = cli(*COMMANDS[command], target)
        assert code != 0 and target in err and len(err.splitlines()) == 1, target
    assert contents(files) == before


def test_a_file_that_a_sample_folder_links_to_is_an_input(cli, files):
    (files / "folder").mkdir()
    (files / "folder" / "a.txt").symlink_to(files / "sample.txt")
    (files / "folder" / "loop").symlink_to(files / "folder")
    assert "is an input" in cli("rewrite", "draft.md", "--style", "folder", "-o", "sample.txt")[2]


def test_a_draft_on_stdin_is_an_input(files):
    command = [sys.executable, "-m", "penname", "rewrite", "-", "--style", "sample.txt", "-o", "draft.md"]
    with open("draft.md") as draft:
        assert "is an input" in subprocess.run(command, stdin=draft, capture_output=True, text=True).stderr


def test_each_command_may_replace_its_own_output(cli, files):
    for command in (COMMANDS["learn"], COMMANDS["show"]):
        assert cli(*command, command[0])[0] == cli(*command, command[0])[0] == 0
    write_voice(files / "voice", ["A reply."], model="any")
    outputs.check_output("voice", outputs.VOICE)
    outputs.check_output("draft.md", outputs.text_like("other.md"), ["other.md", "sample.txt"])


def test_a_study_replaces_no_file_of_the_users(cli, files):
    (files / "targets.csv").write_text("text\n" + (files / "sample.txt").read_text().replace('"', ""))
    before = (files / "targets.csv").read_bytes()
    study = ["study", "scaling", "--quick", "--out", "."]
    assert "already uses it" in cli(*study, "--corpus", "sample.txt", "--prompts", "targets.csv")[2]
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
