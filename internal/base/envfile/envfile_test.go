package envfile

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
	return Read(path, []string{"HOME=/home/me", "A=outer"})
}

func TestAFormattedEnvFileReadsBack(t *testing.T) {
	dir := t.TempDir()
	pieces := rapid.SampledFrom([]string{"$", "$A", "${HOME}", "$(", "'", `"`, `\`, "#", " ", "\n", "\r", "\t", "n", "=", "}", "é", "\u00a0", "\ufeff"})
	values := rapid.Map(rapid.SliceOf(pieces), func(p []string) string { return strings.Join(p, "") })
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.MapOf(rapid.SampledFrom([]string{"A", "b_1", "export", "exported", "_"}), values).Draw(t, "variables")
		content, err := Format(want)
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
}

func TestValuesInAnEnvFile(t *testing.T) {
	for written, want := range map[string]string{
		`$2y$10$abc`: "$2y$10$abc", `pa$$word$`: "pa$$word$", `'k7$Qx9'`: "k7$Qx9", `k7\$Qx9`: "k7$Qx9",
		`${X:-dflt}`: "dflt", `${A:-dflt}`: "outer", `"${X:-$HOME/a b}"`: "/home/me/a b", `${empty:-a}${empty-b}${X:-}`: "a",
		`$base/${base}`: "/srv//srv", `~/a`: "/home/me/a", `"~/a"`: "~/a",
		`"say \"hi\""`: `say "hi"`, `"'a'"`: "'a'", `'"a"'`: `"a"`, `"a\\"`: `a\`, `"a\nb"`: "a\nb", "'a\nb' # c": "a\nb",
		` # none`: "", `#fff`: "#fff", `a#b # c # d`: "a#b", `C:\new\`: `C:\new\`, `{"a": "b"}`: `{"a": "b"}`, ` a = b `: "a = b",
	} {
		got, err := readAsEnvFile(t.TempDir(), "base=/srv\nempty=\nV="+written+"\nZ=1")
		if err != nil || got["V"] != want || len(got) != 4 {
			t.Errorf("V=%s: got %q, %v; want %q", written, got, err, want)
		}
	}
}

func TestARefusalNamesTheLineAndShowsNothingOfIt(t *testing.T) {
	for _, bad := range []string{
		"hunter2", "A='hunter2", `A="hunter2\"`, "a-b=hunter2", "my hunter2=1", "=hunter2", "A=hunter2\xff", "A=k7$Xhunter2", "A=${hunter2}",
		"A=${hunter2", "A=${A:?hunter2}", "A=${X:-${hunter2}}", "A=${X:-$Xhunter2}", "A=$(hunter2)", "A=`hunter2`", "A=“hunter2”",
		`A="a"hunter2`, `A='it\'s hunter2'`, `A="C:\hunter2"`, "A='hunter2\nB='b'",
	} {
		_, err := readAsEnvFile(t.TempDir(), "Z='1\n2'\n\n"+bad+"\n")
		if err == nil || strings.Contains(err.Error(), "hunter2") || !strings.Contains(err.Error(), "line 4") {
			t.Errorf("%q: %v", bad, err)
		}
	}
}

func TestExpansionIsBounded(t *testing.T) {
	_, err := readAsEnvFile(t.TempDir(), "A=1234\n"+strings.Repeat("A=$A$A\n", 60))
	if err == nil || !strings.Contains(err.Error(), "limit of 1 MiB") {
		t.Error(err)
	}
}

func TestAnUnknownEnvironmentIsNoError(t *testing.T) {
	got, err := Parse([]byte("A=1\nB=$HOME/${USER}/$A"), nil)
	if err != nil || got["B"] != "$HOME/${USER}/1" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAnEnvFileOfAnEarlierImport(t *testing.T) {
	got, err := readAsEnvFile(t.TempDir(), `KEEPTIME_BACKSLASH=\
KEEPTIME_QUOTE='"'
PW="a'b${KEEPTIME_BACKSLASH}${KEEPTIME_QUOTE}\$x${KEEPTIME_BACKSLASH}"
`)
	if err != nil || !maps.Equal(got, map[string]string{"PW": `a'b\"$x\`}) {
		t.Errorf("got %q, %v", got, err)
	}
}

// Whatever a file holds, the variables that are read from it can be written and read back.
func FuzzEnvFile(f *testing.F) {
	f.Add("A=1\nexport B='two words' # note\nC=\"$A\\n${B}\"\n")
	f.Add("\uFEFFKEY: value\r\nPATH=C:\\dir\\\n")
	f.Fuzz(func(t *testing.T, content string) {
		variables, err := Parse([]byte(content), nil)
		if err != nil {
			return
		}
		written, err := Format(variables)
		if err != nil {
			return
		}
		if again, err := Parse([]byte(written), nil); err != nil || !maps.Equal(again, variables) {
			t.Errorf("%q became %q: %v", variables, again, err)
		}
	})
}
