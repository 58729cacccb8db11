PYTHON ?= python3
VENV ?= .venv
OLDEST_PYTHON ?= python3.10
# $(call inside,VENV,RELEASE) runs a command with that ROCm and a stand-in for its PyTorch. Needs root.
inside = PATH="$$PWD/$(1)/bin:$$PATH" tests/tools/with-rocm$(2)
ROCM7 = $(call inside,.venv-rocm7,7)
PYTEST = -m pytest --numprocesses=auto --dist=worksteal $(PYTEST_FLAGS)
SELECT ?= not slow
IN_A_ROOT = python $(PYTEST) -m "not distribution and ($(SELECT))"

# `cases` and `corpus` use this machine's AMD GPU, ROCm and torch if it has one; `GPU=` simulates.
ifneq ($(filter cases corpus,$(MAKECMDGOALS)),)
GPU := $(shell PYTHONPATH=tests $(PYTHON) -m corpus.machine)
endif
KERNEL_VENV = $(if $(GPU),.venv-gpu,.venv-rocm7)
RUN_KERNELS = $(if $(GPU),PATH="$$PWD/.venv-gpu/bin:$$PATH",$(ROCM7))
TARGETS = $(if $(GPU),,--arch gfx942 gfx1100)

.PHONY: demo test test-rocm7 test-rocm6 test-oldest test-slow test-rocwmma lint fuzz docs cases \
  corpus bench toolchain clean

demo: $(VENV)/ready
	$(VENV)/bin/python tools/demo.py

test: $(VENV)/ready-for-tests
	PATH="$(abspath $(VENV))/bin:$$PATH" $(VENV)/bin/python $(PYTEST) -m "$(SELECT)"

test-rocm7: .venv-rocm7/ready
	$(ROCM7) $(IN_A_ROOT)

test-rocm6: .venv-rocm6/ready
	$(call inside,.venv-rocm6,6) $(IN_A_ROOT)

test-oldest: .venv-oldest/ready
	$(call inside,.venv-oldest,7) $(IN_A_ROOT)

test-slow:
	ROCM_PACKAGES=libhipblaslt-dev $(MAKE) test-rocm7 SELECT=slow

test-rocwmma:
	tests/tools/check-rocwmma

lint: $(VENV)/ready-for-tests
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy --strict hipbuild

fuzz: $(VENV)/ready-for-tests
	STALENESS_STEPS=40 $(MAKE) test-rocm7 PYTEST_FLAGS="-k random_changes"
	HYPOTHESIS_PROFILE=long $(VENV)/bin/python $(PYTEST) -m hypothesis tests/unit
	$(VENV)/bin/python -m benchmarks linearity

docs: $(VENV)/ready
	$(VENV)/bin/python tools/generate_reference.py
	$(VENV)/bin/python tools/generate_ptx_docs.py
	$(VENV)/bin/python tools/generate_api_docs.py

cases: $(KERNEL_VENV)/ready
	$(RUN_KERNELS) tests/tools/run-cases $(TARGETS)

corpus: $(KERNEL_VENV)/ready
	$(RUN_KERNELS) tests/tools/run-corpus $(PACKAGES) $(TARGETS) --keep build/corpus $(CORPUS_FLAGS)

bench: .venv-rocm7/ready
	$(ROCM7) python -m benchmarks $(ONLY)

toolchain:
	@PYTHON="$(PYTHON)" tools/install-toolchain

$(VENV)/ready: pyproject.toml | toolchain
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet --editable .
	touch $@

# hipbuild uses pip's internals, so this environment has the newest, and the other Python's own.
$(VENV)/ready-for-tests: $(VENV)/ready
	$(VENV)/bin/python -m pip install --quiet --upgrade pip
	$(VENV)/bin/python -m pip install --quiet --editable ".[test,lint,nvidia]"
	touch $@

# $(call with_torch,VENV,RELEASE,PYTHON)
define with_torch
	tests/tools/with-rocm$(2) $(3) -m venv $(1)
	$(inside) python -m pip install --quiet torch==2.13.0+cpu || \
	  $(inside) python -m pip install --quiet torch==2.13.0+cpu \
	    --extra-index-url https://download.pytorch.org/whl/cpu
	$(inside) python -m pip install --quiet --editable ".[test]"
	$(inside) python tests/tools/rocm-torch-standin >/dev/null
endef
WITH_TORCH = pyproject.toml $(wildcard tests/torch_standin/*.py tests/torch_standin/src/*.*)

.venv-rocm7/ready .venv-rocm6/ready: .venv-rocm%/ready: $(WITH_TORCH)
	$(call with_torch,$(@D),$*,$(PYTHON))
	touch $@

# The oldest setuptools that pyproject.toml allows.
.venv-oldest/ready: $(WITH_TORCH)
	$(call with_torch,$(@D),7,$(OLDEST_PYTHON))
	$(call inside,$(@D),7) python -m pip install --quiet \
	  "$$(sed -n 's/^  "setuptools>=\(.*\)",$$/setuptools==\1/p' pyproject.toml)"
	touch $@

.venv-gpu/ready: pyproject.toml
	PYTHONPATH=tests $(PYTHON) -m corpus.layers .venv-gpu
	.venv-gpu/bin/python -m pip install --quiet --editable . "pip>=23.1" "pytest>=8" numpy
	touch $@

clean:
	rm -rf $(VENV) .venv-rocm7 .venv-rocm6 .venv-oldest .venv-gpu
