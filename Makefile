ifeq ($(OS),Windows_NT)
PYTHON ?= python
SCRIPTS := Scripts
else
PYTHON ?= python3
SCRIPTS := bin
endif
VENV := .venv
BIN := $(VENV)/$(SCRIPTS)
PLAIN := $(VENV)/.plain
INSTALLED := $(VENV)/.installed
LOWEST := .venv-lowest
TYPES := build/browser-types
TO_TYPESCRIPT := npx --no -- openapi-typescript --default-non-nullable=false

# Without saved bytecode, every process that a test starts would compile torch and Ray anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow test-lowest lint lint-browser docs install

demo: $(PLAIN)
	$(BIN)/rhetorica parse examples/footbridge.txt --model en-small

# The test networks are too small to gain from threads, so two test files run at once instead.
test: $(INSTALLED)
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder -m "not slow"

test-slow: $(INSTALLED)
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile -m slow

# The plain install at the lowest versions that it declares, with the tests that need no extra.
test-lowest: $(LOWEST)/.installed
	$(LOWEST)/$(SCRIPTS)/pytest --quiet tests/migrations/test_models.py tests/tree \
		tests/models/neural/test_hub.py tests/models/neural/test_checksums.py \
		tests/cli/test_files.py tests/cli/test_inputs_kept.py tests/cli/test_streams.py \
		tests/files/formats/test_rs3.py tests/analysis/test_designs.py tests/cli/test_check_sheets.py

# The browser's code, against types that are made from the server's. Only this target needs Node.js.
lint-browser: node_modules/.package-lock.json $(INSTALLED)
	$(BIN)/python .ci/browser_schemas.py $(TYPES)
	$(TO_TYPESCRIPT) $(TYPES)/taken.json --output $(TYPES)/taken.d.ts
	$(TO_TYPESCRIPT) $(TYPES)/sent.json --output $(TYPES)/sent.d.ts
	$(TO_TYPESCRIPT) $(TYPES)/stored.json --output $(TYPES)/stored.d.ts
	npx --no biome ci
	npx --no tsc

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(INSTALLED)
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env --conf-dir docs --doctree-dir build/docs . site
	@echo Open site/index.html

install: $(INSTALLED)

# Most installed modules are never imported, and compiling them all takes minutes.
$(PLAIN): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --no-compile --editable .
	$(PYTHON) -c "open('$@', 'w')"

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --no-compile --editable ".[dev]"
	$(PYTHON) -c "open('$@', 'w')"

$(LOWEST)/.installed: pyproject.toml
	$(PYTHON) -m venv --clear $(LOWEST)
	$(PYTHON) .ci/lowest_versions.py > $(LOWEST)/versions.txt
	$(LOWEST)/$(SCRIPTS)/pip install --no-compile --constraint $(LOWEST)/versions.txt \
		--editable . pytest hypothesis
	$(PYTHON) -c "open('$@', 'w')"

node_modules/.package-lock.json: package.json
	npm install --no-package-lock --no-audit --no-fund
	$(PYTHON) -c "import os; os.utime('$@')"
