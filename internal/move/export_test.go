package move

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"keeptime/adapters/hosttest"
	"keeptime/internal/reconcile/reconciletest"
	"keeptime/internal/state"
)

// preview returns what an export would hold.
func (m *machine) preview(secrets bool) *Exported {
	m.Helper()
	e, err := Export(m.Context(), m.Reconciler, ExportOptions{File: filepath.Join(m.home, "a.tgz"), Secrets: secrets, DryRun: true})
	if err != nil {
		m.Fatal(err)
	}
	return e
}

func TestHalfARestoreIsNeitherExportedNorStarted(t *testing.T) {
	m := newMachine(t, "")
	if err := state.RetirementFile(m.Config.Dir).Save(state.Retirement{Restoring: true}); err != nil {
		t.Fatal(err)
	}
	_, exportErr := Export(t.Context(), m.Reconciler, ExportOptions{File: filepath.Join(m.home, "a.tgz")})
	for name, err := range map[string]error{"export": exportErr, "undo": Undo(t.Context(), m.Reconciler)} {
		if err == nil || !strings.Contains(err.Error(), "partly restored") || !state.IsRestoring(m.Config.Dir) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestASecretInAgentStateTravelsOnlyIfAskedFor(t *testing.T) {
	m := newMachine(t, "")
	m.Reconciler = reconciletest.Open(t, &hosttest.Memory{}, "timezone: UTC\njobs: {a: {every: 1h, command: date, env_file: agent-state/a.env}}")
	m.write(m.Config.Dir.State("a.env"), "A=hunter2")
	for _, wanted := range []bool{true, false} {
		if e := m.preview(wanted); slices.Contains(e.names(), inState+"a.env") != wanted || (len(e.LeftOut) == 0) != wanted {
			t.Errorf("with secrets: %t, it holds %q and leaves out %q", wanted, e.names(), e.LeftOut)
		}
	}
}

func TestAnExportWarnsOfObligationsThatStayBehind(t *testing.T) {
	m := newMachine(t, "- {id: a, name: rent, DUE}\n")
	loose := filepath.Join(m.home, "loose.yaml")
	m.write(m.Config.Dir.State("obligation-stores.json"), fmt.Sprintf(`{"version": 1, "stores": [%q, %q]}`, m.store.Path, loose))
	if got := m.preview(false).Warnings; len(got) != 0 {
		t.Errorf("nothing stays behind, and it warns %q", got)
	}
	m.write(loose, "[]")
	m.write(m.store.Path, m.text()+"- stray text\n")
	if got := m.preview(false).Warnings; len(got) != 2 || !strings.Contains(got[0], loose) || !strings.Contains(got[1], "text that is no obligation") {
		t.Errorf("got %q", got)
	}
}

func TestUndoTakesBackFromAGoneWorkspaceWithAnotherPrefix(t *testing.T) {
	m := newMachine(t, "- {id: a, name: rent, DUE}\n")
	first, a := m.Reconciler, m.retire()
	a.Prefix = "other:main:"
	m.receive(a)
	if err := errors.Join(os.RemoveAll(string(m.Config.Dir)), Undo(t.Context(), first)); err != nil {
		t.Fatal(err)
	}
	m.Reconciler = first
	m.sends("a rent")
}
