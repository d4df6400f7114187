PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint benchmark

demo: .venv/run.stamp
	mkdir -p demo
	$(BIN)/minehazard assess rockburst examples/tunnel.csv -o demo/tunnel.xlsx --report demo/tunnel.html

test: .venv/dev.stamp
	$(BIN)/python scripts/build_hook.py
	$(BIN)/pytest -q -n auto --dist loadfile

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/dev.stamp
	$(BIN)/python benchmarks/features.py

.venv/run.stamp: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

.venv/dev.stamp: .venv/run.stamp
	$(BIN)/pip install -q -c constraints.txt -e ".[dev]"
	touch $@
