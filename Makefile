PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
BIN := .venv/bin

.PHONY: install demo test lint test-local test-cluster test-distribution benchmark java

install: java .venv/installed

java:
	@"$${JAVA_HOME:+$$JAVA_HOME/bin/}java" -version >/dev/null 2>&1 || { \
	  echo "Spark needs Java 17 or later: install it, for example with 'apt install default-jre-headless'." >&2; \
	  exit 1; }

.venv/installed: pyproject.toml constraints.txt .python-version
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	echo 猫が鳴く。 | $(BIN)/semmap relations >/dev/null  # compiles the parser
	touch $@

demo: install
	$(BIN)/semmap demo --out out/demo

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# Installing and packing mostly use one core, so they run beside the other tests.
test: install lint
	$(MAKE) --jobs 2 test-local test-cluster

test-local: install
	$(BIN)/pytest --ignore tests/pipeline/test_cluster.py

test-cluster: test-distribution
	$(BIN)/pytest tests/pipeline/test_cluster.py

test-distribution: install
	deploy/test-distribution.sh

benchmark: install
	$(BIN)/python -m benchmarks $(ARGS)
