import sys

import pytest

import penname
from penname import PennameError
from penname.engines.llamacpp import library


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("", {}, "name is empty"),
        ("some/model", {"engine": "onnx"}, "no engine 'onnx'"),
        ("some/model", {"engine": "vllm"}, "pass its URL"),
        ("some/model", {"engine": "llamacpp"}, r"opens a \.gguf file"),
        ("some/model", {"engine": "openai"}, r"opens an http\(s\) URL"),
        ("model.gguf", {"engine": "mlx"}, "opens a Hub id or a folder"),
        ("model.gguf", {"tokenizer": "other"}, "tokenizer .* for a URL only"),
        ("some/model", {"model": "other"}, "for a URL only"),
        ("some/model", {"api_key": "key"}, "for a URL only"),
        ("model.gguf", {"precision": "int8"}, "precision with the engine llamacpp"),
        ("some/model", {"engine": "mlx", "precision": "float32"}, "precision with the engine mlx"),
        ("http://", {"precision": "int8"}, "precision with the engine openai"),
        ("ollama:llama3", {"engine": "transformers"}, "opens a Hub id or a folder"),
        ("no-such.gguf", {}, "No such file"),
        (__file__, {}, "not a GGUF file"),
        ("http://", {"device": "cpu"}, "device for a URL"),
        ("http://", {}, "Pass a URL like"),
        ("ftp://host.invalid/v1", {}, "Pass a URL like"),
        ("http://host.invalid:port/v1", {}, "Pass a URL like"),
    ],
)
def test_what_does_not_fit_is_refused(source, options, message):
    with pytest.raises(PennameError, match=message):
        penname.load(source, **options)


def test_a_missing_engine_names_its_extra(tmp_path, monkeypatch):
    monkeypatch.setattr(library, "functions", library.functions.__wrapped__)
    monkeypatch.setitem(sys.modules, "llama_cpp", None)
    monkeypatch.setitem(sys.modules, "xllamacpp", None)
    monkeypatch.setitem(sys.modules, "mlx.core", None)
    (tmp_path / "model.GGUF").write_bytes(b"GGUF")
    with pytest.raises(PennameError, match=r"\[llamacpp\]"):
        penname.load(tmp_path / "model.GGUF")
    with pytest.raises(PennameError, match=r"\[mlx\]"):
        penname.load("mlx-community/some-model")
