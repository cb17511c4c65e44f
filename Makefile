PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
PEERS := .venv-peers
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal
# Without bytecode, each test run compiles the tests and the harness anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo quick test lint docs manual install results bench same-code

demo: $(INSTALLED)
	$(BIN)/factbench demo --db demo.db

quick: $(INSTALLED)
	FACTBENCH_DATA= $(PYTEST) -p quick

test: $(INSTALLED)
	$(PYTEST)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(INSTALLED)
	$(BIN)/python docs/write_api.py

manual: $(INSTALLED)
	$(BIN)/mkdocs build --strict
	@echo "Open build/manual/index.html. Its search needs a server: run $(BIN)/mkdocs serve"

install: $(INSTALLED)

results: $(INSTALLED)
	PATH="$(CURDIR)/$(BIN):$$PATH" benchmarks/results.sh

bench: $(INSTALLED) $(PEERS)/installed
	LM_EVAL=$(PEERS)/bin/lm_eval $(BIN)/python -m benchmarks.speed $(ROWS)

same-code: $(INSTALLED)
	$(BIN)/python -m benchmarks.same_code $(OLD)

# The same torch and transformers as ours, so that only the harnesses differ.
$(PEERS)/installed: constraints.txt
	$(PYTHON) -m venv $(PEERS)
	grep -E '^(torch|transformers|tokenizers)==' constraints.txt >$(PEERS)/constraints.txt
	$(PEERS)/bin/pip install --quiet --constraint $(PEERS)/constraints.txt 'lm-eval[hf]==0.4.13'
	touch $@

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
