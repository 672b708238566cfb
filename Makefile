VERSION := $(shell sed -n 's/^var Version = "\(.*\)"/\1/p' backend/engine/home.go)
SYSTEM := $(shell uname -s)
TAGS := desktop,production,webkit2_41
PACKAGES := . ./app/... ./backend/... ./eval/... ./internal/...
PAGE := frontend/dist/index.html
NODE_MODULES := frontend/node_modules/.package-lock.json
PEERS := build/peers/node_modules/.package-lock.json
LIVE_PEERS := build/peers/typescript/node_modules/.package-lock.json
FRAMEWORKS := build/peers/frameworks/node_modules/.package-lock.json
ACPX := build/peers/acpx/node_modules/.package-lock.json
AGENT_PEERS := build/peers/agents/node_modules/.package-lock.json

# The tools stay out of go.mod. Each has its version in its path.
LINT := build/tools/v2.15.0/golangci-lint
GOPLS := build/tools/gopls-v0.23.0/gopls
NFPM := build/tools/nfpm-v2.43.0/nfpm
WINRES := build/tools/go-winres-v0.3.3/go-winres
ACTIONLINT := build/tools/actionlint-v1.7.12/actionlint
APIDIFF := build/tools/apidiff-v0.0.0-20261211212107-2c960c75c82f/apidiff

# SQLite and the WebAssembly runtime are vast, and their races are not ours to find.
# A package that uses sync.Map must keep the detector: the linker may give its copy to all, which then seem to race.
RACE := -race -gcflags=modernc.org/...=-race=false -gcflags=modernc.org/sqlite= -gcflags=modernc.org/sqlite/vtab= \
	-gcflags=github.com/tetratelabs/wazero/internal/engine/wazevo/backend/...=-race=false

# The tests find the real language servers and MCP server on the PATH.
export PATH := $(CURDIR)/$(dir $(GOPLS)):$(CURDIR)/build/peers/node_modules/.bin:$(PATH)
export VERSION NFPM WINRES APIDIFF
MAKEFLAGS += --no-print-directory

ifeq ($(SYSTEM),Darwin)
# Without the version, the app would start only on a macOS as new as its builder's. Info.plist has the same one.
export CGO_CFLAGS += -O2 -mmacosx-version-min=13.3
export CGO_LDFLAGS += -framework UniformTypeIdentifiers -mmacosx-version-min=13.3
endif

.PHONY: run build cli desktop install uninstall package app stage generate catalog clean
.PHONY: test lint unit e2e test-live bench screenshots go-tools go-checks go-lint go-unit page-checks page-lint page-unit window-tests
.PHONY: all-tests test-tools test-programs build-packages test-packages package-packages live-packages build/tools/bottega-e2e build/tools/bottega

ifndef SIDE_BY_SIDE
.NOTPARALLEL:
endif

run: build ## Build, and open the window; DIR=path opens a folder
	build/bin/bottega-desktop $(if $(DIR),"$(DIR)")

build: desktop cli

cli:
	CGO_ENABLED=0 go build -ldflags "-s -w" -o build/bin/bottega ./backend/cmd/bottega

desktop: build-packages $(PAGE)
	go build -tags $(TAGS) -ldflags "-s -w" -o build/bin/bottega-desktop .

generate:
	go generate ./app ./backend/internal/config

# Needs python3 with pip.
catalog:
	rm -rf build/tools/litellm
	python3 -m pip download --quiet --no-deps --only-binary :all: --dest build/tools/litellm litellm
	go run ./backend/internal/llm/catalog/internal/generate build/tools/litellm/*.whl backend/internal/llm/catalog/models.jsonl

clean:
	rm -rf build/bin build/dist build/stage build/tools build/peers/node_modules build/peers/*/node_modules frontend/node_modules frontend/dist/assets $(PAGE)

# Installing and packaging

stage: build
	@build/scripts/package.sh stage

install: stage
	@build/stage/tree/install.sh "$(PREFIX)"

uninstall: stage
	@build/stage/tree/install.sh --remove "$(PREFIX)"

ifeq ($(SYSTEM),Darwin)
package app: stage
	build/scripts/package.sh app
else
package: package-packages stage $(NFPM) $(WINRES)
	build/scripts/package.sh linux
	build/scripts/package.sh windows

app:
	@echo "Bottega.app can be built on macOS only." >&2; exit 1
endif

# Testing

# Compiling is what takes the time. So downloads and the window's tests, which mostly wait, run beside
# it, and the dependencies are compiled only once: with the race detector, for the linter too.
test: export SKIPPED_TESTS := $(CURDIR)/build/tools/skipped-tests
test: timed-all-tests
	@if [ -s "$$SKIPPED_TESTS" ]; then \
		printf '\n*** THE SANDBOX WAS NOT TESTED: this system refuses user namespaces. Skipped: ***\n'; sort -u "$$SKIPPED_TESTS"; fi

all-tests:
	@rm -f "$$SKIPPED_TESTS"
	@build/scripts/install-packages.sh test --check
	@$(MAKE) timed-test-tools
	@$(MAKE) BUILD_FLAGS="$(RACE)" timed-test-programs
	@BOTTEGA_E2E_CLI="$(CURDIR)/build/tools/bottega" $(MAKE) -j2 SIDE_BY_SIDE=1 BUILD_FLAGS="$(RACE)" go-checks page-checks

timed-%:
	@began=$$(date +%s); $(MAKE) $*; status=$$?; echo "Time for $*: $$(($$(date +%s) - began)) s"; exit $$status

