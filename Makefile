PREFIX ?= $(HOME)/.local
ARCH = $(shell go env GOARCH)
PROGRAMS = $(notdir $(patsubst %/main.go,%,$(wildcard cmd/*/main.go)))

.PHONY: build demo test lint share docs install uninstall dist image bench fuzz

# The tags leave out a Markdown renderer and mail templates, which would slow every start.
TAGS = urfave_cli_no_docs,gomailnotpl
# The linker flags strip the programs, as in a release.
build_into = CGO_ENABLED=0 go build -trimpath -tags $(TAGS) -ldflags "-s -w" -o $(1) $(addprefix ./cmd/,$(PROGRAMS))

build:
	$(call build_into,bin/)

# WITH names further static programs for the image, such as kubectl and busybox.
image:
	GOOS=linux GOARCH=$(ARCH) $(call build_into,dist/linux/)
	go run ./scripts/image $(CERTIFICATES:%=-certificates %) dist $(addprefix dist/linux/,$(PROGRAMS)) $(WITH)

demo: build
	@scripts/demo

test:
	@scripts/test

bench: build
	@scripts/bench

fuzz:
	@scripts/fuzz

# The other systems are vetted with the flags of a release, so that `make dist` finds their packages compiled.
lint:
	@test -z "$$(gofmt -l . | tee -a /dev/stderr)"
	go build ./...
	go vet ./...
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go vet -trimpath -tags $(TAGS) ./...
	CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go vet -trimpath -tags $(TAGS) ./...
	golangci-lint run

dist:
	@scripts/dist

share: build
	umask 022; go run ./scripts/manual share

docs: build
	go generate ./internal/reconcile/setup
	go run ./scripts/manual reference

install: share
	install -d "$(DESTDIR)$(PREFIX)/bin" "$(DESTDIR)$(PREFIX)/share"
	cp -R share/. "$(DESTDIR)$(PREFIX)/share"
	install -m 755 $(addprefix bin/,$(PROGRAMS)) "$(DESTDIR)$(PREFIX)/bin"

uninstall:
	@scripts/uninstall "$(DESTDIR)$(PREFIX)" $(PROGRAMS)
