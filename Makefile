# Set-up output goes to stderr throughout, because `make -s run` owes stdout to the protocol.
DENO := .tools/deno
PREFIX ?= /usr/local
SOURCES := main.ts $(shell find $(wildcard lib jxa swift-helpers scripts) -type f)
SCRIPT := $(DENO) run --quiet --allow-all

export DENO_NO_UPDATE_CHECK := 1
export DENO_TLS_CA_STORE ?= system,mozilla

.PHONY: app browser demo check test conformance apps bench run simulate jsc webkit binary package install clean
.PHONY: own-browser swift-check docs picture smoke artifacts sign notarize safari-app archive mcpb tap

app: build/app/main.js

$(DENO): scripts/get-deno.sh
	@sh scripts/get-deno.sh >&2

node_modules/.installed: deno.json deno.lock $(DENO)
	@$(DENO) install --quiet --frozen-lockfile >&2
	@touch $@

build/app/main.js: $(SOURCES) packaging/launcher.sh.in node_modules/.installed
	@$(SCRIPT) scripts/stage.ts >&2

browser: app
	@$(SCRIPT) scripts/get-browser.ts >&2

demo: browser
	@$(SCRIPT) scripts/demo.ts

run: app
	@exec build/bin/noracu

simulate: app
	@exec $(DENO) run --quiet --no-prompt --permission-set tests/rigs/simulate.js

# Apple's JavaScript engine, for the tests of jxa/. macOS has its own.
jsc:
	@scripts/apt-install.sh libjavascriptcoregtk-4.0-bin >&2

# Safari's engine, for the page agent. Its tests are skipped where there is no such package.
webkit:
	@scripts/apt-install.sh webkit2gtk-driver xvfb >&2

check: node_modules/.installed
	$(DENO) fmt --check --quiet
	$(DENO) lint --quiet
	@$(DENO) check --quiet $(filter %.ts,$(SOURCES))

# Run it whenever Swift changes.
swift-check:
	@scripts/swift-check.sh

# ONLY=tests/browser runs part of the suite.
test: check browser jsc
	@scripts/apt-install.sh procps unzip xvfb >&2
	$(DENO) test --allow-all --no-check --parallel --ignore=tests/apps,tests/conformance,tests/bench,tests/packaging/artifacts $(ONLY)

# Other people's apps and servers are installed only for the suites that use them.
%/node_modules/.installed: %/package.json %/deno.lock $(DENO)
	@cd $* && $(abspath $(DENO)) install --quiet --frozen-lockfile >&2
	@touch $@

conformance: browser webkit tests/apps/node_modules/.installed tests/ocr/languages/node_modules/.installed
	$(DENO) test --allow-all --no-check tests/conformance; status=$$?; \
	  $(SCRIPT) tests/conformance/data.js; exit $$status

# The browser suites, whole, through the extension: with Chrome's debugger, and as in Safari.
own-browser: browser tests/apps/node_modules/.installed
	$(DENO) test --allow-all --no-check tests/bridge/whole_suite.js

# Whole jobs in six server apps. ONLY=gitea runs those of one, and OWN_BROWSER=1 goes through the extension.
apps: browser
	@tests/apps/servers/install.sh
	$(DENO) test --allow-all --no-check tests/apps/jobs/$(or $(ONLY),*)_test.js

# ONLY=browser runs one benchmark of tests/bench.
bench: browser tests/apps/node_modules/.installed tests/bench/peers/node_modules/.installed
	@scripts/apt-install.sh python3.11-doc >&2
	@$(if $(filter apps,$(or $(ONLY),apps)),tests/apps/servers/install.sh)
	@for file in tests/bench/$(or $(ONLY),*).bench.ts; do $(SCRIPT) $$file || exit 1; done
	@$(DENO) fmt --quiet docs/performance.md docs/performance.svg

binary: app
	@$(SCRIPT) scripts/distribute.ts binary

package: app
	@$(SCRIPT) scripts/distribute.ts package

install: app
	@$(SCRIPT) scripts/distribute.ts install "$(PREFIX)"

docs: node_modules/.installed
	@$(SCRIPT) scripts/tool-docs.ts

# The README's picture.
picture: browser
	@tests/apps/servers/install.sh
	@$(SCRIPT) --config deno.json tests/apps/picture.js

# ARTIFACT is the path of any noracu, or of a tarball with one. Without it, the package is built and tried.
smoke: browser $(if $(ARTIFACT),,package)
	@scripts/apt-install.sh iproute2 >&2
	tests/packaging/loopback.sh $(DENO) test --allow-all --no-check tests/packaging/smoke.js -- "$(ARTIFACT)"

# The slow checks of what is shipped.
artifacts: smoke package tests/packaging/artifacts/mcpb/node_modules/.installed
	@scripts/apt-install.sh git ruby libdigest-sha-perl >&2
	scripts/actionlint.sh
	$(DENO) test --allow-all --no-check tests/packaging/artifacts

# A release, in order; docs/releasing.md explains it. Later steps build nothing, so that signatures stay.
sign: app
	@$(SCRIPT) scripts/apple.ts sign

notarize: node_modules/.installed
	@$(SCRIPT) scripts/apple.ts notarize

safari-app: app
	@$(SCRIPT) scripts/apple.ts safari-app

archive: node_modules/.installed
	@$(SCRIPT) scripts/distribute.ts archive

# ARCHIVES names a release's tarballs. Without it, the bundle holds this machine's package.
mcpb: node_modules/.installed $(if $(ARCHIVES),,package)
	@$(SCRIPT) scripts/mcpb.ts mcpb dist/release "$(REPOSITORY)" $(ARCHIVES)

tap: node_modules/.installed
	@$(SCRIPT) scripts/homebrew.ts tap "$(REPOSITORY)"

clean:
	rm -rf build dist
