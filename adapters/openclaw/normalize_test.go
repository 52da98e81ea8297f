package openclaw_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"keeptime/adapters"
	"keeptime/adapters/openclaw"
)

func TestNormalizeRefusesWhatTheGatewayCannotHold(t *testing.T) {
	for want, spoil := range map[string]func(*adapters.Job){
		"reserves":           func(j *adapters.Job) { j.Key = "heartbeat:main:a" },
		"allows 200":         func(j *adapters.Job) { j.Key += strings.Repeat("a", 193) },
		"<namespace>":        func(j *adapters.Job) { j.Key = "k:main" },
		"an OpenClaw agent":  func(j *adapters.Job) { j.Key = "k:my.agent:a" },
		"either":             func(j *adapters.Job) { j.Prompt = "and a prompt" },
		"name a program":     func(j *adapters.Job) { j.Command = []string{""} },
		"command holds":      func(j *adapters.Job) { j.Command = []string{"echo", "\xff"} },
		"env holds":          func(j *adapters.Job) { j.Env = map[string]string{"A": "\x00"} },
		"name of a variable": func(j *adapters.Job) { j.Env = map[string]string{"A ": ""} },
		"used last":          func(j *adapters.Job) { j.Delivery.Channel = "telegram" },
		"numeric id":         func(j *adapters.Job) { j.Delivery = adapters.Delivery{Channel: "telegram", To: "@name"} },
		"larger than":        func(j *adapters.Job) { j.Command = []string{strings.Repeat("a", 128<<10)} },
	} {
		job := adapters.Job{Key: "k:main:a", Command: []string{"true"}}
		spoil(&job)
		_, err := openclaw.New(openclaw.Options{}).Normalize(job)
		expectError(t, err, want)
	}
}

func TestNormalizeChangesWhatTheGatewayWould(t *testing.T) {
	job := yearly("k:main:a")
	job.Timeout, job.CatchUp, job.Dir, job.Model = 1500*time.Millisecond, time.Hour, " a ", "unused"
	job.Delivery = adapters.Delivery{Channel: " Telegram", To: chat + " ", Owner: true}
	job.Native = adapters.Native{Agent: "Main", Session: "isolated", Wake: "now", LastChat: true}
	want := yearly("k:main:a")
	want.Timeout, want.Dir, want.Delivery = 2*time.Second, "./ a /", adapters.Delivery{Channel: "telegram", To: chat}
	got, err := openclaw.New(openclaw.Options{}).Normalize(job)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}
