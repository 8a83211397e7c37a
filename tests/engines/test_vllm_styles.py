"""The parts of the plug-in that need no vLLM."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from penname import Contrast, PennameError
from penname.engines.vllm.arguments import Arguments
from penname.engines.vllm.styles import ServedStyles
from penname.steering import Compiler
from penname.style.library import Library

SILENCING = ["logit_bias", "allowed_token_ids", "bad_words", "structured_outputs"]


@pytest.mark.parametrize("field", SILENCING)
def test_what_could_silence_the_model_is_refused_unless_the_style_is_open(monkeypatch, field):
    unset = dict.fromkeys([*SILENCING, "logprobs", "logprob_token_ids"])
    asked = SimpleNamespace(**unset | {field: [900], "extra_args": {"style": "ann"}})
    with pytest.raises(PennameError, match=f"Cannot use {field} with the style 'ann'"):
        Arguments.of(asked)
    monkeypatch.setenv("PENNAME_OPEN_STYLES", "ann")
    assert Arguments.of(asked).weights == {"ann": 1}


def test_a_style_is_served_as_it_is_now_or_as_it_last_compiled(tmp_path, tokenizer, narrator):
    compiler, path = Compiler.of(tokenizer), tmp_path / "ann.penname"
    path.write_bytes(b"not a style")
    served = ServedStyles(Library(tmp_path), compiler)
    with pytest.raises(PennameError, match="gone or damaged"):
        served.tables("ann", Contrast())
    for style in (narrator, replace(narrator, passages=narrator.passages[:10])):
        style.save(path)
        assert served.tables("ann", Contrast()) is compiler.tables(style, Contrast())
    path.unlink()
    assert served.tables("ann", Contrast()) is compiler.tables(style, Contrast())
