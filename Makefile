PREFIX ?= $(HOME)/.local
PROGRAMS = $(notdir $(patsubst %/main.go,%,$(wildcard cmd/*/main.go)))

.PHONY: build demo test lint install bench fuzz

# The tag leaves out a Markdown renderer that would slow every start.
build:
	CGO_ENABLED=0 go build -trimpath -tags urfave_cli_no_docs -o bin/ $(addprefix ./cmd/,$(PROGRAMS))

demo: build
	@scripts/demo

test:
	@scripts/test

bench: build
	@scripts/bench

fuzz:
	@scripts/fuzz

lint:
	@test -z "$$(gofmt -l . | tee /dev/stderr)"
	go build ./...
	go vet ./...
	golangci-lint run

install: build
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 $(addprefix bin/,$(PROGRAMS)) "$(DESTDIR)$(PREFIX)/bin"
