"""Shared fixtures: real tokenizers, a real model, and the example styles."""

import os
from pathlib import Path

import pytest

import penname
from penname.writer import priming
from penname.writer.priming import excerpts_of
from penname.writer.reader import Reader

IS_ABLE = Reader.is_able
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
EXAMPLES = Path(__file__).parent.parent / "examples"


@pytest.fixture(scope="session", autouse=True)
def _own_home(tmp_path_factory):
    """No test sees the user's saved styles or model."""
    os.environ["PENNAME_HOME"] = str(tmp_path_factory.mktemp("home"))
    os.environ["PENNAME_MODEL"] = MODEL
    os.environ.pop("PENNAME_JUDGE", None)


@pytest.fixture(scope="session", autouse=True)
def _short_priming():
    """Two passages take the same path as eight, in a third of the time."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(priming, "excerpts_of", lambda style: excerpts_of(style)[:2])
        yield


@pytest.fixture(scope="session", autouse=True)
def _no_reading():
    """The test models cannot read a request. This spares each of them the trial that shows it."""

    def unable(reader, engine):
        return False
        yield

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Reader, "is_able", unable)
        yield


@pytest.fixture
def reading(monkeypatch):
    """Models are tried as readers, as they are for users. Their claims are left unjudged."""
    monkeypatch.setattr("penname.writer.claims._judge", lambda language: None)
    monkeypatch.setattr(Reader, "is_able", IS_ABLE)


@pytest.fixture
def full_priming(monkeypatch):
    """As many passages as users get."""
    monkeypatch.setattr(priming, "excerpts_of", excerpts_of)


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty PENNAME_HOME for one test."""
    monkeypatch.setenv("PENNAME_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def examples():
    return EXAMPLES


@pytest.fixture(scope="session")
def narrator():
    return penname.Style.from_files(EXAMPLES / "narrator.txt")


@pytest.fixture(scope="session")
def seafarer():
    return penname.Style.from_files(EXAMPLES / "seafarer.txt")


@pytest.fixture(scope="session")
def writer():
    return penname.load(MODEL, device="cpu")


@pytest.fixture(scope="session")
def tokenizer():
    """A byte-level BPE tokenizer."""
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(MODEL, padding_side="left")


@pytest.fixture
def cli(monkeypatch, capsys, request):
    """Run `penname ARGS...` in this process, and return (exit code, stdout, stderr).

    The test model is loaded once, not by each command.
    """
    import logging

    from penname.cli import main, options

    open_model = options.Model.open
    monkeypatch.setattr(
        options.Model,
        "open",
        lambda model: request.getfixturevalue("writer") if model == options.Model() else open_model(model),
    )
    monkeypatch.setattr(logging.getLogger("penname"), "handlers", [])
    monkeypatch.setattr(logging.getLogger("penname"), "propagate", True)

    def run(*args):
        monkeypatch.setattr("sys.argv", ["penname", *map(str, args)])
        with pytest.raises(SystemExit) as stop:
            main()
        return (stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def scripted(tokenizer):
    from engines.scripted import Scripted

    return Scripted(tokenizer)


@pytest.fixture
def scripted_cli(cli, scripted, monkeypatch):
    monkeypatch.setattr("penname.cli.options.Model.open", lambda model: penname.Writer(scripted))
    return cli


@pytest.fixture(scope="session")
def sentencepiece():
    """A SentencePiece tokenizer."""
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained("google-t5/t5-small", padding_side="left")


@pytest.fixture(scope="session", params=["tokenizer", "sentencepiece"])
def any_tokenizer(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def bias():
    """What the public processor adds after a history, which is token ids or text."""
    import torch

    from penname.engines.transformers import logits_processor

    def measure(style, tokenizer, history, **options):
        if isinstance(history, str):
            history = tokenizer.encode(history, add_special_tokens=False)
        processor = logits_processor(style, tokenizer, **options)
        return processor(torch.tensor([history], dtype=torch.long), torch.zeros(1, len(tokenizer)))[0].numpy()

    return measure
