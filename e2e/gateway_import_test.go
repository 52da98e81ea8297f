package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"keeptime/internal/testhost"
)

// handMade are the arguments of `openclaw cron add` for jobs of every kind, by name, with | between them.
var handMade = map[string]string{
	"brief": "--cron|0 7 1 1 *|--tz|Europe/Berlin|--message|Summarise\nthe night.|--tools|read,web_search|--thinking|low|--light-context|" +
		"--model|nowhere/none|--fallbacks|nowhere/other|--announce|--channel|telegram|--to|12345|--thread-id|7|--description|The brief",
	"hourly":  "--cron|0 * 1 1 *|--message|Anything new?|--best-effort-deliver|--display-name|Hourly look",
	"nudge":   "--cron|30 9 L 1 *|--tz|UTC|--system-event|Look at the calendar.|--session|main|--wake|next-heartbeat",
	"once":    "--at|" + time.Now().AddDate(1, 0, 0).UTC().Format(time.RFC3339) + "|--system-event|Renew the domain.",
	"often":   "--every|90m|--message|Check the inbox.|--no-deliver|--agent|main|--timeout-seconds|120|--pacing-min|15m|--pacing-max|4h",
	"diary":   "--cron|0 22 * 1 5#2|--tz|Asia/Tokyo|--message|Write the diary.|--session|session:diary|--session-key|agent:main:diary|--no-deliver",
	"backup":  "--cron|0 2 1 1 *|--tz|UTC|--stagger|30s|--command|cat; echo $MODE|--command-input|50%\n|--command-env|MODE=full|--command-cwd|/tmp|--no-deliver",
	"hook":    `--every|3d|--command-argv|["/bin/echo","a b"]|--webhook|https://hook.example/hush|--output-max-bytes|4096|--no-output-timeout-seconds|30`,
	"resting": "--cron|0 4 1 1 *|--tz|UTC|--command|true|--disabled|--timeout-seconds|0",
	"secret":  "--cron|0 5 1 1 *|--tz|UTC|--command|pwd; echo length ${#API_TOKEN}; echo careful >&2|--command-env|API_TOKEN=hush-hush|--no-deliver",
}

// handMadeByCall are parameters of cron.add, for what the CLI sets only from a file or in a second step.
var handMadeByCall = map[string]string{
	"scripted": `"payload": {"kind": "script", "script": "return {}", "toolsAllow": ["read"]}, "failureAlert": false`,
	"guarded": `"payload": {"kind": "agentTurn", "message": "Look."}, "sessionTarget": "isolated", "trigger": {"script": "json({fire: false})"},
		"failureAlert": {"after": 3, "cooldownMs": 0, "channel": "telegram", "to": "12345"},
		"delivery": {"mode": "announce", "channel": "telegram", "completionDestination": {"mode": "webhook", "to": "https://hook.example"}}`,
}

// gatewayJob is a job as the gateway lists it.
type gatewayJob map[string]any

// settings returns all that says what the job does, with the gateway's defaults spelled one way.
func (job gatewayJob) settings() map[string]string {
	unset := map[string]string{
		"deleteAfterRun": "false", "delivery.bestEffort": "false", "delivery.channel": "last", "delivery.mode": "none", "schedule.staggerMs": "0",
	}
	ignored := strings.Fields(`id name declarationKey description enabled createdAtMs updatedAtMs configRevision state status nextRunAtMs
		payload.env.KEEPTIME_JOB payload.env.KEEPTIME_WORKSPACE`)
	settings := map[string]string{}
	var add func(prefix string, fields map[string]any)
	add = func(prefix string, fields map[string]any) {
		for name, value := range fields {
			path := prefix + name
			if slices.Contains(ignored, path) {
				continue
			}
			if inner, ok := value.(map[string]any); ok {
				add(path+".", inner)
			} else if spelled := fmt.Sprint(value); spelled != unset[path] {
				settings[path] = spelled
			}
		}
	}
	add("", job)
	return settings
}

