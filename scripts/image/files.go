package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"crypto/x509"
	"debug/elf"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// architectureOf returns the processor that all the programs are for. It refuses one that the image could not run.
func architectureOf(programs []string) (architecture string, err error) {
	for _, program := range programs {
		file, err := elf.Open(program)
		if err != nil {
			return "", fmt.Errorf("%s is not a program for Linux: %w", program, err)
		}
		_ = file.Close() // its headers have been read
		own := map[elf.Machine]string{elf.EM_X86_64: "amd64", elf.EM_AARCH64: "arm64"}[file.Machine]
		switch {
		case slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }):
			return "", fmt.Errorf("%s needs shared libraries, and the image has none; use a static build", program)
		case own == "" || architecture != "" && own != architecture:
			return "", fmt.Errorf("%s is for %s; the programs must all be for amd64, or all for arm64", program, file.Machine)
		}
		architecture = own
	}
	return architecture, nil
}

// entry is a file, a folder or a link in the image.
type entry struct {
	kind    byte
	mode    int64
	content []byte
	target  string
}

// tree has the entries by path.
type tree map[string]entry

func (t tree) add(name string, e entry) {
	t[name] = e
	if folder := path.Dir(name); folder != "." {
		t.add(folder, entry{kind: tar.TypeDir, mode: 0o755})
	}
}

func (t tree) addFile(name string, mode int64, content []byte) {
	t.add(name, entry{kind: tar.TypeReg, mode: mode, content: content})
}

// rootFiles returns all that the image holds, as a tar archive. The same input gives the same bytes.
func rootFiles(certificates string, programs []string) ([]byte, error) {
	root := tree{"tmp": {kind: tar.TypeDir, mode: 0o1777}}
	root.addFile("etc/passwd", 0o644, []byte("root:x:0:0::/tmp:/bin/sh\nnonroot:x:65532:65532::/tmp:/bin/sh\n"))
	root.addFile("etc/group", 0o644, []byte("root:x:0:\nnonroot:x:65532:\n"))
	err := errors.Join(root.addCertificates(certificates), root.addZones())
	for _, program := range programs {
		err = errors.Join(err, root.addProgram(program))
	}
	if err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	out := tar.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(root)) {
		e := root[name]
		if err := out.WriteHeader(&tar.Header{Name: name, Typeflag: e.kind, Mode: e.mode, Size: int64(len(e.content)), Linkname: e.target}); err != nil {
			return nil, err
		}
		if _, err := out.Write(e.content); err != nil {
			return nil, err
		}
	}
	err = out.Close()
	return archive.Bytes(), err
}

func (t tree) addCertificates(file string) error {
	content, err := os.ReadFile(file)
	if err != nil || !x509.NewCertPool().AppendCertsFromPEM(content) {
		return fmt.Errorf("%s has no CA certificates; name a file that does, with `make image CERTIFICATES=FILE`", file)
	}
	t.addFile("etc/ssl/certs/ca-certificates.crt", 0o644, content)
	return nil
}

// addZones adds the zone data that comes with Go.
func (t tree) addZones() error {
	goRoot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return err
	}
	zones, err := zip.OpenReader(filepath.Join(strings.TrimSpace(string(goRoot)), "lib", "time", "zoneinfo.zip"))
	if err != nil {
		return err
	}
	defer zones.Close()
	for _, zone := range zones.File {
		content, err := fs.ReadFile(zones, zone.Name)
		if err != nil {
			return err
		}
		t.addFile("usr/share/zoneinfo/"+zone.Name, 0o644, content)
	}
	return nil
}

// addProgram puts a program on the image's PATH. BusyBox also gets a link for each of its commands, such as /bin/sh.
func (t tree) addProgram(file string) error {
	content, err := os.ReadFile(file)
	name := "usr/local/bin/" + filepath.Base(file)
	t.addFile(name, 0o755, content)
	if err != nil || filepath.Base(file) != "busybox" {
		return err
	}
	commands, err := exec.Command(filepath.Dir(file)+"/busybox", "--list").Output()
	if err != nil {
		return fmt.Errorf("cannot ask %s for its commands: %w", file, err)
	}
	for command := range strings.FieldsSeq(string(commands)) {
		t.add("bin/"+command, entry{kind: tar.TypeSymlink, mode: 0o777, target: "/" + name})
	}
	return nil
}