test-tools:
	@$(MAKE) -j4 SIDE_BY_SIDE=1 test-packages go-tools $(PEERS) $(PAGE)

test-programs: build/tools/bottega-e2e build/tools/bottega

go-tools:
	@$(MAKE) SIDE_BY_SIDE= $(LINT) $(GOPLS)

# Linting and compiling give way to the window's tests, which have deadlines.
go-checks:
	@nice $(MAKE) SIDE_BY_SIDE= timed-go-lint
	@$(MAKE) SIDE_BY_SIDE= timed-go-unit

page-checks:
	@$(MAKE) SIDE_BY_SIDE= WINDOW_RUNNER=build/scripts/window-tests.sh timed-page-lint timed-page-unit timed-window-tests

lint: test-packages go-lint page-lint
unit: test-packages page-unit go-unit
e2e: test-packages build/tools/bottega-e2e cli window-tests

go-lint: $(LINT)
	GOFLAGS="$$(go env GOFLAGS) $(RACE)" $(LINT) run $(PACKAGES) ./e2e/...
	go run ./internal/crossvet windows/amd64 $(PACKAGES)
	go run ./internal/crossvet darwin/arm64 $(PACKAGES)
	go run ./internal/crossvet linux/amd64 ./backend/cmd/bottega

# The linter has run vet.
go-unit: $(GOPLS) $(PEERS)
	GORACE=atexit_sleep_ms=0 go test $(RACE) -toolexec nice -vet=off -timeout 20m $(PACKAGES)

page-lint: $(NODE_MODULES)
	cd frontend && npm run --silent check

page-unit: $(NODE_MODULES)
	cd frontend && npm run --silent test

window-tests: $(GOPLS) $(PEERS)
ifeq ($(SYSTEM),Linux)
	$(WINDOW_RUNNER) go test $(BUILD_FLAGS) -tags e2e -vet=off -count=1 -parallel 2 -timeout 30m ./e2e $(E2E)
else
	@echo "The real-window tests run on Linux only."
endif

test-live: live-packages $(GOPLS) $(PEERS) $(LIVE_PEERS) $(FRAMEWORKS) $(ACPX) $(AGENT_PEERS) $(ACTIONLINT) $(APIDIFF) package build/tools/bottega-e2e
	$(ACTIONLINT)
	go test -tags live,e2e -count=1 -timeout 60m -run Live ./e2e
	PATH="$$PATH:$(CURDIR)/$(dir $(LIVE_PEERS)).bin" go test -tags live -count=1 -timeout 60m -run Live $(PACKAGES)

bench: test-packages build/tools/bottega-e2e cli
	go test -run '^$$' -bench . $(PACKAGES)
	go test -tags e2e -run '^$$' -bench . -benchtime 3x ./e2e

screenshots: test-packages build/tools/bottega-e2e $(GOPLS) $(PEERS)
	BOTTEGA_SCREENSHOTS="$(CURDIR)/docs/images" go test -tags live,e2e -vet=off -count=1 -run PicturesForTheDocs ./e2e

# The window as it ships, but for one hook that lets WebKitWebDriver drive it.
build/tools/bottega-e2e: $(PAGE)
	go build $(BUILD_FLAGS) -tags $(TAGS),e2e -ldflags "-s -w" -o $@ .

# The command line, from the packages that the window was compiled from.
build/tools/bottega:
	go build $(BUILD_FLAGS) -ldflags "-s -w" -o $@ ./backend/cmd/bottega

# What the other targets need

build-packages test-packages package-packages live-packages:
	@build/scripts/install-packages.sh $(@:-packages=)

$(NODE_MODULES): frontend/package-lock.json
	@echo "Installing the npm packages into frontend/node_modules"
	cd frontend && npm ci --no-audit --no-fund

$(PAGE): $(NODE_MODULES) $(shell find frontend/src) frontend/index.html frontend/vite.config.ts build/appicon.svg
	cd frontend && npm run --silent build -- --logLevel warn

$(PEERS) $(LIVE_PEERS) $(FRAMEWORKS) $(ACPX) $(AGENT_PEERS): %/node_modules/.package-lock.json: %/package-lock.json
	@echo "Installing the servers that the tests talk to into $(@D)"
	cd $* && npm ci --no-audit --no-fund

$(LINT): TOOL := github.com/golangci/golangci-lint/v2/cmd/golangci-lint
$(LINT): BUSY := -gcflags=golang.org/x/tools/...= -gcflags=honnef.co/...=
$(GOPLS): TOOL := golang.org/x/tools/gopls
$(NFPM): TOOL := github.com/goreleaser/nfpm/v2/cmd/nfpm
$(WINRES): TOOL := github.com/tc-hib/go-winres
$(ACTIONLINT): TOOL := github.com/rhysd/actionlint/cmd/actionlint
$(APIDIFF): TOOL := golang.org/x/exp/cmd/apidiff

# Optimising a tool takes longer than it saves, except in the standard library and the parts named in BUSY.
$(LINT) $(GOPLS) $(NFPM) $(WINRES) $(ACTIONLINT) $(APIDIFF):
	@echo "Installing $(@F) into $(@D)"
	@CGO_ENABLED=0 GOBIN="$(CURDIR)/$(@D)" go install -ldflags "-s -w" -gcflags "all=-N -l -dwarf=false" -gcflags=std= $(BUSY) \
		$(TOOL)@$(patsubst $(@F)-%,%,$(notdir $(@D)))