// gatewayJobs returns the jobs by their key, or else by their name.
func gatewayJobs(t *testing.T, gateway *testhost.Gateway) map[string]gatewayJob {
	var listing struct{ Jobs []gatewayJob }
	must(t, json.Unmarshal(gateway.CLI(t, "cron", "list", "--all", "--json"), &listing))
	jobs := map[string]gatewayJob{}
	for _, job := range listing.Jobs {
		name := job["declarationKey"]
		if name == nil {
			name = job["name"]
		}
		if jobs[fmt.Sprint(name)] != nil {
			t.Errorf("the gateway holds %s twice", name)
		}
		jobs[fmt.Sprint(name)] = job
	}
	return jobs
}

func adoptsHandMadeJobs(t *testing.T, gateway *testhost.Gateway) {
	var names []string
	for name, arguments := range handMade {
		gateway.CLI(t, append([]string{"cron", "add", "--name", name}, strings.Split(arguments, "|")...)...)
		names = append(names, name)
	}
	add := func(name, fields string) {
		gateway.CLI(t, "gateway", "call", "cron.add", "--json", "--params",
			fmt.Sprintf(`{"name": %q, "schedule": {"kind": "cron", "expr": "0 6 1 1 *", "tz": "UTC"}, %s}`, name, fields))
	}
	for name, fields := range handMadeByCall {
		add(name, fields)
		names = append(names, name)
	}
	add("theirs", `"declarationKey": "other-tool:theirs", "payload": {"kind": "systemEvent", "text": "Not ours."}`)
	before := gatewayJobs(t, gateway)

	u := gatewayUser(t, gateway)
	u.write("token", gateway.Token)
	u.write(".keeptime/keeptime.yaml", "host: openclaw\nnamespace: adopted\nopenclaw: {token_file: "+strconv.Quote(u.path("token"))+"}\njobs: {}\n")
	offer := u.run("reconcile", "import")
	t.Log(offer)
	contains(t, offer, "tools: [read, web_search]", "another tool manages it")
	u.run("reconcile", "import", "--adopt")
	u.run("reconcile", "check")
	config := u.read(".keeptime/keeptime.yaml")
	u.run("reconcile", "import", "--adopt")
	if again := u.read(".keeptime/keeptime.yaml"); again != config || strings.Contains(config, "hush-hush") {
		t.Errorf("the file holds a secret, or a second call changed it:\n%s", again)
	}

	after := gatewayJobs(t, gateway)
	if diff := cmp.Diff(before["other-tool:theirs"], after["other-tool:theirs"]); diff != "" {
		t.Errorf("another tool's job changed (-before +after):\n%s", diff)
	}
	for _, name := range names {
		original, successor := after[name], after["adopted:main:"+name]
		if original["enabled"] != false || successor["enabled"] != before[name]["enabled"] {
			t.Errorf("%s: the original is enabled: %v, and its successor: %v", name, original["enabled"], successor["enabled"])
		}
		want, got := before[name].settings(), successor.settings()
		if diff := cmp.Diff(want, original.settings()); diff != "" {
			t.Errorf("%s: the original changed (-before +after):\n%s", name, diff)
		}
		if name == "hourly" { // it named no zone
			delete(got, "schedule.tz")
		}
		if diff := cmp.Diff(want, got); diff != "" && name != "secret" && name != "backup" { // their variables are in a file, which reconcile reads
			t.Errorf("%s: the successor differs (-original +successor):\n%s", name, diff)
		}
	}
	contains(t, fmt.Sprint(after["adopted:main:brief"]["description"]), "The brief")
	contains(t, u.run("reconcile", "run", "backup"), "50%", "full")
	contains(t, u.run("reconcile", "run", "secret"), gateway.Home+"\n", "length 9", "stderr:\ncareful")

	u.write(".keeptime/keeptime.yaml", strings.Replace(config, "hook.example/hush", "hook.example/hush2", 1))
	if plan := u.run("reconcile", "plan"); !strings.Contains(plan, "deliver.webhook") || strings.Contains(plan, "hook.example") {
		t.Errorf("the plan misses the change of a webhook, or shows its URL:\n%s", plan)
	}
	u.run("reconcile", "remove", "--yes")
}
