package move

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"
)

func TestOnlyPlainFilesAreUnpackedAndEachOnce(t *testing.T) {
	for name, c := range map[string]struct {
		entries []tar.Header
		want    string
	}{
		"packed again": {[]tar.Header{{Name: "./d/", Typeflag: tar.TypeDir}, {Name: "./d/a"}}, "map[d/a:[]] <nil>"},
		"twice":        {[]tar.Header{{Name: "a"}, {Name: "./a"}}, "is there twice"},
		"a link":       {[]tar.Header{{Name: "a", Typeflag: tar.TypeSymlink, Linkname: "b"}}, "is no plain file"},
		"too large":    {[]tar.Header{{Name: "a", Size: sizeLimit + 1}}, "more than the limit"},
	} {
		var data bytes.Buffer
		zipped := gzip.NewWriter(&data)
		packed := tar.NewWriter(zipped)
		for _, header := range c.entries {
			_ = packed.WriteHeader(&header)
		}
		_, _ = packed.Close(), zipped.Close() // the large file has only its header
		if got := fmt.Sprint(unpack(data.Bytes())); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
