package systemd

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"keeptime/adapters/hosttest"
)

// FuzzUnitFile takes any text both as a hand-edited unit, and as an argument that has to come back exactly.
func FuzzUnitFile(f *testing.F) {
	plain, err := render(testProgram, testJob("k:a:job"))
	if err != nil {
		f.Fatal(err)
	}
	for _, seed := range append([]string{plain.service, plain.timer, `ExecStart=x tick "`, "ExecStart=x tick --", ";", "%%", "\xff"}, hosttest.AwkwardArguments...) {
		f.Add(seed)
	}
	loaded := func(content, active string) unit {
		return unit{kind: ours, enabled: true, content: content, state: state{load: "loaded", active: active}}
	}
	f.Fuzz(func(t *testing.T, text string) {
		edited := pair{"k:a:job", loaded(text, "inactive"), loaded(plain.timer, "active")}.installed(testProgram)
		if want, _ := render(testProgram, edited.Job); len(edited.Deviations) == 0 && want.service != text {
			t.Errorf("an edit is not noticed in %q", text)
		}

		job := testJob("k:a:job")
		job.Command, job.Workspace = append(job.Command, text), "/w"+text
		files, err := render(testProgram, job)
		if err != nil && strings.Contains(err.Error(), "into a script") {
			return
		}
		got := pair{job.Key, loaded(files.service, "inactive"), loaded(files.timer, "active")}.installed(testProgram)
		if diff := cmp.Diff(job, got.Job, cmpopts.EquateEmpty()); diff != "" || len(got.Deviations) > 0 {
			t.Errorf("the job came back with %+v:\n%s", got.Deviations, diff)
		}
		if got := markedWorkspace(files.timer); got != job.Workspace {
			t.Errorf("the timer names the workspace %q, want %q", got, job.Workspace)
		}
	})
}
