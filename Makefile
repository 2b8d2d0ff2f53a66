GO ?= go
TEST_TIMEOUT ?= 40m
LINT_VERSION := 2.15.0

SEQTEST := $(CURDIR)/bin/seqtest$(shell $(GO) env GOEXE)
LINT := $(CURDIR)/bin/golangci-lint
PLAYWRIGHT := $(CURDIR)/bin/playwright
EXAMPLES := $(patsubst %/go.mod,%,$(wildcard examples/go.mod))
MODULES := . bench $(EXAMPLES)

.PHONY: build demo test lint vet cross dist bench conformance browser test-browsers linter clean

# Builds the command as bin/seqtest.
build:
	$(GO) build -o "$(SEQTEST)" ./cmd/seqtest

# Runs the demo suite against the demo app.
demo: browser build
	"$(SEQTEST)" demo $(ARGS)

# Runs every test and writes JUnit files to reports/. Packages take turns
# (-p 1), so that their browsers do not compete for the processor.
test: test-browsers
	mkdir -p reports
	$(GO) tool gotestsum --junitfile reports/junit.xml -- -p 1 -timeout $(TEST_TIMEOUT) $(ARGS) ./...
ifneq ($(EXAMPLES),)
	$(GO) tool gotestsum --junitfile reports/junit-examples.xml --raw-command -- \
		$(GO) test -C $(EXAMPLES) -json -race -cover -p 1 -timeout $(TEST_TIMEOUT) $(ARGS) ./...
endif

# Checks the command against sequences with known outcomes.
conformance: browser build
	$(GO) run -C testdata/conformance . -bin "$(SEQTEST)" $(ARGS)

# Times seqtest beside Playwright Test. Needs Node.js and npm.
bench: test-browsers build bin/playwright/node_modules/@playwright/test
	$(GO) run -C bench . -bin "$(SEQTEST)" -playwright "$(PLAYWRIGHT)/node_modules" $(ARGS)

bin/playwright/node_modules/@playwright/test:
	mkdir -p "$(PLAYWRIGHT)"
	npm install --prefix "$(PLAYWRIGHT)" --no-audit --no-fund @playwright/test

lint: linter
	for module in $(MODULES); do \
		(cd $$module && "$(LINT)" run --config "$(CURDIR)/.golangci.yml" ./...) || exit; \
	done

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
	rm -rf bin dist reports
