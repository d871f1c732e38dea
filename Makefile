PYTHON ?= python3
BIN := .venv/bin
PAM_CFLAGS := -O2 -Wall -Wextra -Werror -fPIC -fstack-protector-strong -D_FORTIFY_SOURCE=2
LOCK := uv pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-header --no-annotate
GRANT_TESTS := tests/engine/auth tests/engine/store/test_store.py tests/engine/capture/test_run.py tests/pam_module/test_client.py \
	tests/engine/daemon/test_attempts.py tests/engine/daemon/test_caller_checks.py -k "not attackers and not real_looks and not bound_holds"
FUZZERS := $(filter-out %/harness.py %/test_targets.py,$(wildcard tests/fuzz/*/*.py))
ROOT_FOLDER ?= build/trixie
DESKTOPS := GAZEKEY_DESKTOP_ROOT="$(abspath $(ROOT_FOLDER))" OMP_NUM_THREADS=1
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)

# $(call need,TEST,PACKAGES) installs Debian's PACKAGES unless TEST succeeds.
need = @$(1) >/dev/null 2>&1 || { echo "Installing $(2)"; $(SUDO) apt-get update -qq && \
	$(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $(2); }

.PHONY: demo test lint coverage mutations test-slow faults fuzz bench figures module install deb rpm system-test desktop-root desktop-test animation lint-extension lock bus test-tools

demo: .venv/installed bus
	$(BIN)/gazekey demo

test: lint coverage test-tools
	$(BIN)/gazekey models fetch --allow-copy
	$(BIN)/pytest --numprocesses 4 --dist loadfile

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

coverage: .venv/installed
	OMP_NUM_THREADS=1 $(BIN)/coverage run -m pytest -q $(GRANT_TESTS)
	$(BIN)/coverage report

mutations: .venv/installed
	OMP_NUM_THREADS=1 PYTHONPATH=tests $(BIN)/python -m mutations $(GRANT_TESTS)

# GNOME Shell's extension. Needs Node.js 20 or later; npx keeps ESLint under build/.
lint-extension:
	npx --yes --cache build/npm eslint@9.39.1 --config packaging/eslint.config.mjs packaging/files/usr/share/gnome-shell

test-slow: .venv/installed test-tools
	$(BIN)/pytest -m slow

faults: .venv/installed test-tools
	GAZEKEY_FAULTS=$(or $(SIZE),1000) GAZEKEY_FLOOD_RATE=1e9 $(BIN)/pytest -s tests/faults

fuzz: .venv/installed test-tools
	$(call need,command -v clang,clang libclang-rt-dev)
	$(BIN)/python -m pip install --quiet atheris
	for fuzzer in $(FUZZERS); do $(BIN)/python $$fuzzer -max_total_time=$(or $(SECONDS_EACH),40) || exit 1; done
	$(BIN)/python tests/support/sanitized.py tests/pam_module -k "not pamela and not stock"

bench: .venv/installed bus
	$(BIN)/gazekey bench

# Needs the real data in GAZEKEY_CORPUS, and an idle machine. It carries on after an interruption.
figures: .venv/installed test-tools
	$(BIN)/python -m pip install --quiet --editable ".[train]"
	PATH="$(CURDIR)/$(BIN):$$PATH" python -m figures build/figures

module: build/pam_gazekey.so

# FULL=yes adds the libraries for recordings and for ma2018.
install: module
	$(call need,$(or $(SYSTEM_PYTHON),/usr/bin/python3) -c 'import ensurepip',python3-venv)
	packaging/install "$(DESTDIR)"

deb:
	rm -rf build/root build/gazekey_*.deb
	$(MAKE) install DESTDIR="$(CURDIR)/build/root" ZSH_DIR=vendor-completions
	packaging/build-deb build/root build

rpm:
	rpmbuild -bb --build-in-place --define "_topdir $(CURDIR)/build/rpm" $(RPM_OPTIONS) \
		--define "gazekey_version $$(sed -n 's/^version = "\(.*\)"/\1/p' pyproject.toml)" packaging/rpm/gazekey.spec

# Needs root. Its tools, container and virtual machine all lie under build/.
system-test: .venv/installed deb
	$(BIN)/gazekey models fetch --allow-copy --to build/models
	GAZEKEY_MODELS="$(CURDIR)/build/models" tests/system/with-tools $(BIN)/pytest -m system tests/system

# These three need root, and 2 GB in ROOT_FOLDER for Debian 13 with its desktops. The checkout is read-only in there.
desktop-root: .venv/installed
	$(call need,command -v debootstrap,debootstrap)
	tests/desktop/build-root "$(ROOT_FOLDER)"
	$(BIN)/gazekey models fetch --allow-copy
	$(BIN)/python -m compileall -q engine pam_module

desktop-test: desktop-root
	$(DESKTOPS) $(BIN)/pytest -s -m desktop tests/desktop

animation: desktop-root
	$(DESKTOPS) PYTHONPATH=tests $(BIN)/python -m desktop.animate docs/unlock.gif

build/pam_gazekey.so: pam_module/pam_gazekey.c
	$(call need,echo '#include <security/pam_ext.h>' | $(CC) -E -,gcc libc6-dev libpam0g-dev)
	mkdir -p build
	$(CC) $(PAM_CFLAGS) $(CFLAGS) -shared -Wl,-z,relro,-z,now -o $@ $< -lpam

bus:
	$(call need,command -v dbus-daemon,dbus-daemon)

test-tools: bus module
	$(call need,/usr/bin/python3 -c 'import dbusmock',python3-dbusmock)

.venv/installed: pyproject.toml requirements.lock
	$(call need,$(PYTHON) -c 'import ensurepip',python3-venv)
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --require-hashes --requirement requirements.lock
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	touch $@

# Needs uv.
lock:
	$(LOCK) pyproject.toml --extra window --extra sim --extra bench --extra cluster --extra dev --output-file requirements.lock
	$(LOCK) pyproject.toml --extra window --constraint requirements.lock --output-file packaging/full.lock
	$(LOCK) --group login --constraint requirements.lock --output-file packaging/login.lock
