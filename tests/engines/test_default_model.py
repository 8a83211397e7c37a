"""What runs when no model is named. The mock Hub serves tiny models under the real names."""

import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import penname
from penname import PennameError
from penname.engines import machine
from penname.engines.default_model import DEFAULT_GGUF, DEFAULT_MODEL, SMALL_MODEL, fetch_default
from penname.engines.llamacpp import LlamaCppEngine, library
from penname.engines.options import Loading
from penname.engines.transformers import TransformersEngine

GGUF_REPO = DEFAULT_GGUF.partition(":")[0]


@pytest.fixture(scope="module")
def folder(tmp_path_factory, tokenizer):
    from transformers import LlamaConfig, LlamaForCausalLM

    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    path = tmp_path_factory.mktemp("model")
    LlamaForCausalLM(LlamaConfig(vocab_size=len(tokenizer), **sizes)).save_pretrained(
        path, max_shard_size="4MB"
    )
    tokenizer.save_pretrained(path)
    return {each.name: each.read_bytes() for each in path.iterdir()}


@pytest.fixture
def hub(folder, tiny_gguf, mock_hub, monkeypatch):
    """On a machine with 16 GB and no GPU."""
    monkeypatch.delenv("PENNAME_MODEL")
    monkeypatch.setattr(machine, "free_memory", lambda: 16e9)
    for gpu in ("torch.cuda", "torch.mps"):
        monkeypatch.setattr(f"{gpu}.is_available", lambda: False)
    gguf = {"SmolLM3-Q4_K_M.gguf": tiny_gguf.read_bytes()}
    mock_hub.repos |= {DEFAULT_MODEL: folder, SMALL_MODEL: folder, GGUF_REPO: gguf}
    return mock_hub


def route(**options):
    chosen, _ = fetch_default(Loading(**options))
    return chosen.name, chosen.engine, chosen.device


@pytest.mark.parametrize("engine", [LlamaCppEngine, TransformersEngine])
def test_the_first_start_says_its_route_and_size_and_the_next_asks_no_network(hub, engine, caplog):
    if engine is TransformersEngine:
        del hub.repos[GGUF_REPO]
    penname.load()
    hub.asked.clear()
    writer = penname.load()
    assert (type(writer.engine), writer.model, hub.asked) == (engine, DEFAULT_MODEL, [])
    first, second = (record.message for record in caplog.records if record.message.startswith("Using"))
    assert second.startswith(f"Using {DEFAULT_MODEL} in ") and first.startswith(
        f"{second[:-1]}: downloading "
    )
    assert first.endswith(" MB.")
    assert writer.write("Hello", max_tokens=2).completion_tokens == 2


def test_what_is_downloaded_is_preferred(hub):
    assert route(engine="transformers") == route() == (DEFAULT_MODEL, "transformers", "cpu")
    assert route(engine="llamacpp") == route() == (DEFAULT_MODEL, "llamacpp", None)
    assert route(precision="bfloat16")[1] == "transformers"


def test_a_slower_route_says_why_it_was_taken_unless_it_was_asked_for(hub, monkeypatch, caplog):
    route(engine="transformers")
    assert "llama.cpp" not in caplog.text
    route()
    assert "Try `--engine llamacpp` once" in caplog.text
    monkeypatch.setattr(library, "functions", library.functions.__wrapped__)
    monkeypatch.setattr(library, "sys", SimpleNamespace(platform="win32"))
    assert route() == (DEFAULT_MODEL, "transformers", "cpu")
    assert "llama.cpp for Windows hides the functions that we call. Run `pip install" in caplog.text


def test_without_torch_the_default_model_runs_and_safetensors_are_refused(hub, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert penname.load().write("Hello", max_tokens=2, raw=True).completion_tokens == 2
    with pytest.raises(PennameError, match="without torch"):
        penname.load(SMALL_MODEL)


@pytest.mark.parametrize(
    ("memory", "expected"), [(12e9, ("transformers", "cuda")), (4e9, ("llamacpp", None))]
)
def test_a_card_that_holds_the_model_beats_llamacpp_on_the_cpu(hub, monkeypatch, memory, expected):
    monkeypatch.setattr("shutil.which", lambda name: name)
    monkeypatch.setattr(library.functions(), "llama_supports_gpu_offload", lambda: False)
    for name, value in {"is_available": True, "device_count": 1, "mem_get_info": (memory, memory)}.items():
        monkeypatch.setattr(f"torch.cuda.{name}", lambda *_, value=value: value)
    assert route()[1:] == expected


@pytest.mark.parametrize(
    ("free", "offered", "name"),
    [(4e9, True, DEFAULT_MODEL), (4e9, False, SMALL_MODEL), (2e9, True, SMALL_MODEL)],
)
def test_the_small_model_is_for_short_memory(hub, monkeypatch, caplog, free, offered, name):
    monkeypatch.setattr(machine, "free_memory", lambda: free)
    if not offered:
        del hub.repos[GGUF_REPO]
    assert route()[0] == name
    assert ("GB of free memory is too little" in caplog.text) == (name == SMALL_MODEL)


def test_with_no_network_and_nothing_downloaded_the_cause_is_named(hub, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(PennameError, match=f"{DEFAULT_MODEL}: it is not downloaded yet"):
        penname.load()


@pytest.mark.parametrize(
    "options",
    [
        {"precision": "int3"},
        {"device": "tpu"},
        {"engine": "onnx"},
        {"tokenizer": "other"},
        {"engine": "llamacpp", "precision": "int8"},
        {"engine": "llamacpp", "device": "tpu"},
    ],
)
def test_a_slip_is_found_before_any_download(hub, options):
    with pytest.raises(PennameError):
        penname.load(**options)
    assert not hub.asked


def system(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return Path(root)


@pytest.mark.parametrize(
    "files",
    [
        {
            "proc/self/cgroup": "0::/outer/own\n",
            "sys/fs/cgroup/outer/own/memory.max": "max\n",
            "sys/fs/cgroup/outer/own/memory.current": "10\n",
            "sys/fs/cgroup/outer/memory.max": "1000\n",
            "sys/fs/cgroup/outer/memory.current": "900\n",
            "sys/fs/cgroup/outer/memory.stat": "anon 600\nactive_file 100\ninactive_file 200\n",
        },
        {
            "proc/self/cgroup": "5:cpu,cpuacct:/docker/1\n4:memory:/docker/1\n",
            "sys/fs/cgroup/memory/memory.limit_in_bytes": "1000\n",
            "sys/fs/cgroup/memory/memory.usage_in_bytes": "900\n",
            "sys/fs/cgroup/memory/memory.stat": "inactive_file 5\ntotal_inactive_file 300\n",
        },
    ],
)
def test_a_containers_memory_limit_counts_and_its_file_cache_does_not(tmp_path, files):
    assert machine.free_memory(system(tmp_path, files)) == 400


@pytest.mark.parametrize(("quota", "cores"), [("max 100000", 3), ("150000 100000", 2)])
def test_cores_are_the_physical_ones_that_we_may_use(tmp_path, monkeypatch, quota, cores):
    siblings = "sys/devices/system/cpu/cpu{}/topology/thread_siblings_list"
    files = {siblings.format(cpu): f"{cpu % 4},{cpu % 4 + 4}\n" for cpu in range(8)}
    root = system(tmp_path, files | {"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/cpu.max": quota})
    monkeypatch.setattr("sys.platform", "linux")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2, 4, 5}, raising=False)
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    assert machine.cores(root) == cores
    monkeypatch.setenv("OMP_NUM_THREADS", "7")
    assert machine.cores(root) == 7
