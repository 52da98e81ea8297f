package main

import (
	"debug/elf"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// program writes the headers of a program that has one segment.
func program(t *testing.T, machine elf.Machine, segment elf.ProgType) string {
	header := elf.Header64{Ident: [16]byte{0x7f, 'E', 'L', 'F', 2, 1, 1}, Machine: uint16(machine), Version: 1, Phoff: 64, Phentsize: 56, Phnum: 1}
	content, _ := binary.Append(nil, binary.LittleEndian, header)
	content, _ = binary.Append(content, binary.LittleEndian, elf.Prog64{Type: uint32(segment)})
	path := filepath.Join(t.TempDir(), "program")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOnlyProgramsThatCanRunAreTaken(t *testing.T) {
	arm := program(t, elf.EM_AARCH64, elf.PT_LOAD)
	if got, err := architectureOf([]string{arm, arm}); got != "arm64" {
		t.Errorf("got %q, %v", got, err)
	}
	for want, other := range map[string]string{
		"shared libraries": program(t, elf.EM_AARCH64, elf.PT_INTERP), "must all be": program(t, elf.EM_X86_64, elf.PT_LOAD), "not a program": "main.go",
	} {
		if _, err := architectureOf([]string{arm, other}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	if err := (tree{}).addCertificates("main.go"); err == nil {
		t.Error("a file with no certificates was taken")
	}
}
