PYTHON ?= python3
BIN := .venv/bin
UV := $(shell command -v uv || echo .tools/bin/uv)

.PHONY: setup demo test test-quick lint openapi constraints bench bench-peers

setup: .venv/installed

demo: setup
	$(BIN)/groundscore score examples/support-bot.jsonl --system demo

test: setup
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile

test-quick: setup
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile -m "not slow"

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

openapi: setup
	$(BIN)/python -m groundscore_service.openapi > openapi.yaml

constraints: | $(UV)
	$(UV) pip compile --quiet --universal --all-extras --no-header --no-annotate --python-version 3.11 \
		pyproject.toml --output-file constraints.txt

bench: setup
	$(BIN)/python -m benchmarks.speed.features

bench-peers: setup
	UV=$(UV) $(BIN)/python -m benchmarks.peers.compare

.venv/installed: pyproject.toml constraints.txt | $(UV)
	test -x $(BIN)/python || $(UV) venv --quiet --python $(PYTHON) .venv
	$(UV) pip install --quiet --compile-bytecode --python .venv --constraint constraints.txt --editable '.[test,lint]'
	$(BIN)/python -m compileall -q application cli client core migrations schemas service workers
	touch $@

# Some systems have Python with pip but no venv, and some the other way round.
.tools/bin/uv:
	$(PYTHON) -m pip install --quiet --target .tools uv || ($(PYTHON) -m venv .tools && .tools/bin/pip install --quiet uv)
