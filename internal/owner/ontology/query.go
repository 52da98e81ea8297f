package ontology

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"keeptime/internal/base/child"
	"keeptime/internal/base/safefile"
	"keeptime/internal/config"
	"keeptime/internal/owner"
	"keeptime/internal/workspace"
)

const selectOpen = "SELECT request_id, kind, prompt, recommended_answer, blocks_json, asked_at, due_at " +
	"FROM human_requests WHERE status IN ('open', 'deferred')"

// pythonQuery runs the query in its second argument on the store in its first.
const pythonQuery = "import json, pathlib, sqlite3, sys; " +
	"db = sqlite3.connect(pathlib.Path(sys.argv[1]).resolve().as_uri() + '?mode=ro', uri=True, timeout=10); " +
	"db.row_factory = sqlite3.Row; print(json.dumps([dict(row) for row in db.execute(sys.argv[2])]))"

// queries are the ways to print the store's open requests. Each opens it read-only, so a missing store is an error and
// is not created. Each goes through SQLite's own locking, so it sees what is still in the write-ahead log.
func queries(store string) [][]string {
	return [][]string{
		{"sqlite3", "-readonly", "-json", "-init", os.DevNull, "-cmd", ".timeout 10000", store, selectOpen},
		{"python3", "-I", "-c", pythonQuery, store, selectOpen},
	}
}

// findQuery returns the first of the queries that works on this machine.
func findQuery(ctx context.Context, cfg *config.Config) ([]string, error) {
	store, err := storePath(cfg.Dir)
	if err != nil {
		return nil, err
	}
	var firstErr error
	for _, argv := range queries(store) {
		if child.LookIn(cfg.SearchPath(), argv[0]) == "" { // a job would not find it by its name
			program, err := exec.LookPath(argv[0])
			if err != nil {
				continue
			}
			argv[0] = program
		}
		trial := *cfg
		trial.Requests = config.RequestSource{Command: argv}
		_, err := owner.FindSource(cfg.Dir, &trial).Read(ctx)
		if err == nil {
			return argv, nil
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return nil, fmt.Errorf("its store %s cannot be read: %w", store, cmp.Or(firstErr, errors.New("that needs sqlite3 or python3")))
}

// storePath is absolute, or relative to the workspace. That package falls back on its example file, so we do too.
func storePath(dir workspace.Dir) (string, error) {
	var settings struct {
		StorePath string `json:"store_path"`
	}
	for _, name := range []string{"runtime-config.json", "runtime-config.example.json"} {
		data, err := safefile.ReadOptional(filepath.Join(string(dir), name), safefile.StoreLimit)
		if err != nil {
			return "", err
		}
		if data == nil {
			continue
		}
		if err := safefile.DecodeJSON(data, &settings); err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}
		break
	}
	path := filepath.Clean(cmp.Or(settings.StorePath, "agent-state/operational-store.sqlite"))
	if filepath.IsAbs(path) {
		return path, nil
	}
	return "./" + filepath.ToSlash(path), nil // so that no name is taken for an option
}
