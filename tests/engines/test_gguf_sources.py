"""`org/repo:Q4_K_M` and `ollama:NAME`."""

import hashlib
import json

import pytest
from engines import gguf_files

import penname
from penname import PennameError
from penname.engines.llamacpp.sources import find_gguf

FILES = [
    "m-Q4_0_4_4.gguf", "model-Q4_0.gguf", "m.q4_k_m.gguf", "m-UD-Q4_K_XL.gguf", "m-IQ4_XS.gguf",
    "m-BF16.gguf", "mmproj-F16.gguf", "model-of-text-F16.gguf", "Q6_K/m-00001-of-00002.gguf", "README.md",
    "mtp-Q4_0.gguf", "dflash-m-F16.gguf", "drafts/eagle3-Q4_K.gguf", "imatrix-F16.gguf",
]  # fmt: skip
CHAT = [
    {"role": role, "content": text}
    for role, text in [("system", "S"), ("user", "A"), ("assistant", "B"), ("user", "C")]
]


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parts")
    gguf_files.tiny(folder / "tiny-Q8_0.gguf", parts=4)
    return {f"Q8_0/{path.name}": path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def untemplated(tmp_path_factory):
    return gguf_files.tiny(tmp_path_factory.mktemp("bare") / "tiny.gguf", template=False).read_bytes()


@pytest.fixture
def pull(tmp_path, monkeypatch):
    """Store a model as Ollama does."""
    monkeypatch.setenv("OLLAMA_MODELS", str(tmp_path))
    (tmp_path / "blobs").mkdir()

    def store(name="registry.ollama.ai/library/tiny/latest", **blobs):
        layers = []
        for kind, data in blobs.items():
            digest = hashlib.sha256(data).hexdigest()
            (tmp_path / "blobs" / f"sha256-{digest}").write_bytes(data)
            layers.append({"mediaType": f"application/vnd.ollama.image.{kind}", "digest": f"sha256:{digest}"})
        manifest = tmp_path / "manifests" / name
        manifest.parent.mkdir(parents=True, exist_ok=True)
        manifest.write_text(json.dumps({"schemaVersion": 2, "layers": layers}))
        return manifest

    return store


@pytest.mark.parametrize(
    ("source", "file", "tag"),
    [
        ("org/m-GGUF:Q4_0", "model-Q4_0.gguf", "Q4_0"),
        ("hf.co/org/m-GGUF:q4_k_m", "m.q4_k_m.gguf", "Q4_K_M"),
        ("org/m-GGUF", "m.q4_k_m.gguf", "Q4_K_M"),
        ("org/m-GGUF:Q4_K_XL", "m-UD-Q4_K_XL.gguf", "Q4_K_XL"),
        ("org/m-GGUF:F16", "model-of-text-F16.gguf", "F16"),
        ("org/m-GGUF:m-BF16.gguf", "m-BF16.gguf", "m-BF16.gguf"),
    ],
)
def test_only_the_named_file_is_fetched(mock_hub, source, file, tag):
    mock_hub.repos["org/m-GGUF"] = {name: name.encode() for name in FILES}
    found = find_gguf(source)
    assert (found.path.read_text(), found.name) == (file, f"org/m-GGUF:{tag}")
    assert {path.rpartition("/")[2] for _, path in mock_hub.asked if "/resolve/" in path} == {file}


@pytest.mark.parametrize("tag", ["Q4_K", "Q4_XS", "Q6_K"])
def test_a_quantization_that_is_missing_or_not_whole_is_answered_with_the_others(mock_hub, tag):
    mock_hub.repos["org/m"] = dict.fromkeys(FILES, b"GGUF")
    with pytest.raises(PennameError, match=f"no whole GGUF file for {tag}. Choose one of BF16, F16, IQ4_XS"):
        penname.load(f"org/m:{tag}")


def test_a_closed_repository_is_reported(mock_hub):
    with pytest.raises(PennameError, match="no such model open to you"):
        penname.load("org/m:Q4_0")


def test_a_split_model_is_fetched_with_progress_and_then_needs_no_network(parts, mock_hub, caplog, capsys):
    mock_hub.repos["org/m"] = parts
    assert penname.load("org/m:Q8_0").write("Hello", max_tokens=2).completion_tokens == 2
    assert "Downloading org/m:Q8_0 (1 MB)." in caplog.text
    assert "Downloading" in capsys.readouterr().err
    mock_hub.asked.clear()
    assert penname.load("org/m:q8_0").model == "org/m:Q8_0"
    assert not mock_hub.asked


def test_a_download_that_was_cut_off_is_finished(parts, mock_hub):
    mock_hub.repos["org/m"] = parts
    last = max(find_gguf("org/m:Q8_0").path.parent.iterdir())
    last.resolve().unlink()
    find_gguf("org/m:Q8_0")
    assert last.read_bytes() == parts[f"Q8_0/{last.name}"]


@pytest.mark.parametrize(
    ("stored", "asked", "name"),
    [
        ("registry.ollama.ai/library/tiny/latest", "tiny", "tiny"),
        ("registry.ollama.ai/library/tiny/latest", "Library/Tiny:latest", "tiny"),
        ("registry.ollama.ai/library/tiny3.2/1b-q4_K_M", "tiny3.2:1b-q4_k_m", "tiny3.2:1b-q4_K_M"),
        ("registry.ollama.ai/ann/tiny/latest", "ann/tiny", "ann/tiny"),
        ("hf.co/org/m-GGUF/Q4_0", "hf.co/org/m-GGUF:Q4_0", "hf.co/org/m-GGUF:Q4_0"),
    ],
)
def test_ollamas_names(pull, stored, asked, name):
    pull(stored, model=b"this one", license=b"MIT")
    pull("registry.ollama.ai/library/tiny/other", model=b"another")
    found = find_gguf(f"ollama:{asked}")
    assert (found.path.read_bytes(), found.name) == (b"this one", f"ollama:{name}")


@pytest.mark.parametrize("listed", [False, True])
def test_a_newer_ollamas_manifest_beats_the_old_one(pull, tmp_path, listed):
    def as_blob(text):
        digest = hashlib.sha256(text.encode()).hexdigest()
        (tmp_path / f"blobs/sha256-{digest}").write_text(text)
        return digest

    runners = {runner: as_blob(pull(model=runner.encode()).read_text()) for runner in ("ggml", "llamacpp")}
    pull(model=b"old")
    children = [
        {"runner": name, "digest": f"sha256:{at}"} for name, at in ({"mlx": "0" * 64} | runners).items()
    ]
    link = tmp_path / "manifests-v2/ollama.com/library/tiny/latest"
    link.parent.mkdir(parents=True)
    digest = as_blob(json.dumps({"manifests": children})) if listed else runners["llamacpp"]
    link.symlink_to(tmp_path / f"blobs/sha256-{digest}")
    for asked in ("tiny", "ollama.com/library/tiny", "registry.ollama.ai/library/tiny:latest"):
        found = find_gguf(f"ollama:{asked}")
        assert (found.path.read_bytes(), found.name) == (b"llamacpp", "ollama:tiny")


def test_ollamas_usual_folder(pull, tmp_path, monkeypatch):
    pull(model=b"GGUF")
    monkeypatch.delenv("OLLAMA_MODELS")
    monkeypatch.setenv("HOME", str(tmp_path / "ann"))
    (tmp_path / "ann/.ollama").mkdir(parents=True)
    (tmp_path / "ann/.ollama/models").symlink_to(tmp_path)
    assert find_gguf("ollama:tiny").path.read_bytes() == b"GGUF"


def test_what_ollama_lacks_or_we_would_run_wrongly_is_refused(pull):
    for blobs, cause in [
        ({"tensor": b"1"}, "no GGUF file"),
        ({"model": b"1", "adapter": b"2"}, "an adapter"),
    ]:
        manifest = pull(**blobs)
        with pytest.raises(PennameError, match=cause):
            penname.load("ollama:tiny")
    with pytest.raises(PennameError, match=r"no model 'large' .* It has tiny\. Fetch it"):
        penname.load("ollama:large")
    for damaged in ("", "[]", '{"layers": [{"mediaType": "model", "digest": "../file"}]}'):
        manifest.write_text(damaged)
        with pytest.raises(PennameError, match="Run `ollama pull tiny` again"):
            penname.load("ollama:tiny")


def test_ollamas_template_serves_a_file_that_has_none(pull, untemplated, tiny_gguf):
    def prompt(**blobs):
        pull(**blobs)
        engine = penname.load("ollama:tiny").engine
        return engine.chat and engine.vocabulary.text(engine.encode(CHAT))

    vicuna = b"{{ .System }} USER: {{ .Prompt }} ASSISTANT: "
    assert prompt(model=untemplated, template=vicuna) == "S\n\nUSER: A\nASSISTANT: B</s>\nUSER: C\nASSISTANT:"
    assert prompt(model=tiny_gguf.read_bytes(), template=vicuna).endswith("user\nC\nassistant\n")
    assert prompt(model=untemplated, template=b"{{ .Prompt }}") is False
    with pytest.raises(PennameError, match=r"no format that llama\.cpp knows"):
        prompt(model=untemplated, template=b"Q: {{ .Prompt }} R:")
