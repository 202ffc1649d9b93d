PYTHON ?= python3
BIN := .venv/bin
# torch stays out of the lock: its builds differ by platform, so no one list of hashes and dependencies fits.
TORCH := torch==2.13.0

.PHONY: install demo test quick lint docs lock

install: .venv/installed

.venv/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-deps --require-hashes -r requirements.lock
	$(BIN)/pip install --quiet $(TORCH)
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	$(BIN)/python -m compileall -q rule_pool gates prompts tasks flows ruleproof
	touch $@

demo: install
	$(BIN)/ruleproof demo

test: install
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

quick: install
	$(BIN)/pytest --numprocesses 2 -m "not server and not models"

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: install
	$(BIN)/python -m tests.command_reference > docs/commands.md

lock:
	echo transformers | uv pip compile - pyproject.toml --extra dev --extra postgres --universal --python-version 3.11 \
		--generate-hashes --no-header --no-annotate --quiet --output-file requirements.lock
