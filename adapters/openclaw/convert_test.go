package openclaw

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"keeptime/adapters"
	"keeptime/internal/base/jsontree"
)

func samples() map[string]adapters.Job {
	with := func(change func(*adapters.Job)) adapters.Job {
		job := adapters.Job{Key: "k:main:a", Workspace: "/w", Cron: "0 3 * * *", Zone: "UTC"}
		change(&job)
		return job
	}
	chat := adapters.Delivery{Channel: "telegram", To: "12345", Account: "bot"}
	return map[string]adapters.Job{
		"command": with(func(j *adapters.Job) {
			j.Command, j.Dir, j.Stdin, j.Env = []string{"echo", ""}, "/d", "in", map[string]string{"A": "b"}
			j.Unlimited, j.Jitter, j.NoAlert = true, time.Minute, true
			j.Native = adapters.Native{OutputLimit: 9, NoOutputTimeout: time.Minute, Webhook: "https://hook.example", Trigger: "go"}
		}),
		"exec": with(func(j *adapters.Job) {
			j.Command, j.Dir, j.Stdin, j.Timeout, j.Delivery = []string{"true"}, "/d", "in", time.Minute, chat
			j.Cron, j.Retries, j.RetryWait, j.Description = "@every 90m", 1, time.Minute, "Mine"
		}),
		"prompt": with(func(j *adapters.Job) {
			j.Prompt, j.Model, j.Delivery, j.Alert, j.AlertAfter, j.Disabled = "Hi", "m", chat, adapters.Delivery{Owner: true}, 2, true
			j.Native = adapters.Native{
				Inherit: true, Agent: adapters.DefaultAgent, Session: "session:s", SessionKey: "key", Wake: "next-heartbeat", DisplayName: "A",
				Tools: []string{}, Fallbacks: []string{"n"}, Thinking: "low", LightContext: true, UnsafeContent: true, PacingMin: "1h", PacingMax: "2h",
				Webhook: "https://hook.example", Thread: "7", BestEffort: true,
				FailureAlert: adapters.FailureAlert{Custom: true, After: 3, Cooldown: new(time.Duration(0)), IncludeSkipped: new(false), To: "6"},
			}
		}),
		"event": with(func(j *adapters.Job) {
			j.Cron = "@at 2030-01-01T00:00:00Z"
			j.Native = adapters.Native{Event: "Look", DeleteAfterRun: true, FailureAlert: adapters.FailureAlert{Default: true}}
		}),
		"script": with(func(j *adapters.Job) {
			j.Delivery, j.Native = adapters.Delivery{Channel: adapters.LastChannel}, adapters.Native{Script: "run", LastChat: true, Agent: "ops"}
		}),
	}
}

func offline() *Host { return New(Options{Reconcile: "/bin/reconcile"}) }

func sample(t *testing.T, name string) adapters.Job {
	t.Helper()
	job, err := offline().Normalize(samples()[name])
	if err != nil {
		t.Fatal(err)
	}
	return job
}

// storedAs returns a job as the gateway would list it after an edit.
func storedAs(t *testing.T, job adapters.Job, edit string) (stored storedJob) {
	t.Helper()
	whole := offline().recordOf(job).encode()
	jsontree.Merge(whole, jsontree.Of(json.RawMessage(`{"id": "1", `+edit+`}`)))
	if err := jsontree.Convert(whole, &stored); err != nil || stored.unreadable != nil {
		t.Fatal(err, stored.unreadable)
	}
	return stored
}

