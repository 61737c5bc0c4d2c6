PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed

# Without saved bytecode, every process that a test starts would compile torch and Ray anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint install

demo: $(INSTALLED)
	$(BIN)/rhetorica parse examples/footbridge.txt

# The test networks are too small to gain from threads, so two test files run at once instead.
# Sorted by their number of tests, the few slow ones on Ray would come last and leave a core idle.
test: $(INSTALLED)
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(INSTALLED)

# Most installed modules are never imported, and compiling them all takes minutes.
$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --no-compile --editable ".[dev]"
	touch $@
