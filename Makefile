PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint fuzz bench openapi

# Start the service. Options go in ARGS: make run ARGS="--host 0.0.0.0"
run: .venv/.service
	@exec $(BIN)/rollbridge serve $(ARGS)

# One part only: make test ARGS="tests/server -k hidden"
test: .venv/.dev tools node_modules/.installed
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: .venv/.dev node_modules/.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint
	npm run --silent types

fuzz: .venv/.dev
	$(BIN)/pip install --quiet atheris
	$(BIN)/python tests/fuzz/notation.py -max_total_time=600
	$(BIN)/python tests/fuzz/macros.py -max_total_time=600

bench: .venv/.dev tools
	$(BIN)/pip install --quiet d20 'psycopg[binary]'
	npm install --prefix tests/bench --no-package-lock --no-audit --no-fund
	$(BIN)/python -m tests.bench $(ARGS)

# Write openapi.yaml anew from the routes and types.
openapi: .venv/.service
	$(BIN)/python -m rollbridge.server.openapi openapi.yaml

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo 'Rollbridge needs Python 3.11 or newer. Install it, and name it: make run PYTHON=python3.11'; exit 1; }
	$(PYTHON) -m venv .venv

.venv/.service: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ .venv/.service

.PHONY: tools
tools:
	@sh tests/install-tools.sh

node_modules/.installed: package.json | tools
	npm install --no-package-lock --no-audit --no-fund
	@touch $@
