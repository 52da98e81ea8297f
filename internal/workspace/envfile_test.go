package workspace

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func readAsEnvFile(dir, content string) (map[string]string, error) {
	path := filepath.Join(dir, "a.env")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		return nil, err
	}
	return ReadEnvFile(path, []string{"HOME=/home/me", "A=outer"})
}

func TestAFormattedEnvFileReadsBack(t *testing.T) {
	dir := t.TempDir()
	pieces := rapid.SampledFrom([]string{"$", "$A", "${HOME}", "$(", "'", `"`, `\`, "#", " ", "\n", "\r", "\t", "n", "=", "}", "é", "\u00a0", "\ufeff"})
	values := rapid.Map(rapid.SliceOf(pieces), func(p []string) string { return strings.Join(p, "") })
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.MapOf(rapid.SampledFrom([]string{"A", "b_1", "export", "exported", "_"}), values).Draw(t, "variables")
		content, err := FormatEnvFile(want)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := readAsEnvFile(dir, content); err != nil || !maps.Equal(got, want) {
			t.Fatalf("%s\nreads as %q, %v", content, got, err)
		}
	})
}

func TestEnvFilesAsPeopleSaveThem(t *testing.T) {
	got, err := readAsEnvFile(t.TempDir(), "\ufeffexport A=1\r\n# note\r\nB = \"x y\" # why\r\nC='$A'\r\nD=$HOME/$A\r\nE=")
	if want := map[string]string{"A": "1", "B": "x y", "C": "$A", "D": "/home/me/1", "E": ""}; err != nil || !maps.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	for _, bad := range []string{"hunter2", "A='hunter2", "a-b=hunter2", "my hunter2=1", "=hunter2", "A=hunter2\xff"} {
		if _, err := readAsEnvFile(t.TempDir(), bad); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: %v", bad, err)
		}
	}
}

// Whatever a file holds, the variables that are read from it can be written and read back.
func FuzzEnvFile(f *testing.F) {
	f.Add("A=1\nexport B='two words' # note\nC=\"$A\\n${B}\"\n")
	f.Add("\uFEFFKEY: value\r\nPATH=C:\\dir\\\n")
	f.Fuzz(func(t *testing.T, content string) {
		variables, err := parseEnvFile(content)
		if err != nil {
			return
		}
		written, err := FormatEnvFile(variables)
		if err != nil {
			return
		}
		if again, err := parseEnvFile(written); err != nil || !maps.Equal(again, variables) {
			t.Errorf("%q became %q: %v", variables, again, err)
		}
	})
}
