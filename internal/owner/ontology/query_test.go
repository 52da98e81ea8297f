package ontology

import (
	"bufio"
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"

	"keeptime/internal/base/safefile"
	"keeptime/internal/config"
	"keeptime/internal/owner"
	"keeptime/internal/testhost"
	"keeptime/internal/workspace"
)

// The writer stays open, so the rows are only in the write-ahead log, and one more is not committed.
const writes = `PRAGMA journal_mode=WAL;
CREATE TABLE human_requests (request_id, kind, status, prompt, recommended_answer, blocks_json, asked_at, due_at);
INSERT INTO human_requests VALUES
  ('h-1', 'review', 'open', 'Готово?', 'Yes', '{"blocks": ["x"]}', '2027-01-01T00:00:00Z', NULL),
  ('h-2', 'setup', 'deferred', 'Later?', '', '{"blocks": []}', '2027-01-02T00:00:00Z', '2027-02-01T00:00:00Z'),
  ('h-3', 'setup', 'withdrawn', 'Gone?', '', '{"blocks": []}', '2027-01-02T00:00:00Z', NULL);
BEGIN IMMEDIATE; UPDATE human_requests SET status = 'open';
SELECT 'ready';`

func TestQueriesReadALiveStore(t *testing.T) {
	dir := t.TempDir()
	const store = "./a store?#%.sqlite"
	writer := exec.CommandContext(t.Context(), "sqlite3", "-bail", filepath.Join(dir, store))
	input, _ := writer.StdinPipe()
	output, _ := writer.StdoutPipe()
	if err := writer.Start(); err != nil {
		testhost.Missing(t, "sqlite3", "sudo apt-get install sqlite3")
	}
	t.Cleanup(func() { _ = writer.Wait() })
	fmt.Fprintln(input, writes)
	for lines := bufio.NewScanner(output); lines.Text() != "ready"; {
		if !lines.Scan() {
			t.Fatal("the store was not made")
		}
	}
	read := func(argv []string) ([]owner.Request, error) {
		cfg := &config.Config{Dir: workspace.Dir(dir), Requests: config.RequestSource{Command: argv}}
		return owner.FindSource(cfg.Dir, cfg).Read(t.Context())
	}
	for _, argv := range queries(store) {
		got, err := read(argv)
		if err != nil || len(got) != 2 || got[0].Prompt != "Готово?" || got[0].Blocks != "x" || got[1].Due.Month() != 2 {
			t.Errorf("%s gave %+v, %v", argv[0], got, err)
		}
	}
	for _, argv := range queries("./missing.sqlite") {
		if _, err := read(argv); err == nil || safefile.Exists(filepath.Join(dir, "missing.sqlite")) {
			t.Errorf("%s accepted a missing store, or made one", argv[0])
		}
	}
}
