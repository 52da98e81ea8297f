package openclaw

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
)

// Most of these jobs cannot be made through the gateway's API, or only by a later gateway.
func TestForeignLeavesOut(t *testing.T) {
	const plain = `{"id": "1", "name": "a", "enabled": true, "sessionTarget": "isolated", "wakeMode": "now",
		"schedule": {"kind": "cron", "expr": "0 3 * * *", "tz": "UTC"}, "payload": {"kind": "agentTurn", "message": "hi"}`
	for fields, want := range map[string]string{
		`"deleteAfterRun": false`: "",
		`"priority": 3`:           "cannot say its priority",
		`"payload": {"kind": "agentTurn", "message": "hi", "sandbox": false}`:                                    "payload.sandbox",
		`"payload": {"kind": "agentTurn", "message": "hi", "timeoutSeconds": 1.5}`:                               "payload.timeoutSeconds",
		`"payload": {"kind": "agentTurn", "message": "hi", "toolsAllow": ["read"], "toolsAllowIsDefault": true}`: "toolsAllowIsDefault",
		`"delivery": {"mode": "none", "to": "12345"}`:                                                            "delivery.to",
		`"delivery": {"mode": "announce", "failureDestination": {"to": "12345"}}`:                                "failureDestination",
		`"scheduledToolPolicy": {"version": 1, "mode": "account"}`:                                               "wider",
		`"owner": {"accountId": "a"}`:                                                                            "wider",
		`"declarationKey": "heartbeat:main"`:                                                                     "OpenClaw's own",
		`"declarationKey": "other:a"`:                                                                            "another tool",
		`"schedule": {"kind": "at", "at": "2020-01-01T00:00:00.000Z"}`:                                           "has passed",
		`"schedule": {"kind": "on-exit", "command": "make"}`:                                                     "on-exit",
		`"trigger": {"script": "x", "once": true}`:                                                               "switches itself off",
		`"enabled": "yes"`: "does not know",
	} {
		var merged map[string]json.RawMessage
		if err := json.Unmarshal([]byte(plain+", "+fields+"}"), &merged); err != nil {
			t.Fatal(err)
		}
		raw, _ := json.Marshal(merged)
		theirs := json.RawMessage(plain + `, "declarationKey": "x:main:a", "description": "Managed by Keeptime from \"/x\""}`)
		got, err := hostWith(t, string(raw), string(theirs)).Foreign(t.Context())
		if err != nil || len(got) != 1 {
			t.Fatalf("%s gave %+v, %v", fields, got, err)
		}
		reason := got[0].LeftOut
		if !strings.Contains(reason, want) || want == "" && reason != "" || strings.Contains(reason, "12345") || got[0].Job.Prompt != "hi" {
			t.Errorf("%s gave %+v, want it left out for %q", fields, got[0], want)
		}
	}
}

func TestBlockersNameTheKey(t *testing.T) {
	for want, change := range map[string]func(*adapters.Job){
		"`no_output_timeout`": func(j *adapters.Job) { j.Retries, j.Native.NoOutputTimeout = 1, time.Minute },
		"remove `session`":    func(j *adapters.Job) { j.Command, j.Native = nil, adapters.Native{Event: "a", Session: "isolated"} },
		"only to a webhook": func(j *adapters.Job) {
			j.Command, j.Native.Event, j.Delivery = nil, "a", adapters.Delivery{Channel: "a", To: "b"}
		},
		"a `script` needs": func(j *adapters.Job) { j.Command, j.Native = nil, adapters.Native{Script: "a", Session: "session:b"} },
		"at most 15m":      func(j *adapters.Job) { j.Command, j.Native.Script, j.Timeout = nil, "a", time.Hour },
		"`trigger`":        func(j *adapters.Job) { j.Command, j.Native = nil, adapters.Native{Script: "a", Trigger: "b"} },
		"`tool_budget`":    func(j *adapters.Job) { j.Command, j.Native = nil, adapters.Native{Script: "a", ToolBudget: 201} },
		"`@reboot`":        func(j *adapters.Job) { j.Cron = "@reboot" },
		"`mail: output`":   func(j *adapters.Job) { j.MailOutput = true },
		"`jitter`":         func(j *adapters.Job) { j.Cron, j.Jitter = "@every 90m", 1e9 },
		"`session: main":   func(j *adapters.Job) { j.Native.Session = "main" },
		"`session_key`":    func(j *adapters.Job) { j.Native.Session = "current" },
		"`agent`":          func(j *adapters.Job) { j.Native.Agent = "two words" },
	} {
		job := adapters.Job{Key: "a:main:b", Cron: "0 3 * * *", Zone: "UTC", Command: []string{"true"}}
		change(&job)
		if _, err := New(Options{}).Normalize(job); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error that names %s", err, want)
		}
	}
}

