PREFIX ?= /usr/local
DESTDIR ?=
GO ?= go
BIN := bin

BINARIES := sinter sinter-resolve sinter-observe sinter-apply sinter-render

# Static binaries run on any Linux, and start sooner.
export CGO_ENABLED := 0
# With the same flags for building, testing and packaging, each package is compiled once.
export GOFLAGS += -trimpath -buildvcs=false
export GO

.PHONY: build demo deps test test-systems test-guest lint fuzz bench soak install uninstall dist clean

build:
	$(GO) build -ldflags='-s -w' -o '$(BIN)/' ./cmd/...

demo: build
	@examples/demo/run '$(BIN)'

deps:
	tools/deps test lint

test:
	@tools/test

# For example: make test-systems SYSTEMS=uutils
SYSTEMS ?= debian12 debian13 uutils
test-systems:
	tools/deps test
	@status=0; for system in $(SYSTEMS); do \
		echo "The end-to-end tests on $$system:"; \
		SINTER_LAB_SYSTEM=$$system $(GO) test -count=1 -parallel 6 -timeout 30m ./e2e/... || status=1; \
	done; exit $$status

# For example: make test-guest GUEST='-cuts 100 -seed 7'
test-guest: build
	tools/deps guest
	$(GO) run ./e2e/guest -bin '$(BIN)' $(GUEST)

lint:
	@tools/lint

# For example: make fuzz FUZZTIME=10s FUZZ=document
fuzz:
	@tools/fuzz

# For example: make bench BENCH='-rows converged -ansible 0'
bench: build
	tools/deps bench
	$(GO) run ./e2e/bench -bin '$(BIN)' $(BENCH)

soak:
	cd e2e && SINTER_FAULT_RUNS=1000 $(GO) test -count=1 -timeout 0 -run TestFaults .

install: build
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install -m 755 $(BINARIES:%='$(BIN)/%') '$(DESTDIR)$(PREFIX)/bin'
	packaging/share '$(BIN)/sinter' '$(DESTDIR)$(PREFIX)/share'

uninstall:
	cd '$(DESTDIR)$(PREFIX)' && rm -f $(BINARIES:%=bin/%) share/man/man1/sinter.1 share/man/man1/sinter-*.1 \
		share/bash-completion/completions/sinter share/zsh/site-functions/_sinter share/fish/vendor_completions.d/sinter.fish

# For example: make dist PLATFORMS=linux/amd64
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
DIST ?= dist
dist: build
	packaging/dist '$(BIN)/sinter' '$(DIST)' $(PLATFORMS)

clean:
	rm -rf bin dist
