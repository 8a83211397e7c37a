import io
import json
import re

import pytest
from corpus.sample_files import word

from penname import Span
from penname.cli.explain import explain

SPANS = [Span("[red]\x1b[2J"), Span(" upon", 2.5, 1, preferred=" on"), Span(" th'", plain=" the")]


@pytest.fixture
def saved(home, narrator, seafarer):
    narrator.save(name="narrator")
    seafarer.save(name="seafarer")


def test_explain_in_a_pipe_is_a_table(capsys, monkeypatch):
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    explain(SPANS)
    out = capsys.readouterr().out
    assert out.startswith("[red]\\x1b[2J upon th'\n")
    assert re.search(r"(?m)^upon +\+2.5 +1-gram +on$", out)
    assert "spelling of the" in out
    assert "\x1b" not in out


def test_explain_on_a_terminal_is_coloured(capsys, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    explain(SPANS)
    out = capsys.readouterr().out
    assert "\x1b[1;4;32m upon" in out
    assert "\x1b[35m th'" in out
    assert re.sub(r"\x1b\[[\d;]*m", "", out).startswith("[red]\\x1b[2J upon‹on› th'\n")


def test_json_has_the_spans_of_a_real_model(cli, examples):
    arguments = ("Describe a storm.", "-s", examples / "narrator.txt", "--seed", 0, "--max-tokens", 12)
    result = json.loads(cli("write", *arguments, "--explain", "--json")[1])
    assert "".join(span["text"] for span in result["spans"]) == result["text"]
    assert any(span["preferred"] for span in result["spans"])


def test_write_needs_a_prompt_or_a_manuscript(scripted_cli, tmp_path):
    (tmp_path / "empty.txt").write_text("\n")
    assert "--continue" in scripted_cli("write")[2]
    assert "empty" in scripted_cli("write", "--continue", tmp_path / "empty.txt")[2]


@pytest.mark.parametrize("direction", [(), ("A storm comes.",)])
def test_continue_reads_the_tail_that_fits(scripted_cli, scripted, saved, tmp_path, direction):
    pages = ["It was Ottoline who owned th' boat."]
    pages += [f"On day {n} th' mate saw Barnaby haulin' th' nets." for n in range(400)]
    path = tmp_path / "book.txt"
    path.write_text("\n\n".join(pages) + "\n")
    scripted.context_length, scripted.answer = 900, lambda prompt: " Then came the wind and the rain."
    code, out, _ = scripted_cli("write", *direction, "--continue", path, "-s", "seafarer", "--seed", 0)

    [job] = scripted.jobs
    seen = job.prompt[-1]["content"] if direction else job.prompt
    assert code == 0
    assert seen.startswith("[Earlier pages tell of Ottoline.]\n\nOn day")
    assert "On day 399 the mate saw Barnaby hauling the nets." in seen
    assert seen.endswith(direction[0] if direction else "nets.")
    assert job.sampling.max_tokens == 300
    assert "th'" in out
    assert path.read_text() == "\n\n".join(pages) + "\n"


def test_continue_reads_a_word_files_block_quotation(scripted_cli, scripted, tmp_path):
    path = tmp_path / "book.docx"
    path.write_bytes(word(edit=lambda document: document.add_paragraph("Come at once.", "Quote")))
    assert scripted_cli("write", "--continue", path)[0] == 0
    assert scripted.jobs[0].prompt.endswith("\n\nCome at once.")


@pytest.mark.parametrize("choice", [("--where", "a=b"), ("--from", "Todd"), ("--dialogue",)], ids=str)
def test_a_choice_of_passages_needs_a_sample_to_choose_from(scripted_cli, scripted, saved, choice):
    for command in (
        ("write", "Hello"),
        ("write", "Hello", "-s", "narrator=0.5", "-s", "seafarer", "--speech", "seafarer"),
        ("show", "narrator"),
    ):
        code, out, err = scripted_cli(*command, *choice)
        assert (code, out, scripted.jobs) == (1, "", [])
        assert f"Cannot use {choice[0]}" in err


def test_a_choice_of_passages_applies_to_the_one_sample_among_saved_styles(
    scripted_cli, scripted, saved, tmp_path
):
    said = [f"We shall have the boat out by {hour}, if the wind holds fair." for hour in range(1, 9)]
    novel = tmp_path / "novel.txt"
    novel.write_text("\n\n".join(f'"{words}" The zebra looked on.' for words in said))
    assert scripted_cli("write", "Hello", "-s", "narrator", "--speech", novel, "--dialogue")[0] == 0
    assert [style.passages for style, _ in scripted.jobs[0].speech.styles] == [tuple(said)]


@pytest.fixture
def chat(scripted_cli, monkeypatch):
    def run(lines, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines)))
        return scripted_cli("chat", *arguments)

    return run


def said(job):
    return [each["content"] for each in job.prompt if each["role"] != "system"]


def test_chat_remembers_in_plain_spelling(chat, scripted, saved):
    scripted.answer = lambda prompt: "Mind the rope and the sail."
    code, out, _ = chat(
        ["Hello", "", "/style none", "Again", "/clear", "Anew", "/quit", "Unread"],
        "-s",
        "seafarer",
        "--no-priming",
    )
    assert code == 0
    assert "th'" in out.splitlines()[0]
    assert out.splitlines()[1:] == ["Mind the rope and the sail."] * 2
    assert list(map(said, scripted.jobs)) == [
        ["Hello"],
        ["Hello", "Mind the rope and the sail.", "Again"],
        ["Anew"],
    ]


def test_chat_commands_change_the_steering_and_errors_do_not(chat, scripted, saved):
    mistakes = ["/strength much", "/strength nan", "/style nobody", "/style 'open", "/dance", "word " * 3000]
    code, _, err = chat(
        ["/help", "/style narrator=0.7 seafarer=0.3", "/strength 1.5", *mistakes, "Hello"], "--no-priming"
    )
    [job] = scripted.jobs
    assert (code, err.count("Error:"), said(job)) == (0, len(mistakes), ["Hello"])
    assert (job.steering.strength, [weight for _, weight in job.steering.parts]) == (1.5, [0.7, 0.3])
    assert "/clear" in err


def test_chat_forgets_the_oldest_turns_to_fit(chat, scripted):
    scripted.context_length = 400
    chat([f"This is message number {n}." for n in range(30)], "--max-tokens", 50, "--system", "Be brief.")
    last = scripted.jobs[-1]
    assert last.prompt[0]["content"] == "Be brief."
    assert said(last)[-3:] == ["This is message number 28.", "Very well.", "This is message number 29."]
    assert len(last.prompt_tokens) <= 350


def test_ctrl_c_stops_a_reply_and_not_the_chat(chat, scripted):
    def answer(prompt):
        if prompt[-1]["content"] == "First":
            raise KeyboardInterrupt
        return "Here\x1b[2J."

    scripted.answer = answer
    assert chat(["First", "Second"])[:2] == (0, "\nHere\\x1b[2J.\n")
    assert scripted.jobs[0].cancelled
