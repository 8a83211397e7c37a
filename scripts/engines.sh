#!/usr/bin/env bash
# Build an environment for each engine, and run its tests against the real engine.
#
# usage: scripts/engines.sh [llamacpp|mlx|vllm|all] [pytest arguments]
#
# PENNAME_VENV     the environment that `make test` made (default: .venv)
# PENNAME_ENGINES  where the engines' environments go; delete it to start afresh (default: .venv-engines)
set -euo pipefail
cd "$(dirname "$0")/.."

python=${PENNAME_VENV:-.venv}/bin/python
folder=${PENNAME_ENGINES:-.venv-engines}

fail() {
    echo "scripts/engines.sh: $1" >&2
    exit 1
}

# Install penname, pytest and the packages given, but not torch or what needs it: llama.cpp and MLX must do without.
install() {
    local env=$1
    shift
    "$python" - >"$env/requirements.txt" <<'PYTHON'
import tomllib

with open("pyproject.toml", "rb") as file:
    needs = tomllib.load(file)["project"]["dependencies"]
print(*(need for need in needs if not need.startswith(("torch", "accelerate"))), sep="\n")
PYTHON
    "$env/bin/python" -m pip install --quiet --no-compile -r "$env/requirements.txt" pytest "$@"
    "$env/bin/python" -m pip install --quiet --no-deps --editable .
}

# `make test` runs xllamacpp's llama.cpp. This adds llama-cpp-python and llama-server, with no compiling.
build_llamacpp() {
    command -v micromamba >/dev/null ||
        fail "llama.cpp is installed from conda-forge with micromamba, which is not on PATH. Install micromamba."
    micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge \
        python=3.11 pip llama-cpp-python "llama.cpp=*=cpu*"
    install "$1" gguf
}

build_mlx() {
    "$python" -m venv "$1"
    install "$1" "mlx-lm>=0.32" "mlx[cpu]>=0.32; sys_platform == 'linux'"
}

# vLLM has no CPU build, and its wheel asks for gigabytes of CUDA. Its loader and sampler need only these.
build_vllm() {
    "$python" -m venv "$1"
    install "$1" torch==2.13.0 "transformers<5.26" "fastapi<0.137" hypothesis triton msgspec cachetools psutil \
        py-cpuinfo blake3 cbor2 cloudpickle pyzmq requests aiohttp pillow pybase64 openai uvloop orjson ijson \
        einops partial-json-parser jsonschema oss-harmony mistral-common
    "$1/bin/python" -m pip install --quiet --no-compile --no-deps vllm==0.35.0
}

check() {
    local engine=$1 env=$folder/$1 tests=("tests/engines/test_$1.py") started=$SECONDS
    shift
    if [[ ! -e $env/built ]]; then
        rm -rf "$env"
        "build_$engine" "$env"
        touch "$env/built"
        echo "$engine: built in $((SECONDS - started)) s"
    fi
    [[ $engine != llamacpp ]] || tests+=(tests/engines/test_llamacpp_processor.py tests/engines/test_llama_server.py)
    # PENNAME_TEST_ENGINE turns a skip for a missing engine into a failure.
    PATH=$env/bin:$PATH PENNAME_TEST_ENGINE=$engine "$env/bin/python" -m pytest "${tests[@]}" "$@"
}

case ${1:-all} in
llamacpp | mlx | vllm) engines=("$1") ;;
all) engines=(llamacpp mlx vllm) ;;
*) fail "There is no engine $1. Choose llamacpp, mlx, vllm or all." ;;
esac
[[ -x $python ]] || fail "Cannot find $python. Run \`make test\` first, or set PENNAME_VENV."
mkdir -p "$folder"
folder=$(cd "$folder" && pwd)
for engine in "${engines[@]}"; do
    check "$engine" "${@:2}"
done
