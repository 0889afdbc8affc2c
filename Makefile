PYTHON ?= python3
BIN := .venv/bin
SAMPLE := examples/synthetic_lease_law_comments.csv

.PHONY: demo test bench

demo: .venv/core
	$(BIN)/yeoron run $(SAMPLE) -o demo --title "임대차 3법 댓글" \
		--note "합성(synthetic) 예시입니다. 댓글, 기사 제목, 매체는 모두 지어낸 것입니다."

# One thread a process: waiting threads spin, and take the other processes' cores.
test: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile

bench: .venv/bench
	$(BIN)/python benchmarks/scaling.py start
	$(BIN)/python benchmarks/sweep.py $(BENCH)

.venv/core: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev: .venv/core
	$(BIN)/pip install --quiet torch==2.13.0 --editable '.[dev]'
	touch $@

.venv/bench: .venv/core
	$(BIN)/pip install --quiet torch==2.13.0 --editable '.[bench]'
	touch $@
