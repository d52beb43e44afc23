PYTHON ?= python3
BIN := .venv/bin

.PHONY: app demo serve test test-app test-app-windows test-windows lint docs pictures bench

# The one-folder application for this system, in dist/xpledger.
app: $(BIN)/.installed-app
	$(BIN)/pyinstaller --noconfirm --log-level WARN application/xpledger.spec

demo: $(BIN)/.installed
	rm -rf build/demo && mkdir -p build/demo
	$(BIN)/xpledger demo build/demo/demo.xpl

serve: $(BIN)/.installed
	rm -rf build/serve && mkdir -p build/serve
	$(BIN)/xpledger demo build/serve/demo.xpl > /dev/null
	$(BIN)/xpledger serve -c build/serve/demo.xpl --no-backups $(SERVE_FLAGS)

test: $(BIN)/.installed-dev
	$(BIN)/pytest -n auto $(PYTEST_FLAGS)

test-app: app
	$(BIN)/python application/smoke.py dist/xpledger/xpledger

# These two need Debian's wine, and micromamba to fetch conda-forge's Windows Python.
test-windows: $(BIN)/.installed-dev
	.ci/windows -n auto $(PYTEST_FLAGS)

test-app-windows: $(BIN)/.installed-dev
	.ci/windows-app

lint: $(BIN)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Writes the command reference, and the output in each transcript, afresh.
docs: $(BIN)/.installed-dev
	$(BIN)/python -m tests.docs.refresh

# Takes the manual's pictures of the web app afresh. It needs chromium.
pictures: $(BIN)/.installed-dev
	$(BIN)/python -m tests.docs.pictures

bench: $(BIN)/.installed-dev
	$(BIN)/python -m tests.benchmarks $(BENCH_FLAGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

$(BIN)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e .
	$(BIN)/python -m compileall -q ledger cli web
	touch $@

$(BIN)/.installed-app: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e ".[app]"
	touch $@ $(BIN)/.installed

$(BIN)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e ".[dev]"
	$(BIN)/python -m compileall -q ledger cli web
	touch $@ $(BIN)/.installed
