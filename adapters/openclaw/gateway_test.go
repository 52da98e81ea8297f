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
	"keeptime/internal/config"
	"keeptime/internal/testhost"
)

const (
	chat      = "12345"
	reconcile = "/opt/keeptime/reconcile"
)

// realHost is an adapter, and a way past it to the same gateway.
type realHost struct {
	*openclaw.Host
	gateway *testhost.Gateway
	byHand  *openclaw.Host
}

// A gateway takes long to start, so the cases share one, each in a namespace of its own. A CLI call takes seconds, so
// only the cases about the CLI use it.
func TestRealGateway(t *testing.T) {
	gateway := testhost.StartGateway(t)
	for _, variable := range gateway.Env {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	byHand := open(t, directTo(t, gateway))
	run := func(name string, options openclaw.Options, test func(*testing.T, realHost)) {
		t.Run(name, func(t *testing.T) { test(t, realHost{open(t, options), gateway, byHand}) })
	}
	run("conformance, direct", directTo(t, gateway), testConformance)
	run("conformance, CLI", openclaw.Options{Reconcile: reconcile}, testConformance)
	run("prompt and repair", directTo(t, gateway), testPromptAndRepair)
	run("runs", directTo(t, gateway), testRuns)
	run("supervision", directTo(t, gateway), testSupervision)
	run("literal text", directTo(t, gateway), testLiteral)
	run("reports", directTo(t, gateway), testReports)
	run("calendar", directTo(t, gateway), testCalendar)
	run("tools", directTo(t, gateway), testTools)
	run("thread", directTo(t, gateway), testThread)
	run("adoption", directTo(t, gateway), testAdoption)
	run("scopes", directTo(t, gateway), testScopes)
	run("wrong token", directTo(t, gateway), testWrongToken)
	run("scheduler off", directTo(t, gateway), testSchedulerOff)
	run("pairing", directTo(t, gateway), testPairing) // last: it ends automatic approval
}

// directTo gives no URL: the gateway is found by the port in the environment.
func directTo(t *testing.T, gateway *testhost.Gateway) openclaw.Options {
	return openclaw.Options{Reconcile: reconcile, Token: gateway.Token, DeviceFile: filepath.Join(t.TempDir(), "device.json")}
}

func open(t *testing.T, options openclaw.Options) *openclaw.Host {
	host := openclaw.New(options)
	t.Cleanup(func() { _ = host.Close() })
	return host
}

func testConformance(t *testing.T, host realHost) {
	// The gateway says that it is ready before it has added these, and they would look like a change of ours.
	testhost.Eventually(t, "the gateway holds its own jobs", func() bool {
		foreign := host.foreign(t)
		return strings.Contains(foreign, "heartbeat:main") && strings.Contains(foreign, "skill-collection-review:main")
	})
	host.call(t, "cron.add", `{"name": "plain", "schedule": {"kind": "at", "at": "`+
		time.Now().AddDate(1, 0, 0).Format(time.RFC3339)+`"}, "payload": {"kind": "systemEvent", "text": "foreign"}}`)
	hosttest.Run(t, hosttest.Subject{
		Host: host, Agent: "main", Delivery: adapters.Delivery{Channel: "Telegram", To: chat, Account: "default"},
		Foreign: host.foreign, Supervises: true,
		Tamper: func(t *testing.T, job adapters.Installed) {
			host.edit(t, job, `{"enabled": false, "name": "renamed"}`)
		},
		// The gateway matches a key only among the jobs of one owner.
		Duplicate: func(t *testing.T, job adapters.Installed) {
			var original map[string]json.RawMessage
			decode(t, host.call(t, "cron.get", fmt.Sprintf(`{"id": %q}`, job.ID)), &original)
			params := `{"owner": {"accountId": "another"}`
			for _, field := range strings.Fields("declarationKey name description agentId schedule payload delivery failureAlert") {
				params += fmt.Sprintf(", %q: %s", field, original[field])
			}
			host.call(t, "cron.add", params+"}")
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
	expectDeviations(t, edited, "description", "name")
	want := "deliver.thread deliver.best_effort agent session wake display_name thinking delete_after_run failure_alert failure_alert.after"
	if got := strings.Join(config.KeysNeeding(config.Agent, edited.Job), " "); got != want || edited.Jitter != 5*time.Minute {
		t.Errorf("the edits are listed as %s, with a jitter of %s", got, edited.Jitter)
	}
	prompt.Model, prompt.Delivery = "", adapters.Delivery{}
	repaired := host.converge(t, edited, prompt)

	host.edit(t, repaired, `{"schedule": {"kind": "every", "everyMs": 86400000},
		"delivery": {"mode": "webhook", "to": "https://example.invalid/`+chat+`"},
		"payload": {"kind": "command", "argv": ["cat"], "cwd": "/tmp", "env": {"A": "b"}, "input": "text"}}`)
	edited = host.only(t, prompt.Key)
	if !strings.HasPrefix(edited.Cron, "@every 24h") || edited.Native.Webhook == "" || edited.Stdin != "text" {
		t.Errorf("the edits are listed as %+v", edited)
	}
	command := yearly(prompt.Key)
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
	if err != nil || bad.Outcome != adapters.Failed || bad.ExitCode != 3 || bad.Error != "broken" || bad.DeliveryError == "" {
		t.Fatalf("the failing, undelivered run gave %+v, %v", bad, err)
	}
	if got := host.gateway.Telegram.Messages(); len(got) != 1 || got[0].ChatID != chat || got[0].Text != "hello" {
		t.Errorf("Telegram got %+v", got)
	}

	_, history, err := host.Runs(t.Context(), installed, adapters.Want{Runs: 10})
	if diff := cmp.Diff([]adapters.Run{bad, good}, history); err != nil || diff != "" {
		t.Errorf("history: %v (-want +got):\n%s", err, diff)
	}
	state, _, err := host.Runs(t.Context(), host.only(t, job.Key), adapters.Want{})
	if diff := cmp.Diff(&bad, state.Last); err != nil || diff != "" || state.Due.UTC().Format("01-02 15:04") != "01-01 03:00" {
		t.Errorf("state: %v, due %s (-want +got):\n%s", err, state.Due, diff)
	}
}

func testScopes(t *testing.T, host realHost) {
	job := yearly("case-scopes:main:a")
	job.Env, job.Delivery = map[string]string{"API_TOKEN": "b"}, adapters.Delivery{Channel: "telegram", To: chat}
	installed := host.converge(t, adapters.Installed{}, job)

	options := directTo(t, host.gateway)
	options.ReadOnly = true
	reader := realHost{Host: open(t, options)}
	if diff := cmp.Diff(installed, reader.only(t, job.Key)); diff != "" {
		t.Errorf("a reader sees another job (-want +got):\n%s", diff)
	}
	wrong, _, err := reader.CheckHeartbeat(t.Context(), "main")
	_, _, historyErr := reader.Runs(t.Context(), installed, adapters.Want{Runs: 1})
	if err := errors.Join(err, historyErr); err != nil || wrong == "" {
		t.Errorf("a reader got %q, %v", wrong, err)
	}
	removal := []adapters.Change{{Action: adapters.Remove, Old: installed}}
	_, err = reader.Apply(t.Context(), removal)
	expectError(t, err, "missing scope")

	// The same device gains each wider scope with no approval.
	options.ReadOnly = false
	writer := open(t, options)
	host.gateway.Telegram.SetDown(false)
	if err := writer.Send(t.Context(), job.Delivery, "by the direct line"); err != nil {
		t.Error(err)
	}
	if _, err := writer.Apply(t.Context(), removal); err != nil {
		t.Error(err)
	}
	if got := host.gateway.Telegram.Messages(); !strings.Contains(fmt.Sprint(got), "by the direct line") {
		t.Errorf("Telegram got %+v", got)
	}
}

func testWrongToken(t *testing.T, host realHost) {
	for _, deviceFile := range []string{filepath.Join(t.TempDir(), "device.json"), ""} {
		wrong := open(t, openclaw.Options{URL: host.gateway.URL, Token: "not-this-one", DeviceFile: deviceFile})
		_, err := wrong.Apply(t.Context(), creations("a"))
		expectError(t, err, "openclaw.token_file")
		if errors.Is(err, adapters.ErrRejected) {
			t.Errorf("the job is blamed for %v", err)
		}
	}
}

func testPairing(t *testing.T, host realHost) {
	host.gateway.CLI(t, "config", "set", "gateway.nodes.pairing.autoApproveLocal", "false")
	var err error
	var stranger *openclaw.Host
	for deadline := time.Now().Add(time.Minute); err == nil && time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		stranger = open(t, directTo(t, host.gateway)) // approved at once, until the gateway has read its new setting
		_, err = stranger.List(t.Context(), "case-")
	}
	expectError(t, err, "`openclaw devices approve ")
	_, command, _ := strings.Cut(fmt.Sprint(err), "`openclaw ")
	host.gateway.CLI(t, strings.Fields(strings.TrimSuffix(command, "`"))...)
	if _, err := stranger.List(t.Context(), "case-"); err != nil {
		t.Errorf("after the approval: %v", err)
	}
}

func yearly(key string) adapters.Job {
	return adapters.Job{Key: key, Cron: "0 3 1 1 *", Zone: "UTC", Command: []string{"true"}}
}

func (h realHost) call(t *testing.T, method, params string) []byte {
	t.Helper()
	reply, err := h.byHand.Call(t.Context(), method, params)
	if err != nil {
		t.Fatalf("%s: %v", method, err)
	}
	return reply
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
	h.call(t, "cron.update", fmt.Sprintf(`{"id": %q, "patch": %s}`, job.ID, patch))
}

func (h realHost) foreign(t *testing.T) string {
	var listing struct {
		Jobs []struct{ ID, DeclarationKey, ConfigRevision string }
	}
	decode(t, h.call(t, "cron.list", `{"includeDisabled": true}`), &listing)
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
