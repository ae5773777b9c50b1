PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo wiki test lint docs bench system-packages

demo: .venv/installed
	$(BIN)/wikibot run fixtures/demo-wiki.xml --as-of 2024-08-01
	$(BIN)/wikibot audit fixtures/demo-wiki.xml --as-of 2024-08-01 || [ $$? -eq 1 ]

wiki: .venv/installed system-packages
	$(BIN)/python -m tests.support.playground

test: .venv/installed-dev system-packages
	$(BIN)/python -m compileall -q wikibot
	$(BIN)/pytest -n 3 --dist worksteal $(ARGS)

lint: .venv/installed-dev node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx eslint .
	npx prettier --log-level warn --check "wikibot/*/script/*" "tests/**/*.js"
	npx tsc

docs: .venv/installed
	$(BIN)/python -m scripts.reference

bench: .venv/installed-bench system-packages
	$(BIN)/python -m bench $(ARGS)

system-packages:
	@sh tests/support/install-packages.sh

node_modules: package-lock.json | system-packages
	npm ci --silent
	touch $@

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-%: .venv/installed
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
