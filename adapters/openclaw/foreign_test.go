package openclaw

import (
	"encoding/json"
	"strings"
	"testing"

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
		host := New(Options{})
		host.listed.Store(&snapshot{jobs: []json.RawMessage{raw, theirs}})
		got, err := host.Foreign(t.Context())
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
		"`@reboot`":      func(j *adapters.Job) { j.Cron = "@reboot" },
		"`mail: output`": func(j *adapters.Job) { j.MailOutput = true },
		"`jitter`":       func(j *adapters.Job) { j.Cron, j.Jitter = "@every 90m", 1e9 },
		"`session: main": func(j *adapters.Job) { j.Native.Session = "main" },
		"`session_key`":  func(j *adapters.Job) { j.Native.Session = "current" },
		"`agent`":        func(j *adapters.Job) { j.Native.Agent = "two words" },
	} {
		job := adapters.Job{Key: "a:main:b", Cron: "0 3 * * *", Zone: "UTC", Command: []string{"true"}}
		change(&job)
		if _, err := New(Options{}).Normalize(job); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error that names %s", err, want)
		}
	}
}
