package obligation

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"keeptime/internal/obligation/store"
	"keeptime/internal/workspace"
)

// inDefaultWorkspace is checkerOf in a workspace that has a keeptime.yaml.
func inDefaultWorkspace(t *testing.T, keys string) Checker {
	t.Helper()
	c := checkerOf(t, keys)
	c.Config.Dir = workspace.Dir(filepath.Join(string(c.Config.Dir), ".keeptime"))
	if err := os.Mkdir(string(c.Config.Dir), 0o700); err != nil {
		t.Fatal(err)
	}
	write(t, c.Config.Dir.ConfigFile(), "")
	return c
}

// newProject makes a project's store with one entry that has these keys.
func newProject(t *testing.T, name, keys string) store.Store {
	t.Helper()
	stores, err := store.Selection{Project: name, MayBeNew: true}.Stores()
	if err == nil {
		err = os.MkdirAll(filepath.Dir(stores[0].Path), 0o700)
	}
	if err != nil {
		t.Fatal(err)
	}
	write(t, stores[0].Path, "- {id: a, "+keys+"}\n")
	return stores[0]
}

func TestAWorkspaceThatHasNotMovedClaimsNoEntryOfAnother(t *testing.T) {
	c := inDefaultWorkspace(t, reminder+", workspace: {folder: ~/other, prefix: 'other:'}")
	files, err := c.Read(c.Stores...)
	if err != nil || len(files[0].Others) != 1 || len(files[0].RestoredElsewhere()) != 0 {
		t.Errorf("%+v, %v", files, err)
	}
}

func TestJiraIsAskedForTheFieldThatEndsAWatch(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Header.Get("Authorization") != "Bearer given" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		fields := ""
		if strings.Contains(r.URL.RawQuery+string(body), "customfield_7") {
			fields = `"customfield_7": "done"`
		}
		fmt.Fprintf(w, `{"total": 1, "issues": [{"key": "AB-1", "fields": {%s}}]}`, fields)
	}))
	defer server.Close()
	t.Setenv("JIRA_API_TOKEN", "of the process")
	c := checkerOf(t, watched+", expiry: {type: condition, value: customfield_7 == 'done'}")
	c.Settings.Jira.URL, c.Env = server.URL, []string{"JIRA_API_TOKEN=given"}
	if report := check(t, c); len(report.Events) != 1 || report.Events[0].Outcome != Outcome(store.Resolved) {
		t.Errorf("%+v", report)
	}
}
