// Command manual writes share/, with the man pages and completions, or docs/reference.md. Run it at the top of the
// repository, after `make build`.
package main

import (
	"errors"
	"log"
	"os"
	"slices"

	"keeptime/internal/manual"
)

func main() {
	write := map[string]func() error{"share": writeShare, "reference": writeReference}[os.Args[len(os.Args)-1]]
	if write == nil {
		log.Fatal("say which to write: share or reference")
	}
	if err := write(); err != nil {
		log.Fatal(err)
	}
}

func writeShare() error {
	err := os.RemoveAll("share")
	for _, name := range slices.Concat(manual.Programs, []string{"keeptime-mcp"}) {
		program, readErr := manual.Read("bin", name)
		if readErr != nil {
			return readErr
		}
		err = errors.Join(err, program.WriteShare("share"))
	}
	return err
}

func writeReference() error {
	page, err := manual.Reference(".", "bin")
	if err != nil {
		return err
	}
	return os.WriteFile(manual.ReferenceFile, []byte(page), 0o644)
}
