GO ?= go
TEST_TIMEOUT ?= 40m
FUZZ_TIME ?= 30s
LINT_VERSION := 2.15.0

SEQTEST := $(CURDIR)/bin/seqtest$(shell $(GO) env GOEXE)
LINT := $(CURDIR)/bin/golangci-lint
PLAYWRIGHT := $(CURDIR)/bin/playwright
INTEROP := $(CURDIR)/bin/interop
EXAMPLES := $(patsubst %/go.mod,%,$(wildcard examples/go.mod))
MODULES := . bench testdata/pocketbase $(EXAMPLES)

.PHONY: build demo audit quick test race generate lint lint-go lint-js vet cross dist bench widgets recordings pocketbase gitea interop conformance soak scale flakes fuzz browser test-browsers linter clean

# Builds the command as bin/seqtest.
build:
	$(GO) build -o "$(SEQTEST)" ./cmd/seqtest

# Runs the demo suite against the demo app.
demo: browser build
	"$(SEQTEST)" demo $(ARGS)

# Sabotages the demo suite, which must catch every sabotage.
audit: browser build
	"$(SEQTEST)" demo --audit $(ARGS)

# Runs, under the race detector, every test that needs no browser. The browser
# that it names does not exist, so a test that needs one and does not say so fails.
# Test binaries are kept in bin/quick, since linking them takes as long as running
# them. cmd/seqtest is left out: its one test needs a browser, and its binary would
# have the root's name.
quick:
	GORACE=atexit_sleep_ms=0 SEQTEST_BROWSER=no-browser-in-make-quick \
		$(GO) test -short -race -ldflags='-s -w' -o bin/quick/ $(ARGS) \
		$$($(GO) list -f '{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}}{{end}}' ./... | grep -v /cmd/seqtest)

# Runs every test and writes JUnit files to reports/. Packages take turns
# (-p 1), so that their browsers do not compete for the processor.
test: test-browsers
	mkdir -p reports
	$(GO) tool gotestsum --junitfile reports/junit.xml -- -p 1 -timeout $(TEST_TIMEOUT) $(ARGS) ./...
ifneq ($(EXAMPLES),)
	$(GO) tool gotestsum --junitfile reports/junit-examples.xml --raw-command -- \
		$(GO) test -C $(EXAMPLES) -json -race -cover -p 1 -timeout $(TEST_TIMEOUT) $(ARGS) ./...
endif

# Runs the tests of the runner, the browser and the steps under the race detector, in a real browser.
race: test-browsers
	$(GO) test -race -p 1 -timeout $(TEST_TIMEOUT) $(ARGS) ./runner ./internal/browser/... ./internal/step/...

# Rewrites what derives from the tables of options and steps: options.go and the reference pages.
generate:
	UPDATE_GOLDEN=1 $(GO) test -run IsCurrent . ./internal/config ./internal/step/schema

# Checks the command against sequences with known outcomes.
conformance: browser build
	$(GO) run -C testdata/conformance . -bin "$(SEQTEST)" $(ARGS)

# Injects each fault three times, in the headless shell and in full Chromium.
soak: test-browsers
	$(GO) test -count=3 -timeout 60m ./internal/testkit/soak
	SEQTEST_BROWSER=chromium $(GO) test -count=3 -timeout 60m ./internal/testkit/soak

# Measures time and memory with many sequences and with large pages, and Go tests beside files.
scale: browser
	$(GO) test -tags soak -count=1 -timeout 60m -v -p 1 -run Scale . ./internal/testkit/soak

# Makes 5,000 sequence runs with known outcomes, half of them with every core busy.
flakes: browser
	$(GO) test -tags soak -count=1 -timeout 120m -v -run Flakes ./internal/testkit/soak

# Runs each fuzz target for FUZZ_TIME.
fuzz:
	grep -r --include='*_test.go' -o '^func Fuzz[A-Za-z0-9_]*' . | while IFS=': ' read -r file _ name; do \
		$(GO) test -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZ_TIME) -fuzzminimizetime 0 "$${file%/*}" || exit; \
	done

