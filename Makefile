# Each target makes the virtual environment that it needs.
PYTHON ?= python3
VENV ?= .venv
TORCH ?= torch==2.13.0
BIN := $(VENV)/bin
# pip compiles nothing, so Python must keep what it compiles, or every start takes many times as long.
unexport PYTHONDONTWRITEBYTECODE

PROMPT ?= Describe a busy market.
STYLES ?= examples/seafarer.txt examples/narrator.txt
WRITE = $(BIN)/penname write "$(PROMPT)" --seed 0 --max-tokens 80

.PHONY: demo test lint test-engines bench

demo: $(VENV)/.installed
	@printf '\n--- plain ---\n'
	@$(WRITE)
	@for style in $(STYLES); do \
		printf '\n--- in the style of %s ---\n' $$style && $(WRITE) --style $$style || exit; \
	done

test: lint
	OMP_NUM_THREADS=1 $(BIN)/pytest -q --numprocesses 2 --dist loadfile

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test-engines: $(VENV)/.dev
	PENNAME_VENV=$(VENV) bash scripts/engines.sh $(or $(ENGINES),all)

bench: $(VENV)/.dev
	$(if $(CORPORA),,$(error Name a folder that holds quixote.txt: make bench CORPORA=path))
	$(BIN)/pip install --quiet --no-deps tokengrams
	$(BIN)/python -m benchmarks.default_model
	$(BIN)/python -m benchmarks.speed $(CORPORA)
	$(if $(GGUF),$(BIN)/python -m benchmarks.llamacpp $(GGUF) $(or $(LLAMA_BENCH),llama-bench))

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --no-compile $(TORCH) --editable .
	touch $@

$(VENV)/.dev: $(VENV)/.installed
	$(BIN)/pip install --quiet --no-compile --editable ".[dev]"
	touch $@
