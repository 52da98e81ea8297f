package openclaw_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"keeptime/adapters"
)

// liveJob is what these cases read of a job on the gateway.
type liveJob struct {
	ID      string
	Enabled bool
	Payload struct{ ToolsAllow []string }
	State   struct {
		NextRunAtMS, LastRunAtMS int64
		TriggerState             map[string]int
	}
}

func (h realHost) get(t *testing.T, id string) liveJob {
	t.Helper()
	var job liveJob
	decode(t, h.call(t, "cron.get", fmt.Sprintf(`{"id": %q}`, id)), &job)
	return job
}

// addByHand adds a command job with more fields, and returns its adoption.
func (h realHost) addByHand(t *testing.T, name, fields string) adapters.Adoption {
	t.Helper()
	var added liveJob
	decode(t, h.call(t, "cron.add", fmt.Sprintf(`{"name": %q, "delivery": {"mode": "none"}, %s}`, name, fields)), &added)
	if _, err := h.List(t.Context(), "case-adopt:"); err != nil {
		t.Fatal(err)
	}
	foreign, err := h.Foreign(t.Context())
	i := slices.IndexFunc(foreign, func(f adapters.Foreign) bool { return f.ID == added.ID })
	if err != nil || i < 0 || foreign[i].LeftOut != "" {
		t.Fatalf("%s is not offered: %v, %+v", name, err, foreign)
	}
	job := foreign[i].Job
	job.Key, job.Workspace = "case-adopt:main:"+name, "/srv/work"
	job, err = h.Normalize(job)
	if err != nil {
		t.Fatal(err)
	}
	return adapters.Adoption{Original: foreign[i], Successor: job}
}

func (h realHost) adopt(t *testing.T, a adapters.Adoption) liveJob {
	t.Helper()
	if err := h.Adopt(t.Context(), []adapters.Adoption{a}); err != nil {
		t.Fatal(err)
	}
	if h.get(t, a.Original.ID).Enabled {
		t.Errorf("%s is still on", a.Original.Label)
	}
	return h.get(t, h.only(t, a.Successor.Key).ID)
}

func testAdoption(t *testing.T, host realHost) {
	const quick = `"payload": {"kind": "command", "argv": ["true"]}`
	setState := func(a adapters.Adoption, state string) {
		host.edit(t, adapters.Installed{ID: a.Original.ID}, `{"state": `+state+`}`)
	}

	// A refused successor, and an edit after the listing, both leave the original on.
	refused := host.addByHand(t, "refused", `"schedule": {"kind": "cron", "expr": "0 3 1 1 *", "tz": "UTC"}, `+quick)
	refused.Successor.Cron = "0 3 30 2 *"
	if err := host.Adopt(t.Context(), []adapters.Adoption{refused}); err == nil || !host.get(t, refused.Original.ID).Enabled {
		t.Errorf("a refusal gave %v, and left %+v", err, host.get(t, refused.Original.ID))
	}
	host.edit(t, adapters.Installed{ID: refused.Original.ID}, `{"description": "edited"}`)
	if err := host.Adopt(t.Context(), []adapters.Adoption{refused}); !errors.Is(err, adapters.ErrStale) {
		t.Errorf("an edited original gave %v", err)
	}

	// An interval goes on from the last run, and a script's state comes along.
	interval := host.addByHand(t, "interval", `"schedule": {"kind": "every", "everyMs": 86400000, "anchorMs": 5}, `+quick)
	next := time.Now().Add(23 * time.Hour).UnixMilli()
	setState(interval, fmt.Sprintf(`{"nextRunAtMs": %d, "triggerState": {"seen": 3}}`, next))
	if got := host.adopt(t, interval).State; got.NextRunAtMS != next || got.TriggerState["seen"] != 3 {
		t.Errorf("the interval's state is %+v, want a next run at %d", got, next)
	}

	// The original has run this year's slot, so the successor must wait for next year's, whatever delay it draws.
	staggered := host.addByHand(t, "staggered", `"schedule": {"kind": "cron", "expr": "0 3 1 1 *", "tz": "UTC", "staggerMs": 3600000}, `+quick)
	later := time.UnixMilli(host.get(t, staggered.Original.ID).State.NextRunAtMS).UTC().AddDate(1, 0, 0)
	setState(staggered, fmt.Sprintf(`{"nextRunAtMs": %d}`, later.UnixMilli()))
	if got := time.UnixMilli(host.adopt(t, staggered).State.NextRunAtMS); !got.Truncate(time.Hour).Equal(later.Truncate(time.Hour)) {
		t.Errorf("the staggered job is next due at %s, want the hour of %s", got, later)
	}

	// A run of the original ends first, and is not repeated.
	log := filepath.Join(t.TempDir(), "log")
	running := host.addByHand(t, "running", fmt.Sprintf(`"schedule": {"kind": "cron", "expr": "0 3 1 1 *", "tz": "UTC"},
		"payload": {"kind": "command", "argv": ["sh", "-c", "echo start >>$0; sleep 2; echo end >>$0", %q]}`, log))
	host.call(t, "cron.run", fmt.Sprintf(`{"id": %q, "mode": "force"}`, running.Original.ID))
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if _, err := os.Stat(log); err == nil {
			break
		}
	}
	host.adopt(t, running)
	if got, _ := os.ReadFile(log); string(got) != "start\nend\n" {
		t.Errorf("the running job wrote %q", got)
	}
}

func testTools(t *testing.T, host realHost) {
	job := yearly("case-tools:main:a")
	job.Command, job.Prompt = nil, "Look around."
	job.Native = adapters.Native{Tools: []string{"read"}, Thinking: "low"}
	installed := host.converge(t, adapters.Installed{}, job)
	// Dropping `thinking` parks the job under another kind of payload.
	job.Native = adapters.Native{}
	installed = host.converge(t, installed, job)
	if diff := cmp.Diff([]string{"read"}, host.get(t, installed.ID).Payload.ToolsAllow); diff != "" {
		t.Errorf("tools that are no longer declared changed (-want +got):\n%s", diff)
	}
	job.Native = adapters.Native{Tools: []string{}, Fallbacks: []string{}}
	host.converge(t, installed, job)
}

func testThread(t *testing.T, host realHost) {
	job := yearly("case-thread:main:a")
	job.Command, job.Stdin, job.Unlimited = []string{"cat"}, "into the topic", true
	job.Delivery, job.Native.Thread = adapters.Delivery{Channel: "telegram", To: chat}, "7"
	host.gateway.Telegram.SetDown(false)
	run, err := host.Run(t.Context(), host.converge(t, adapters.Installed{}, job))
	if err != nil || run.Outcome != adapters.OK || run.DeliveryError != "" {
		t.Fatalf("the run gave %+v, %v", run, err)
	}
	messages := host.gateway.Telegram.Messages()
	if last := messages[len(messages)-1]; last.Text != job.Stdin || last.Thread != "7" {
		t.Errorf("Telegram got %+v", last)
	}
}