# Times seqtest beside Playwright Test. Needs Node.js and npm.
bench: test-browsers build bin/playwright/node_modules/.package-lock.json
	$(GO) run -C bench . -bin "$(SEQTEST)" -playwright "$(PLAYWRIGHT)/node_modules" $(ARGS)

bin/playwright/node_modules/.package-lock.json: bench/package.json
	mkdir -p "$(PLAYWRIGHT)"
	cp bench/package.json "$(PLAYWRIGHT)"
	npm install --prefix "$(PLAYWRIGHT)" --ignore-scripts --no-audit --no-fund
	touch $@

# Compares the verdicts of seqtest and Playwright Test on real widget libraries. Needs Node.js and npm.
widgets: browser build testdata/widgets/node_modules/.package-lock.json
	node testdata/widgets/run.mjs --bin "$(SEQTEST)" $(ARGS)

testdata/widgets/node_modules/.package-lock.json: testdata/widgets/package.json testdata/widgets/package-lock.json
	cd testdata/widgets && npm ci --ignore-scripts --no-audit --no-fund

# Records flows on Gitea, PocketBase and Redmine, and replays them on other databases.
# testdata/recordings/README.md says what it needs.
recordings: browser build testdata/recordings/node_modules/.package-lock.json
	$(GO) build -C testdata/pocketbase -o "$(CURDIR)/bin/pocketbase-server" ./server
	POCKETBASE_SERVER="$(CURDIR)/bin/pocketbase-server" node testdata/recordings/run.mjs --bin "$(SEQTEST)" $(ARGS)

testdata/recordings/node_modules/.package-lock.json: testdata/recordings/package.json testdata/recordings/package-lock.json
	cd testdata/recordings && npm ci --ignore-scripts --no-audit --no-fund

# Tests PocketBase, served in-process, under the race detector.
pocketbase: browser
	$(GO) test -C testdata/pocketbase -race -timeout 60m $(ARGS) .

# Runs contract sequences against Gitea and its own OpenAPI document. Needs git, and gitea on the PATH or in GITEA.
gitea: build
	SEQTEST="$(SEQTEST)" $(GO) test -count=1 -v $(ARGS) ./testdata/gitea

# Checks export and import against the real tools. Needs Node.js and npm.
interop: test-browsers bin/interop/node_modules/@puppeteer/replay
	SEQTEST_TEST_NODE_MODULES="$(INTEROP)/node_modules" $(GO) test -tags interop -count=1 -p 1 $(ARGS) ./internal/author/exporter ./internal/author/importer

bin/interop/node_modules/@puppeteer/replay:
	mkdir -p "$(INTEROP)"
	PUPPETEER_SKIP_DOWNLOAD=1 npm install --prefix "$(INTEROP)" --no-audit --no-fund @playwright/test@1 puppeteer@24 @puppeteer/replay@3

lint: lint-js lint-go

lint-go: linter
	for module in $(MODULES); do \
		(cd $$module && "$(LINT)" run --config "$(CURDIR)/.golangci.yml" ./...) || exit; \
	done

# Runs ESLint and tsc on the JavaScript that .jslint/unchecked.txt does not list. Needs Node.js and npm.
lint-js: .jslint/node_modules/.package-lock.json
	.jslint/run

.jslint/node_modules/.package-lock.json: .jslint/package.json .jslint/package-lock.json
	cd .jslint && npm ci --ignore-scripts --no-audit --no-fund

vet:
	for module in $(MODULES) testdata/conformance; do $(GO) vet -C $$module ./... || exit; done

# Compiles every package for each supported system.
cross:
	for os in linux darwin windows; do CGO_ENABLED=0 GOOS=$$os $(GO) build ./... || exit; done

# Writes release archives and their checksums to dist/.
dist:
	GO="$(GO)" scripts/dist.sh $(VERSION)

browser:
	@scripts/browser.sh

test-browsers:
	@scripts/browser.sh --tests

linter:
	@"$(LINT)" version 2>/dev/null | grep -qF 'version $(LINT_VERSION) ' || \
		GOBIN="$(CURDIR)/bin" $(GO) install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)

clean:
	rm -rf bin dist reports .jslint/node_modules testdata/widgets/node_modules testdata/widgets/out
	rm -rf testdata/recordings/node_modules testdata/recordings/out