// The job is as the gateway listed it after an agent had made it with its automations tool, with fewer tools.
func TestAJobFromAChatKeepsItsTools(t *testing.T) {
	const job = `{"id": "1", "name": "a", "enabled": true, "agentId": "main", "sessionTarget": "isolated", "wakeMode": "now",
		"owner": {"agentId": "main", "sessionKey": "agent:main:main", "accountId": "default"},
		"schedule": {"kind": "cron", "expr": "0 8 * * *", "tz": "Europe/Berlin"},
		"payload": {"kind": "agentTurn", "message": "weather", "toolsAllow": ["ls", "read"], "toolsAllowIsDefault": true},
		"delivery": {"mode": "announce", "to": "telegram:12345", "channel": "telegram", "accountId": "default"},
		"scheduledToolPolicy": {"version": 1, "mode": "account", "ownerSessionKey": "agent:main:main", "ownerAccountId": "default"}}`
	got := foreignOf(t, job)[0]
	if got.LeftOut != "" || !got.ChatRights || strings.Join(got.Job.Native.Tools, " ") != "ls read" {
		t.Errorf("got %+v", got)
	}
	if got := foreignOf(t, strings.Replace(job, `"ls", "read"`, `"*"`, 1))[0]; !strings.Contains(got.LeftOut, "wider") {
		t.Errorf("with no list of tools, got %+v", got)
	}
}

func TestASecretOutsideTheVariablesIsPointedOut(t *testing.T) {
	for fields, want := range map[string]int{
		`"payload": {"argv": ["dump", "--password", "hunter22"]}`:            1,
		`"payload": {"message": "Call it with Bearer abc123"}`:               1,
		`"delivery": {"mode": "webhook", "to": "https://a.example?token=b"}`: 1,
		`"payload": {"message": "Renew the token."}`:                         0,
	} {
		if notes := foreignOf(t, `{"id": "1", `+fields+"}")[0].Notes; len(notes) != want {
			t.Errorf("%s has the notes %q, want %d", fields, notes, want)
		}
	}
}

func TestForeignJobsComeOldestFirst(t *testing.T) {
	got := foreignOf(t, `{"id": "a", "createdAtMs": 2}`, `{"id": "c", "createdAtMs": 1}`, `{"id": "b", "createdAtMs": 1}`)
	if order := got[0].ID + got[1].ID + got[2].ID; order != "bca" {
		t.Errorf("the order is %s, want bca", order)
	}
}

func foreignOf(t *testing.T, jobs ...string) []adapters.Foreign {
	t.Helper()
	found, err := hostWith(t, jobs...).Foreign(t.Context())
	if err != nil || len(found) != len(jobs) {
		t.Fatalf("got %+v, %v", found, err)
	}
	return found
}

func hostWith(t *testing.T, jobs ...string) *Host {
	t.Helper()
	host := New(Options{})
	host.listed = &snapshot{}
	if err := json.Unmarshal([]byte("["+strings.Join(jobs, ",")+"]"), &host.listed.jobs); err != nil {
		t.Fatal(err)
	}
	return host
}

func TestWhatAnOriginalLeavesToTheGatewayIsSpelledOut(t *testing.T) {
	t.Setenv("TZ", "UTC")
	job := func(expr string, next time.Duration) string {
		return fmt.Sprintf(`{"id": "1", "enabled": true, "sessionTarget": "isolated", "wakeMode": "now", "state": {"nextRunAtMs": %d},
			"schedule": {"kind": "cron", "expr": %q}, "payload": {"kind": "agentTurn", "message": "hi", "toolsAllow": ["*"]}}`, next.Milliseconds(), expr)
	}
	got := foreignOf(t, job("0 3 * * *", 3*time.Hour), job("0 3 * * *", 4*time.Hour), job("0 * * * *", 0))
	if first := got[0].Job; got[0].LeftOut != "" || first.Zone != "UTC" || !first.Native.LastChat || !first.Native.Inherit || first.Native.Tools != nil || first.Jitter != 0 {
		t.Errorf("got %+v", got[0])
	}
	if !strings.Contains(got[1].LeftOut, "time zone") || got[2].Job.Jitter != hourlyStagger {
		t.Errorf("in another zone got %q, and hourly a jitter of %s", got[1].LeftOut, got[2].Job.Jitter)
	}
}

func TestAJobOfAnyWorkspaceIsNotForeign(t *testing.T) {
	host := hostWith(t, `{"id": "1", "declarationKey": "k:main:a"}`, `{"id": "2", "declarationKey": "x:main:a", "payload": {"env": {"KEEPTIME_JOB": "x:main:a"}}}`,
		`{"id": "3", "description": "Managed by Keeptime from \"/x\""}`)
	host.listed.prefix = "k:main:"
	if found, err := host.Foreign(t.Context()); err != nil || len(found) != 1 || found[0].ID != "3" {
		t.Errorf("got %+v, %v", found, err)
	}
}
