package adopt

import (
	"context"
	"strings"
	"testing"

	"keeptime/adapters"
	"keeptime/adapters/hosttest"
	"keeptime/internal/config"
	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/reconciletest"
)

// shared is a host in memory that also holds foreign jobs. They can be found, but adopting them does nothing.
type shared struct {
	hosttest.Memory
	others []adapters.Foreign
}

func (s *shared) Foreign(context.Context) ([]adapters.Foreign, error) {
	return append([]adapters.Foreign{}, s.others...), nil
}

func (*shared) Adopt(context.Context, []adapters.Adoption) error { return nil }

func beside(t *testing.T, source string, others ...adapters.Foreign) *reconcile.Reconciler {
	t.Setenv("HOME", t.TempDir())
	return reconciletest.Open(t, &shared{others: others}, source)
}

// original is a foreign job that keeptime.yaml can describe.
func original(name string) adapters.Foreign {
	return adapters.Foreign{ID: name, Name: name, Job: adapters.Job{
		Cron: "0 3 * * *", Zone: "UTC", Command: []string{"/bin/" + name}, Dir: "/", Unlimited: true,
		Env: map[string]string{"PATH": "/bin"}, Supervision: adapters.Supervision{KeepBackground: true},
	}}
}

// outline has a line for each job that is offered, with its notes, and then one for each that is left out.
func outline(found *Import) string {
	var lines []string
	for _, job := range found.Jobs {
		lines = append(lines, strings.Join(append([]string{"+" + job.Name}, job.Original.Notes...), "; "))
	}
	for _, left := range found.LeftOut {
		lines = append(lines, "-"+left.Name+": "+left.LeftOut)
	}
	return strings.Join(lines, "\n")
}

func TestWhatIsOfferedForAForeignJob(t *testing.T) {
	const none, retyped = "jobs: {}", "jobs: {mine: {command: [/bin/a], cron: 0 3 * * *, timezone: UTC}}"
	asItIs := func(*adapters.Foreign) {}
	ofAChat := func(f *adapters.Foreign) { f.ChatRights = true }
	for name, c := range map[string]struct {
		source    string
		change    func(*adapters.Foreign)
		selection Selection
		want      string
	}{
		"a new entry":                        {none, asItIs, Selection{}, "+a"},
		"the job that does its work already": {retyped, asItIs, Selection{}, "+mine"},
		"nothing if that copy is off":        {retyped, func(f *adapters.Foreign) { f.Job.Disabled = true }, Selection{}, ""},
		"another workspace has adopted it":   {none, func(f *adapters.Foreign) { f.Adopted = true }, Selection{}, ""},
		"it has only the rights of a chat":   {none, ofAChat, Selection{}, "-a: " + chatRightsReason},
		"the user accepts wider ones":        {none, ofAChat, Selection{AsOperator: true}, "+a; " + chatRightsNote},
		"there is no reminder to ask for":    {none, asItIs, Selection{Names: []string{config.ReminderName}}, ""},
		"the defaults add a variable": {
			"defaults: {env: {STAGE: live}}\n" + none, asItIs, Selection{}, "+a; it also gets these variables from `defaults:`: STAGE",
		},
		"an entry would do something else": {
			none, func(f *adapters.Foreign) { f.Job.Dir = "relative" }, Selection{}, "-a: keeptime.yaml cannot say exactly what it does (dir)",
		},
	} {
		job := original("a")
		c.change(&job)
		found, err := Find(t.Context(), beside(t, c.source, job), c.selection)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := outline(found); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAHostThatCannotListForeignJobsSaysSo(t *testing.T) {
	if _, err := Find(t.Context(), reconciletest.Open(t, &hosttest.Memory{}, "jobs: {}"), Selection{}); err == nil || !strings.Contains(err.Error(), "cannot be imported") {
		t.Errorf("got %v", err)
	}
}
