package openclaw_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"keeptime/adapters"
	"keeptime/adapters/hosttest"
	"keeptime/adapters/openclaw"
	"keeptime/internal/testhost"
)

const chat = "12345"

// realHost is an adapter, and a way past it to the same gateway.
type realHost struct {
	*openclaw.Host
	gateway *testhost.Gateway
}

// Every CLI call takes seconds, so the cases share one gateway, each in a namespace of its own.
func TestRealGateway(t *testing.T) {
	gateway := testhost.StartGateway(t)
	for _, variable := range gateway.Env {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	for name, test := range map[string]func(*testing.T, realHost){
		"conformance":       testConformance,
		"prompt and repair": testPromptAndRepair,
		"runs":              testRuns,
		"connection":        testConnection,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, realHost{openclaw.New(openclaw.Options{}), gateway})
		})
	}
}

func testConformance(t *testing.T, host realHost) {
	host.gateway.Call(t, "cron.add", `{"name": "plain", "schedule": {"kind": "at", "at": "`+
		time.Now().AddDate(1, 0, 0).Format(time.RFC3339)+`"}, "payload": {"kind": "systemEvent", "text": "foreign"}}`)
	hosttest.Run(t, hosttest.Subject{
		Host: host, Agent: "main", Delivery: adapters.Delivery{Channel: "Telegram", To: chat, Account: "default"},
		Foreign: host.foreign,
		Tamper: func(t *testing.T, job adapters.Installed) {
			host.edit(t, job, `{"enabled": false, "name": "renamed"}`)
		},
		// The gateway matches a key only among the jobs of one owner.
		Duplicate: func(t *testing.T, job adapters.Installed) {
			var twin map[string]json.RawMessage
			decode(t, host.gateway.Call(t, "cron.get", fmt.Sprintf(`{"id": %q}`, job.ID)), &twin)
			params := `{"owner": {"accountId": "another"}`
			for _, field := range strings.Fields("declarationKey name description agentId schedule payload delivery failureAlert") {
				params += fmt.Sprintf(", %q: %s", field, twin[field])
			}
			host.gateway.Call(t, "cron.add", params+"}")
		},
	})
}

func testPromptAndRepair(t *testing.T, host realHost) {
	prompt := adapters.Job{
		Key: "case-repair:Main:brief", Workspace: "/srv/ends in a space ", Cron: "0 * 1 1 *", Zone: "Europe/Berlin",
		Prompt: "\uFEFF Summarise\n\"overnight\" updates.\u0085\n", Model: " Some/Model ", Timeout: 1500 * time.Millisecond,
		Dir: "/srv", Env: map[string]string{"A": "b"}, CatchUp: time.Hour, Disabled: true,
		Delivery: adapters.Delivery{Channel: "telegram", To: " " + chat, Account: "default", Owner: true},
	}
	created := host.converge(t, adapters.Installed{}, prompt)

	host.edit(t, created, `{"name": "renamed", "displayName": "Shown", "description": "mine", "agentId": null,
		"sessionTarget": "session:chat-`+chat+`", "wakeMode": "next-heartbeat", "deleteAfterRun": true,
		"schedule": {"kind": "cron", "expr": "0 * 1 1 *", "staggerMs": 300000}, "failureAlert": {"after": 1},
		"delivery": {"threadId": 7, "bestEffort": true}, "payload": {"kind": "agentTurn", "thinking": "low"}}`)
	edited := host.only(t, prompt.Key)
	expectDeviations(t, edited, "name", "agent", "description", "session", "wake mode", "stagger", "failure alert",
		"display name", "delete after run", "payload thinking", "delivery thread", "best-effort delivery")
	prompt.Model, prompt.Delivery = "", adapters.Delivery{}
	repaired := host.converge(t, edited, prompt)

	host.edit(t, repaired, `{"schedule": {"kind": "every", "everyMs": 86400000},
		"delivery": {"mode": "webhook", "to": "https://example.invalid/`+chat+`"},
		"payload": {"kind": "command", "argv": ["cat"], "cwd": "/tmp", "env": {"A": "b"}, "input": "text"}}`)
	edited = host.only(t, prompt.Key)
	expectDeviations(t, edited, "schedule kind", "delivery mode", "payload input")
	command := adapters.Job{Key: prompt.Key, Cron: "0 3 1 1 *", Zone: "UTC", Command: []string{"true"}}
	repaired = host.converge(t, edited, command)

	if host.converge(t, repaired, prompt).ID != created.ID {
		t.Error("an update replaced the job")
	}
}

