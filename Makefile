PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test term lint bench
# Two installs into one environment must not overlap.
.NOTPARALLEL:

demo: .venv/installed
	$(BIN)/gramian demo demo

test: .venv/installed-test
	@# Under PYTHONDONTWRITEBYTECODE, every process that a test starts would compile these again.
	$(BIN)/python -m compileall -q grader exercises reference
	$(BIN)/pytest -q -n auto --maxprocesses 4

# Many more terms than `make test` plays. Another SEED plays others.
TERMS ?= 200
term: .venv/installed-test
	TERMS=$(TERMS) $(BIN)/pytest -q -s tests/term

lint: .venv/installed-lint .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-test
	$(BIN)/python benchmarks/bench.py

# pip compiles bytecode on one core, and for the libraries' own tests too, which is half its time.
# A library may ship a file that does not compile, which pip would pass over too.
define install
test -x $(BIN)/python || $(PYTHON) -m venv .venv
$(BIN)/python -m pip install -q --no-compile -e '$1'
$(BIN)/python -m compileall -qq -j0 -x /tests/ .venv/lib || true
touch $@
endef

.venv/installed: pyproject.toml
	$(call install,.)

.venv/installed-%: pyproject.toml
	$(call install,.[$*])
