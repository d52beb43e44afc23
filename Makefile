PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo serve test test-windows lint docs bench

demo: $(BIN)/.installed
	rm -rf build/demo && mkdir -p build/demo
	$(BIN)/xpledger demo build/demo/demo.xpl

serve: $(BIN)/.installed
	rm -rf build/serve && mkdir -p build/serve
	$(BIN)/xpledger demo build/serve/demo.xpl > /dev/null
	$(BIN)/xpledger serve -c build/serve/demo.xpl $(SERVE_FLAGS)

test: $(BIN)/.installed-dev
	$(BIN)/pytest -n auto $(PYTEST_FLAGS)

# Needs Debian's wine, and micromamba to fetch conda-forge's Windows Python.
test-windows: $(BIN)/.installed-dev
	.ci/windows -n auto $(PYTEST_FLAGS)

lint: $(BIN)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Writes the command reference, and the output in each transcript, afresh.
docs: $(BIN)/.installed-dev
	$(BIN)/python -m tests.docs.refresh

bench: $(BIN)/.installed-dev
	$(BIN)/python -m tests.benchmarks $(BENCH_FLAGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

$(BIN)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e .
	$(BIN)/python -m compileall -q ledger cli web
	touch $@

$(BIN)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e ".[dev]"
	$(BIN)/python -m compileall -q ledger cli web
	touch $@ $(BIN)/.installed
