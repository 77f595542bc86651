PYTHON ?= python3
# The release of PyTorch that the tests were run with.
TORCH ?= torch==2.13.0
EXTRAS ?= dev
BIN := .venv/bin

.PHONY: install demo test lint

install: .venv/installed

.venv/installed: setup.cfg pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet "$(TORCH)" --editable ".[$(EXTRAS)]"
	touch $@

demo: install
	$(BIN)/spacy-c2 link assets/demo.txt

test: install
	$(BIN)/python -m pytest -q

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
