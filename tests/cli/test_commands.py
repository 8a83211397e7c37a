import json
import os
import signal
import socket
import subprocess
import sys
from functools import partial

import pytest

from penname import Style
from penname.text.plain_voice import plain_voice, shipped_voice

PENNAME = [sys.executable, "-m", "penname"]


def test_learn_list_write_and_delete(cli, home, examples, writer, seafarer):
    assert cli("learn", examples / "seafarer.txt", "--name", "sea")[0] == 0
    assert [(row["name"], row["language"]) for row in json.loads(cli("styles", "--json")[1])] == [
        ("sea", "en")
    ]

    expected = writer.write("Describe rain.", seafarer, seed=2, max_tokens=8).text
    command = ["write", "Describe rain.", "--seed", 2, "--max-tokens", 8]
    assert cli(*command, "--style", "sea")[:2] == (0, expected + "\n")
    assert json.loads(cli(*command, "--style", examples / "seafarer.txt", "--json")[1])["text"] == expected

    assert cli("styles", "--delete", "sea")[0] == 0
    assert cli("styles", "--json")[1] == "[]\n"


def test_repeated_styles_blend(cli, home, writer, narrator, seafarer):
    narrator.save(name="a")
    seafarer.save(name="b")
    blend = 0.3 * narrator + 0.7 * seafarer - 0.5 * Style.load("assistant")
    styles = ["-s", "a=0.3", "-s", "b=0.7", "-s", "assistant=-0.5"]
    out = cli("write", "Describe rain.", *styles, "--seed", 2, "--max-tokens", 8)[1]
    assert out == writer.write("Describe rain.", blend, seed=2, max_tokens=8).text + "\n"


def test_one_damaged_style_does_not_hide_the_others(cli, home, narrator):
    narrator.save(name="good")
    (home / "styles" / "bad.penname").write_bytes(b"junk")
    code, out, _ = cli("styles")
    assert code == 0
    assert "damaged" in out.splitlines()[0]
    assert "words" in out.splitlines()[1]


def test_calibrate_replaces_the_plain_voice_until_reset(cli, home, narrator, tokenizer, bias, monkeypatch):
    monkeypatch.setattr("penname.writer.calibration._MAX_TOKENS", 80)
    before = bias(narrator, tokenizer, "I")
    assert cli("calibrate", "--words", 50)[0] == 0
    assert json.loads((home / "voice.jsonl").read_text().splitlines()[0])["label"] == "model-written"
    assert (bias(narrator, tokenizer, "I") != before).any()
    assert cli("calibrate", "--reset")[0] == 0
    assert plain_voice() is shipped_voice()


def test_the_shipped_voice_has_100_000_words():
    assert sum(len(passage.split()) for passage in shipped_voice().passages) >= 100_000


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (None, "missing.txt", "missing.txt"),
        (None, "nobody", "penname styles"),
        (b"", "empty.txt", "empty.txt"),
        (bytes(range(256)) * 20, "binary.txt", "binary.txt"),
        (b"Far too short.", "short.txt", "the least is 50"),
        (b"junk", "damaged.penname", "damaged"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_a_bad_style_gets_one_line(cli, tmp_path, monkeypatch, content, name, message):
    monkeypatch.chdir(tmp_path)
    if content is not None:
        (tmp_path / name).write_bytes(content)
    code, out, err = cli("write", "Hello", "--style", name)
    assert (code, out, len(err.splitlines())) == (1, "", 1)
    assert message in err


@pytest.mark.parametrize(
    "option", [["--strength", "11"], ["--strength", "nan"], ["--strength", "much"], ["--nope"]]
)
def test_a_bad_option_gets_one_line(cli, option):
    code, out, err = cli("write", "Hello", *option)
    assert code != 0
    assert (out, len(err.splitlines())) == ("", 1)


def test_an_unknown_model_gets_one_line(cli):
    code, _, err = cli("write", "Hello", "--model", "not a model/at all")
    assert (code, len(err.splitlines())) == (1, 1)
    assert "Check the name" in err


def test_no_network_gets_one_line(tmp_path):
    # The Hub's client retries, but need not wait in between.
    impatient = "import time; time.sleep = lambda _: None; from penname.cli import main; main()"
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))  # it never listens, so every connection is refused
        hub = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        env = {**os.environ, "HF_ENDPOINT": hub, "HF_HOME": str(tmp_path)}
        command = [sys.executable, "-c", impatient, "write", "Hello"]
        done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=600)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "cannot be reached" in done.stderr


def test_ctrl_c_ends_cleanly():
    command = [*PENNAME, "write", "Tell a very long story.", "--temperature", "0", "--no-brief"]
    # A background job ignores Ctrl-C, and so would its children.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=listen
    ) as process:
        assert process.stdout.read(1)
        process.send_signal(signal.SIGINT)
        _, err = process.communicate(timeout=60)
    assert process.returncode == 130
    assert not err.strip()


def test_help_learn_and_show_load_no_model_library(examples, home):
    sample = str(examples / "seafarer.txt")
    script = f"""
import sys
from penname.cli import app
for args in (["--help"], ["learn", {sample!r}, "--name", "sea"], ["show", "sea"]):
    app(args, standalone_mode=False)
sys.exit(sorted({{"torch", "transformers"}} & set(sys.modules)) or 0)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_learn_with_a_model_does_a_first_uses_work(scripted_cli, scripted, home, examples, seafarer):
    assert scripted_cli("learn", examples / "seafarer.txt")[0] == 0
    assert not scripted.jobs
    assert scripted_cli("learn", "seafarer", "--model", "any")[0] == 0
    assert seafarer.excerpts[0] in scripted.vocabulary.text(
        scripted.jobs[0].prompt_tokens[: scripted.jobs[0].primed]
    )