// Jobs are installed in this form, so a change to it is drift for every user.
func TestRequestsKeepTheirForm(t *testing.T) {
	var got strings.Builder
	for _, name := range slices.Sorted(maps.Keys(samples())) {
		r := offline().recordOf(sample(t, name))
		fmt.Fprintf(&got, "add %s\nupdate %s\nreset %s\n", jsontree.Text(r.encode()), jsontree.Text(r.replacement()), jsontree.Text(jsontree.Of(resetBefore(r))))
	}
	want, err := os.ReadFile("testdata/requests.txt")
	if diff := cmp.Diff(string(want), got.String()); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestAJobReadsBackAsItWasDeclared(t *testing.T) {
	for name := range samples() {
		job := sample(t, name)
		got := offline().installed(storedAs(t, job, `"future": 1`))
		if diff := cmp.Diff(job, got.Job); diff != "" || got.Deviations != nil || (got.Launcher != "") != (name == "exec") {
			t.Errorf("%s has %+v and the launcher %q (-want +got):\n%s", name, got.Deviations, got.Launcher, diff)
		}
	}
}

func TestDrift(t *testing.T) {
	const hidden = "edited by hand as Keeptime writes it"
	for _, c := range []struct{ sample, edit, want string }{
		{"exec", `"payload": {"toolsAllow": ["read"]}`, ""},
		{"event", `"delivery": null`, ""},
		{"prompt", `"delivery": {"threadId": 7}`, ""},
		{"command", `"delivery": {"mode": "none", "channel": "last", "to": null}`, ""},
		{"command", `"delivery": null`, "delivery.mode  none"},
		{"command", `"delivery": {"mode": "none"}`, "delivery.to edited by hand unset"},
		{"command", `"name": "b"`, "name b a"},
		{"command", `"description": "b"`, "description " + hidden},
		{"command", `"schedule": {"staggerMs": null}`, "schedule.staggerMs unset 0"},
		{"command", `"trigger": {"once": true}`, "trigger.once true unset"},
		{"command", `"delivery": {"failureDestination": {"to": "6"}}`, "delivery.failureDestination.to edited by hand unset"},
		{"command", `"state": {"autoDisabled": {"reason": "failures"}}`, "auto-disabled failures no"},
		{"exec", `"schedule": {"everyMs": 6000000}`, "payload.argv " + hidden},
		{"exec", `"payload": {"cwd": "/", "timeoutSeconds": 5}`, "payload.cwd / /w; payload.timeoutSeconds 5 375"},
	} {
		var got []string
		for _, d := range offline().installed(storedAs(t, sample(t, c.sample), c.edit)).Deviations {
			got = append(got, d.Field+" "+d.Old+" "+d.New)
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s gave %q, want %q", c.edit, got, c.want)
		}
	}
	moved := New(Options{Reconcile: "/new/reconcile"}).installed(storedAs(t, sample(t, "exec"), `"future": 1`))
	if len(moved.Deviations) != 1 || moved.Deviations[0].Field != "program" {
		t.Errorf("a moved program gave %+v", moved.Deviations)
	}
}

func TestOnlyADroppedPartOfTheSameKindNeedsAReset(t *testing.T) {
	command, noInput, noEnv := sample(t, "command"), sample(t, "command"), sample(t, "command")
	noInput.Stdin, noEnv.Env = "", nil
	for i, c := range []struct {
		old, next adapters.Job
		want      bool
	}{{command, noInput, true}, {noInput, command, false}, {command, noEnv, false}, {command, sample(t, "prompt"), false}} {
		if got := offline().recordOf(c.next).needsResetFrom(offline().recordOf(c.old)); got != c.want {
			t.Errorf("case %d gave %t", i, got)
		}
	}
}

func TestAnInheritedFolderIsLeftToTheGateway(t *testing.T) {
	job := samples()["exec"]
	job.Dir, job.Native.Inherit = "", true
	job, err := offline().Normalize(job)
	if cwd := jsontree.Get(offline().recordOf(job).encode(), "payload.cwd"); err != nil || cwd != nil {
		t.Errorf("it starts in %v, %v", cwd, err)
	}
}

func TestASuccessorRunsTheFirstSlotThatItsOriginalHasNot(t *testing.T) {
	slot := time.Date(2030, 1, 1, 3, 0, 0, 0, time.UTC).UnixMilli()
	const day = 24 * 60 * 60 * 1000
	job := adapters.Job{Cron: "0 3 * * *", Zone: "UTC"}
	moved, off := job, job
	moved.Zone, off.Disabled = "Asia/Tokyo", true
	for i, c := range []struct {
		successor adapters.Job
		after     storedState
		want      int64
	}{
		{job, storedState{LastRunAtMS: slot - day}, slot}, {job, storedState{LastRunAtMS: slot}, slot + day},
		{job, storedState{RunningAtMS: slot + 5}, slot + day}, {moved, storedState{}, 0}, {off, storedState{}, 0},
	} {
		adoption := adapters.Adoption{Original: adapters.Foreign{Job: job}, Successor: c.successor}
		if got := nextRun(adoption, storedState{NextRunAtMS: slot}, c.after, "new"); got != c.want {
			t.Errorf("case %d gave %d, want %d", i, got, c.want)
		}
	}
}
