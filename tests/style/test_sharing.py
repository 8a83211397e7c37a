"""A shareable style holds nothing of its sample, and still has its voice."""

import json
from dataclasses import replace

import numpy as np
import pytest

from penname import PennameError, Style, Writer
from penname.corpus import Exchange
from penname.steering import Compiler
from penname.steering.methods import Contrast
from penname.style import to_bytes
from penname.text.words import bare_words

CLEAN = "A fire wants air and patience, and it will sulk if it is hurried."
SECRETS = ("I am divorcin' him.", "Th' code is four seven nine.", "I wuz embezzlin' from Wexmoor.") * 4


@pytest.fixture(scope="module")
def whole(seafarer):
    copied = " ".join(seafarer.plain_passages[3].split()[2:9])
    stand_in = f"{CLEAN} So I am divorcing him. It was seven. Ask at Wexmoor. Well, {copied}."
    private = {"sign_off": "Jethro", "never": ("Helen",), "exchanges": (Exchange("Aye, Helen."),)}
    private |= {"against": seafarer.passages[:9], "corrections": "# Jethro's own", "tuned": {"/Jethro/m": 2}}
    return replace(seafarer, passages=seafarer.passages + SECRETS, stand_ins=(stand_in,), **private)


@pytest.fixture(scope="module")
def shared(whole, tmp_path_factory):
    return Style.load(whole.shareable().save(tmp_path_factory.mktemp("shared") / "voice.penname"))


def test_it_holds_no_run_of_the_sample_and_nothing_private(whole, shared):
    text = to_bytes(shared).partition(b'{"against"')[2].decode()
    assert shared.stand_ins == (CLEAN,) and whole.copies.longest(text) < 5
    private = {"divorcing", "seven", "embezzling", "wexmoor", "jethro", "helen"}
    assert [word for word in bare_words(text) if word in private] == []
    assert (shared.passages, shared.exchanges, shared.against) == ((), (), None)


def test_a_run_that_spans_two_sentences_is_cleared_too():
    style = Style(("It was all there was to it and so we went on with it as well as we could.",))
    assert style.cleared(["That is all there was. To it and from it, then."]) == ("That is all there was.",)


def test_it_primes_with_its_stand_ins_and_respells(shared, scripted):
    scripted.answer = lambda prompt: "It is on the sea."
    assert Writer(scripted).write("Describe the tide.", shared).text == "It is on th' sea."
    assert CLEAN in [message["content"] for message in scripted.jobs[-1].prompt]


@pytest.mark.parametrize("stand_ins", [(), (CLEAN,)])
def test_its_counts_steer_as_the_sample_does(narrator, tokenizer, stand_ins):
    compiler = Compiler.of(tokenizer)
    own = compiler.tables(narrator, Contrast()).dense
    counted = compiler.tables(replace(narrator, stand_ins=stand_ins).shareable(), Contrast()).dense
    upon, your, kitchen = (tokenizer.encode(word)[0] for word in (" upon", " your", " kitchen"))
    assert counted[upon] > 1 and counted[your] < -1 and abs(counted[kitchen]) < 0.1
    moved = np.abs(counted) > 0.3
    assert moved.sum() > 100 and np.corrcoef(own[moved], counted[moved])[0, 1] > 0.9


def test_the_command_prints_all_that_the_file_holds_and_leaves_the_style(cli, home, tmp_path, whole):
    before = whole.save(name="me").read_bytes()
    code, out, _ = cli("learn", "me", "--shareable", "--never", "delve", "-o", tmp_path / "voice.penname")
    held = json.loads(b"{" + (tmp_path / "voice.penname").read_bytes().partition(b'{"against": null,')[2])
    assert code == 0 and held["never"] == ["delve"] and CLEAN in out
    assert {*bare_words(json.dumps([*filter(None, held.values())], ensure_ascii=False))} <= {*bare_words(out)}
    assert (home / "styles" / "me.penname").read_bytes() == before


def test_the_command_has_stand_ins_written_if_there_are_none(
    scripted_cli, scripted, home, tmp_path, narrator
):
    scripted.answer = lambda prompt: f"{CLEAN} {CLEAN}"
    narrator.save(name="me")
    assert scripted_cli("learn", "me", "--shareable", "-o", tmp_path / "voice.penname")[0] == 0
    assert CLEAN in Style.load(tmp_path / "voice.penname").stand_ins[0]


def test_it_is_shown_and_saved_under_a_name_but_learns_no_more(cli, home, examples, shared):
    assert cli("learn", shared.path, "--name", "theirs")[0] == cli("show", "theirs")[0] == 0
    assert Style.load("theirs").digest == shared.digest
    assert "no sample" in cli("learn", examples / "narrator.txt", "--add-to", "theirs")[2]
    assert "no sample" in cli("learn", "theirs", "--fresh")[2]
    with pytest.raises(PennameError, match="no sample"):
        shared.with_edit("Yes, indeed.", "Aye.")


def test_a_prompt_holds_stand_ins_and_rules_and_never_the_sample(cli, home, whole):
    whole.save(name="me")
    code, out, _ = cli("show", "me", "--prompt")
    assert code == 0 and whole.copies.longest(out) < 5
    assert all(each in out for each in (whole.respell(CLEAN), '"th\'" for "the"', '"Helen"', '"Jethro"'))
    assert not {"divorcin", "divorcing", "seven", "wexmoor"} & set(bare_words(out))
