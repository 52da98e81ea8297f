package move

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
)

// An archive is a gzipped tar file. Its first entry is the manifest, and the others are the files that this lists.
const (
	manifestName = "manifest.json"
	formatName   = "keeptime-export"
	// sizeLimit is the most that an archive may hold, unpacked.
	sizeLimit = 256 << 20
)

// Manifest describes an archive.
type Manifest struct {
	Format  string    `json:"format"`
	Version int       `json:"version"`
	Created time.Time `json:"created"`
	From    Folders   `json:"from"`
	// Prefix starts the keys of the workspace's jobs.
	Prefix string `json:"prefix"`
	// HadAgent is true if an agent had the workspace's tools. They are registered with each machine's gateway.
	HadAgent bool `json:"had_agent,omitempty"`
	// Moves are the IDs of the archives through which the workspace has come. The last is this one's.
	Moves []string `json:"moves"`
	// Retired is true if the old machine has stopped its jobs.
	Retired bool `json:"retired"`
	// Secrets are the files that hold them, whether they are in the archive or not. One that lies outside the home folder
	// and the workspace never is, and has its absolute path here.
	Secrets []string `json:"secrets,omitempty"`
	// Digests has the SHA-256 of each file, by its name.
	Digests map[string]string `json:"files"`
}

// Archive is an export, in memory.
type Archive struct {
	Manifest
	files map[string][]byte // by name
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func (a *Archive) names() []string { return slices.Sorted(maps.Keys(a.files)) }

func (a *Archive) add(name string, data []byte) { a.files[name], a.Digests[name] = data, digest(data) }

func (a *Archive) encode() ([]byte, error) {
	manifest, err := json.MarshalIndent(a.Manifest, "", "  ")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	packed := tar.NewWriter(zipped)
	write := func(name string, data []byte) {
		// The writer keeps an error, and Close returns it.
		_ = packed.WriteHeader(&tar.Header{Name: name, Mode: 0o600, Size: int64(len(data)), ModTime: a.Created})
		_, _ = packed.Write(data)
	}
	write(manifestName, append(manifest, '\n'))
	for _, name := range a.names() {
		write(name, a.files[name])
	}
	err = errors.Join(packed.Close(), zipped.Close())
	return out.Bytes(), err
}

// entryOverhead is room for the headers and the padding of one entry, and for its line in the manifest.
const entryOverhead = 4096

// size is at least that of the archive, unpacked.
func (a *Archive) size() int {
	size := entryOverhead
	for _, data := range a.files {
		size += len(data) + entryOverhead
	}
	return size
}

// Read reads a whole archive, and fails unless it holds exactly what its manifest says.
func Read(path string) (*Archive, error) {
	data, err := safefile.Read(path, sizeLimit)
	if err != nil {
		return nil, err
	}
	damaged := func(cause error) (*Archive, error) {
		return nil, fmt.Errorf("%s is damaged, or is not from `reconcile export`: %w; copy it again", path, cause)
	}
	files, err := unpack(data)
	if err != nil {
		return damaged(err)
	}
	// The version is read by itself, because a newer manifest may not fit the type.
	var header struct {
		Format  string
		Version int
	}
	if json.Unmarshal(files[manifestName], &header) != nil || header.Format != formatName || header.Version < 1 {
		return damaged(errors.New("it has no manifest"))
	}
	if err := safefile.CheckVersion(header.Version); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	a := &Archive{files: files}
	if err := safefile.DecodeJSON(files[manifestName], &a.Manifest); err != nil {
		return damaged(err)
	}
	delete(files, manifestName)
	for _, name := range slices.Concat(a.names(), slices.Sorted(maps.Keys(a.Digests)), []string{configName, installedName}) {
		if data, found := files[name]; !found {
			return damaged(fmt.Errorf("it lacks %q", name))
		} else if digest(data) != a.Digests[name] {
			return damaged(fmt.Errorf("%q is not as the manifest says", name))
		}
	}
	if len(a.Moves) == 0 {
		return damaged(errors.New("its manifest has no id"))
	}
	return a, nil
}

// unpack returns the files of a gzipped tar file, by name.
func unpack(data []byte) (map[string][]byte, error) {
	zipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	// Reading to the very end is what makes gzip test its checksum.
	plain, err := io.ReadAll(io.LimitReader(zipped, sizeLimit+1))
	if err != nil {
		return nil, err
	}
	files, room := map[string][]byte{}, int64(sizeLimit)
	for packed := tar.NewReader(bytes.NewReader(plain)); len(plain) <= sizeLimit; {
		header, err := packed.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		} else if err != nil {
			return nil, err
		}
		name := strings.TrimPrefix(header.Name, "./") // as tar writes it, if someone has packed the files again
		if _, repeats := files[name]; repeats || header.Typeflag != tar.TypeReg && header.Typeflag != tar.TypeDir {
			return nil, fmt.Errorf("%q is no plain file, or is there twice", name)
		}
		if room -= header.Size; room < 0 {
			break
		}
		if header.Typeflag == tar.TypeReg {
			if files[name], err = io.ReadAll(packed); err != nil {
				return nil, err
			}
		}
	}
	return nil, fmt.Errorf("it unpacks to more than the limit of %s", text.Size(sizeLimit))
}

func (m Manifest) id() string { return m.Moves[len(m.Moves)-1] }
