PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo studio test test-long lint soak bench dist-check

demo: .venv/installed
	$(BIN)/logicpref rank examples/laptops.cpn --items examples/laptops.csv --top 7
	$(BIN)/logicpref why examples/laptops.cpn 'Kestrel 14' 'Osprey 14' --items examples/laptops.csv --verify

studio: .venv/installed-studio
	$(BIN)/logicpref studio $(FILE) $(if $(ITEMS),--items $(ITEMS))

test: .venv/installed-dev
	@bash .ci/install-browser
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist worksteal -m "not long"

test-long: .venv/installed-dev
	@bash .ci/install-browser
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist worksteal -m long

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

soak: .venv/installed-dev
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m tests.soak

dist-check: .venv/installed-dev
	bash .ci/dist-check

bench: .venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[bench]'
	$(BIN)/python -m benchmarks --write $(if $(DATA),--data $(DATA))

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@$(BIN)/python -m compileall -q logicpref
	@touch $@

.venv/installed-studio: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[studio]'
	@touch $@ .venv/installed

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@$(BIN)/python -m compileall -q logicpref
	@touch $@ .venv/installed .venv/installed-studio
