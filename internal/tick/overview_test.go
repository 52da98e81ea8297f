package tick

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
)

func TestAnOverviewLacksOnlyOldOutput(t *testing.T) {
	store := safefile.Store[history]{Path: filepath.Join(t.TempDir(), "job.json")}
	if h, err := loadWithoutOldOutput(store); err != nil || len(h.Runs) > 0 {
		t.Fatalf("with no file: %v, %v", h, err)
	}
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{`"`, `\`, `"output": "`, "\n", "é", "ok", ","}), 0, 5)
	awkward := rapid.Map(pieces, func(s []string) string { return strings.Join(s, "") })
	rapid.Check(t, func(t *rapid.T) {
		var whole, want history
		hasOutput := false
		for range rapid.IntRange(1, 5).Draw(t, "runs") {
			run := adapters.Run{Outcome: adapters.OK, Output: awkward.Draw(t, "output"), Error: awkward.Draw(t, "error")}
			whole.Runs = append(whole.Runs, entry{Run: run})
			if hasOutput {
				run.Output = ""
			}
			hasOutput = hasOutput || run.Output != ""
			want.Runs = append(want.Runs, entry{Run: run})
		}
		if err := store.Save(whole); err != nil {
			t.Fatal(err)
		}
		got, err := loadWithoutOldOutput(store)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Fatal(err, diff)
		}

		data, _ := os.ReadFile(store.Path)
		cutShort := data[:rapid.IntRange(0, len(data)-2).Draw(t, "length")]
		if _, err := store.Decode(emptyOldOutput(cutShort)); err == nil {
			t.Fatal("a file that was cut short passed for a whole one")
		}
	})
}

func TestAnOverviewFindsDamageInOldOutput(t *testing.T) {
	store := safefile.Store[history]{Path: filepath.Join(t.TempDir(), "job.json")}
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{`\`, `\u`, `"`, "00", "n", "q", "some text", "é", "\xe9", "\x00", "\t", "\n"}), 0, 4)
	rapid.Check(t, func(t *rapid.T) {
		old := strings.Join(pieces.Draw(t, "old output"), "")
		content := `{"version": 1, "runs": [{"output": "new"}, {"output": "` + old + `"}]}`
		if err := os.WriteFile(store.Path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		_, want := store.Load()
		if _, got := loadWithoutOldOutput(store); (got == nil) != (want == nil) {
			t.Fatalf("a tick gets the error %v, and an overview %v", want, got)
		}
	})
}
