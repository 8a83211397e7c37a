from types import SimpleNamespace

import pytest

pytest.register_assert_rewrite("engines.contract")


@pytest.fixture
def api(monkeypatch):
    """A mock endpoint, with no key in the environment and no pause between retries."""
    from engines.mock_api import MockApi

    monkeypatch.delenv("PENNAME_API_KEY", raising=False)
    monkeypatch.setattr("openai._base_client.INITIAL_RETRY_DELAY", 0)
    with MockApi() as server:
        yield server
        server.shutdown()


@pytest.fixture
def connect(api, tokenizer, monkeypatch):
    """`penname.load` on the mock, with the tokenizer and vocabulary that are already loaded."""
    import penname
    from penname.steering import Compiler

    vocabulary = Compiler.of(tokenizer).vocabulary
    api.decode = tokenizer.decode
    monkeypatch.setattr("penname.engines.openai.engine.Vocabulary", SimpleNamespace(of=lambda _: vocabulary))
    monkeypatch.setattr("penname.engines.openai.engine.load_tokenizer", lambda name: tokenizer)
    return lambda url=api.url, **options: penname.load(url, **options)


@pytest.fixture(scope="session")
def gguf_model(tmp_path_factory):
    """The test model as a GGUF file."""
    from engines import gguf_files

    return gguf_files.convert_test_model(tmp_path_factory.mktemp("gguf") / "model.gguf")


@pytest.fixture(scope="session")
def tiny_gguf(tmp_path_factory):
    from engines import gguf_files

    return gguf_files.tiny(tmp_path_factory.mktemp("gguf") / "tiny.gguf")


@pytest.fixture
def mock_hub(monkeypatch, tmp_path):
    from engines.mock_hub import serving

    with serving(monkeypatch, tmp_path / "hub") as server:
        yield server