func testRuns(t *testing.T, host realHost) {
	dir := filepath.Join(t.TempDir(), "ends in a space ")
	script := "#!/bin/sh\nprintf '%s\\0' \"$PATH\" \"$KEEPTIME_JOB\" \"$@\" >arrived\necho hello\n"
	bin := t.TempDir()
	if err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(bin, "record"), []byte(script), 0o700)); err != nil {
		t.Fatal(err)
	}
	path := bin + ":/usr/bin:/bin"
	job := adapters.Job{
		Key: "case-runs:main:record", Cron: "0 3 1 1 *", Zone: "UTC", Timeout: time.Minute, Dir: dir,
		Command: append([]string{"record"}, hosttest.AwkwardArguments...),
		Env:     map[string]string{"PATH": path, "KEEPTIME_JOB": "record"}, Delivery: adapters.Delivery{Channel: "telegram", To: chat},
	}
	installed := host.converge(t, adapters.Installed{}, job)
	good, err := host.Run(t.Context(), installed)
	if err != nil || good.Outcome != adapters.OK || good.Output != "hello" || good.DeliveryError != "" {
		t.Fatalf("the run gave %+v, %v", good, err)
	}
	arrived, _ := os.ReadFile(filepath.Join(dir, "arrived"))
	want := slices.Concat([]string{path, "record"}, hosttest.AwkwardArguments, []string{""})
	if diff := cmp.Diff(want, strings.Split(string(arrived), "\x00")); diff != "" {
		t.Errorf("the command got other values (-want +got):\n%s", diff)
	}

	// The gateway itself looks this command up in the job's PATH.
	if err := os.WriteFile(filepath.Join(bin, "fail"), []byte("#!/bin/sh\necho broken\nexit 3\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	job.Command, job.Dir = []string{"fail"}, ""
	installed = host.converge(t, installed, job)
	host.gateway.Telegram.SetDown(true)
	bad, err := host.Run(t.Context(), installed)
	if err != nil || bad.Outcome != adapters.Failed || bad.ExitCode != 3 || bad.DeliveryError == "" {
		t.Fatalf("the failing, undelivered run gave %+v, %v", bad, err)
	}
	if got := host.gateway.Telegram.Messages(); len(got) != 1 || got[0].ChatID != chat || got[0].Text != "hello" {
		t.Errorf("Telegram got %+v", got)
	}

	history, err := host.History(t.Context(), installed, 10)
	if diff := cmp.Diff([]adapters.Run{bad, good}, history); err != nil || diff != "" {
		t.Errorf("history: %v (-want +got):\n%s", err, diff)
	}
	state, err := host.State(t.Context(), host.only(t, job.Key))
	if diff := cmp.Diff(&bad, state.Last); err != nil || diff != "" || state.Due.UTC().Format("01-02 15:04") != "01-01 03:00" {
		t.Errorf("state: %v, due %s (-want +got):\n%s", err, state.Due, diff)
	}
}

func testConnection(t *testing.T, host realHost) {
	direct := openclaw.New(openclaw.Options{URL: host.gateway.URL, Token: host.gateway.Token})
	if heartbeat, err := direct.AgentHeartbeat(t.Context(), "main"); err != nil || heartbeat != (openclaw.Heartbeat{}) {
		t.Errorf("an unset heartbeat gave %+v, %v", heartbeat, err)
	}
	_, err := openclaw.New(openclaw.Options{URL: host.gateway.URL, Token: "wrong"}).List(t.Context(), "case-")
	expectError(t, err, "openclaw.token_file")
}

// converge creates or updates the job, and holds the host to it: a second plan would be empty.
func (h realHost) converge(t *testing.T, old adapters.Installed, job adapters.Job) adapters.Installed {
	t.Helper()
	job, err := h.Normalize(job)
	if err != nil {
		t.Fatal(err)
	}
	change := adapters.Change{Action: adapters.Update, Key: job.Key, Old: old, New: job}
	if old.ID == "" {
		change.Action = adapters.Create
	}
	if _, err := h.Apply(t.Context(), []adapters.Change{change}); err != nil {
		t.Fatal(err)
	}
	installed := h.only(t, job.Key)
	if diff := cmp.Diff(job, installed.Job); diff != "" || len(installed.Deviations) > 0 {
		t.Fatalf("deviations %+v (-want +got):\n%s", installed.Deviations, diff)
	}
	return installed
}

func (h realHost) only(t *testing.T, key string) adapters.Installed {
	t.Helper()
	listing, err := h.List(t.Context(), key)
	if err != nil || len(listing.Jobs) != 1 {
		t.Fatalf("listing %s gave %+v, %v", key, listing, err)
	}
	return listing.Jobs[0]
}

func (h realHost) edit(t *testing.T, job adapters.Installed, patch string) {
	t.Helper()
	h.gateway.Call(t, "cron.update", fmt.Sprintf(`{"id": %q, "patch": %s}`, job.ID, patch))
}

func (h realHost) foreign(t *testing.T) string {
	var listing struct {
		Jobs []struct{ ID, DeclarationKey, ConfigRevision string }
	}
	decode(t, h.gateway.Call(t, "cron.list", `{"includeDisabled": true}`), &listing)
	var lines []string
	for _, job := range listing.Jobs {
		if !strings.HasPrefix(job.DeclarationKey, "case-") {
			lines = append(lines, fmt.Sprint(job))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func decode[T any](t *testing.T, reply []byte, into *T) {
	t.Helper()
	if err := json.Unmarshal(reply, into); err != nil {
		t.Fatal(err)
	}
}

func expectDeviations(t *testing.T, job adapters.Installed, want ...string) {
	t.Helper()
	var got []string
	for _, deviation := range job.Deviations {
		got = append(got, deviation.Field)
	}
	if diff := cmp.Diff(want, got); diff != "" || strings.Contains(fmt.Sprint(job.Deviations), chat) {
		t.Errorf("deviations %+v (-want +got):\n%s", job.Deviations, diff)
	}
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got the error %q, want one line with %q", err, want)
	}
}
