PREFIX ?= $(HOME)/.local
PROGRAMS = $(notdir $(patsubst %/main.go,%,$(wildcard cmd/*/main.go)))

.PHONY: build demo test lint install

build:
	CGO_ENABLED=0 go build -trimpath -o bin/ $(addprefix ./cmd/,$(PROGRAMS))

demo: build
	@scripts/demo

test:
	@scripts/test

lint:
	@test -z "$$(gofmt -l . | tee /dev/stderr)"
	go build ./...
	go vet ./...
	golangci-lint run

install: build
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 $(addprefix bin/,$(PROGRAMS)) "$(DESTDIR)$(PREFIX)/bin"
