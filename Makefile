PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
CORE := pyproject.toml setup.py $(wildcard gym_gridplan/_core/*.pyx gym_gridplan/_core/*.pxd)

.PHONY: demo test test-checked lint levels

# Train a DRC on easy Sokoban with IMPALA, and evaluate it on levels that it has not seen.
demo: $(VENV)/installed-baselines
	run=runs/demo-$$(date +%Y%m%d-%H%M%S) && \
	$(BIN)/gym-gridplan train sokoban-easy --out $$run && \
	$(BIN)/gym-gridplan evaluate $$run --levels easy-test

test: $(VENV)/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 8

# The core's tests again, on a build that checks every memory access. It needs GCC.
test-checked: $(VENV)/installed-dev
	mkdir -p build/checked
	cp -R gym_gridplan build/checked/
	CFLAGS="-O1 -g0 -fsanitize=address,undefined -fno-sanitize-recover=all" \
	$(BIN)/python setup.py --quiet build_ext --force --build-lib build/checked --build-temp build/checked
	cd build/checked && \
	LD_PRELOAD="$$(gcc -print-file-name=libasan.so) $$(gcc -print-file-name=libstdc++.so)" \
	ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 PYTHONMALLOC=malloc PYTHONPATH=$$PWD \
	$(BIN)/pytest --numprocesses auto --maxprocesses 8 ../../tests/core \
	-k "not public_levels and not bundled_sets and not on_real_levels"

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(BIN):$$PATH" cython-lint gym_gridplan/_core  # it runs pycodestyle by name
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest --mypy-config-file pyproject.toml --ignore-disjoint-bases gym_gridplan._core

levels: $(VENV)/installed-baselines
	$(BIN)/python scripts/make_levels.py

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed-%: $(CORE) | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
