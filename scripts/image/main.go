// Command image packs programs into a container image that has no base, so it needs no registry and no daemon.
//
//	image [-certificates FILE] FOLDER PROGRAM…
//
// It writes FOLDER/image, an OCI layout, and FOLDER/image.tar, which `docker load` reads.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

func main() {
	certificates := flag.String("certificates", "/etc/ssl/certs/ca-certificates.crt", "the CA certificates, as PEM")
	flag.Parse()
	if err := run(*certificates, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "image:", err)
		os.Exit(1)
	}
}

func run(certificates string, args []string) error {
	if len(args) < 2 {
		return errors.New("name a folder to write to, and the programs")
	}
	folder, programs := args[0], args[1:]
	architecture, err := architectureOf(programs)
	if err != nil {
		return err
	}
	root, err := rootFiles(certificates, programs)
	if err != nil {
		return err
	}
	image, err := newImage(architecture, root)
	if err != nil {
		return err
	}
	if err := write(folder, image); err != nil {
		return err
	}
	fmt.Printf("Wrote %s and %[1]s.tar, for linux/%s.\n", filepath.Join(folder, "image"), architecture)
	return nil
}

func newImage(architecture string, root []byte) (v1.Image, error) {
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(root)), nil },
		tarball.WithMediaType(types.OCILayer), tarball.WithCompressedCaching)
	if err != nil {
		return nil, err
	}
	image, err := mutate.ConfigFile(mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON), &v1.ConfigFile{
		OS: "linux", Architecture: architecture, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{User: "65532:65532", Env: []string{"PATH=/usr/local/bin:/bin", "HOME=/tmp"}, WorkingDir: "/tmp", Cmd: []string{"reconcile", "--help"}},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(image, layer)
}

func write(folder string, image v1.Image) error {
	path := filepath.Join(folder, "image")
	if err := os.RemoveAll(filepath.Join(path, "blobs")); err != nil { // those of an earlier build
		return err
	}
	if _, err := layout.Write(path, mutate.AppendManifests(empty.Index, mutate.IndexAddendum{Add: image})); err != nil {
		return err
	}
	return tarball.WriteToFile(path+".tar", name.MustParseReference("keeptime:latest"), image)
}
