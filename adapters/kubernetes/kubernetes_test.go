package kubernetes

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
)

func sample(name string) adapters.Job {
	return adapters.Job{
		Key: "k:main:" + name, Workspace: "/srv/w", Cron: "0 3 1 1 *", Zone: "UTC", Command: []string{"/bin/true"}, Timeout: time.Minute,
	}
}

func TestBlockers(t *testing.T) {
	for _, c := range []struct {
		named       string
		volumeCures bool
		edit        func(*adapters.Job)
	}{
		{"the runner heartbeat", true, func(j *adapters.Job) { j.Command = []string{"heartbeat"} }},
		{"`deliver`", true, func(j *adapters.Job) { j.Delivery.Owner = true }},
		{"`alert`", true, func(j *adapters.Job) { j.Alert.Channel = "team" }},
		{"`ping_url`", true, func(j *adapters.Job) { j.PingURL = "https://ping.example" }},
		{"`ping_url_file`", true, func(j *adapters.Job) { j.PingURLFile = "/url" }},
		{"`env_file`", true, func(j *adapters.Job) { j.EnvFiles = []string{"/env"} }},
		{"`stdin`", true, func(j *adapters.Job) { j.Stdin = "x" }},
		{"`ok_exit`", true, func(j *adapters.Job) { j.OKExit = []int{1} }},
		{"`jitter`", true, func(j *adapters.Job) { j.Jitter = time.Hour }},
		{"`retry_wait`", true, func(j *adapters.Job) { j.Retries, j.RetryWait = 1, time.Minute }},
		{"`at`", true, func(j *adapters.Job) { j.Cron = "@at 2030-01-01T00:00:00Z" }},
		{"`every`", true, func(j *adapters.Job) { j.Cron = "@every 7m" }},
		{"L or #", true, func(j *adapters.Job) { j.Cron = "0 0 L * *" }},
		{"L or #", true, func(j *adapters.Job) { j.Cron = "0 0 * * mon#2" }},
		{"UTF-8", true, func(j *adapters.Job) { j.Command = []string{"a\xff"} }},
		{"`every", false, func(j *adapters.Job) { j.Cron = "@every 90s" }},
		{"@reboot", false, func(j *adapters.Job) { j.Cron = "@reboot" }},
		{"`prompt`", false, func(j *adapters.Job) { j.Prompt = "Hi" }},
		{"`mail: output`", false, func(j *adapters.Job) { j.MailOutput = true }},
		{"`background: keep`", false, func(j *adapters.Job) { j.KeepBackground = true }},
		{"secrets:", false, func(j *adapters.Job) { j.Container.Secrets = []string{"My_Secret"} }},
		{"no amount of memory", false, func(j *adapters.Job) { j.Container.Limits = map[string]string{"memory": "1GB"} }},
		{"above its limit", false, func(j *adapters.Job) {
			j.Container.Requests, j.Container.Limits = map[string]string{"memory": "1Gi"}, map[string]string{"memory": "1e9"}
		}},
	} {
		job := sample("a")
		c.edit(&job)
		if _, err := (&cluster{image: "app"}).Normalize(job); err == nil || !strings.Contains(err.Error(), c.named) {
			t.Errorf("%s: without a volume, got %v", c.named, err)
		}
		if _, err := (&cluster{image: "app", volume: "state"}).Normalize(job); (err == nil) != c.volumeCures {
			t.Errorf("%s: with a volume, got %v", c.named, err)
		}
	}
}

func TestNativeFields(t *testing.T) {
	job := sample("Nightly_Export")
	job.Cron, job.Zone, job.CatchUp, job.Retries, job.RetryWait = "30 2 * jul 5-7", "Europe/Berlin", time.Hour, 2, nativeRetryWait
	job.Dir = "/app"
	made := (&cluster{}).newCronJob(job)
	encoded, _ := json.Marshal(made)
	for _, want := range []string{
		`"name":"nightly-export-`, `"schedule":"30 2 * jul 0,5,6"`, `"timeZone":"Europe/Berlin"`, `"concurrencyPolicy":"Forbid"`,
		`"workingDir":"/app"`, `"startingDeadlineSeconds":3600`, `"activeDeadlineSeconds":510,"backoffLimit":2`, `"activeDeadlineSeconds":60,"containers":[{`,
	} {
		if !strings.Contains(string(encoded), want) {
			t.Errorf("no %s in %s", want, encoded)
		}
	}
	if long := nameOf("k:main:" + strings.Repeat("a", 64)); len(long) > 52 || nameOf("k:main:a.b") == nameOf("k:main:A_b") {
		t.Errorf("a name is too long, or two keys share one: %s", long)
	}
}

func TestAJobWakesOnlyAtItsTimesOfDay(t *testing.T) {
	for cron, want := range map[string]timing{
		"0 9 * * *":    {"0 9 * * *", "Europe/Berlin"},
		"5 9,17 L * *": {"5 9,17 * * *", "Europe/Berlin"},
		"30 2 * * mon": {"30 0,1 * * *", "UTC"}, // the clocks skip that time
		"10 * * * *":   {"10 * * * *", "UTC"},
	} {
		job := sample("a")
		job.Cron, job.Zone, job.Alert.Owner, job.Delivery.Owner = cron, "Europe/Berlin", true, true
		if got, _ := (&cluster{volume: "state"}).scheduleOf(job); got != want {
			t.Errorf("%s wakes at %v", cron, got)
		}
	}
}

func TestDaylightSavingAdvice(t *testing.T) {
	now := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	for cron, want := range map[string][]string{
		"30 2 * * *":       {"will not run on 2027-03-28 at 02:30", "will run twice on 2027-10-31 at 02:30"},
		"30 2 * oct *":     {"will run twice on 2027-10-31 at 02:30"},
		"30 2 * * mon-fri": nil, "30 * * * *": nil, "0 3 * * *": nil,
	} {
		got := scheduler{}.Advise(adapters.Job{Cron: cron, Zone: "Europe/Berlin"}, now)
		if len(got) != len(want) {
			t.Fatalf("%s: got %q", cron, got)
		}
		for i := range want {
			if !strings.HasPrefix(got[i], want[i]) {
				t.Errorf("%s: got %q, want %q", cron, got[i], want[i])
			}
		}
	}
}

// These states come from a kubelet, which the tests do not have.
func TestOutcomesThatNeedANode(t *testing.T) {
	const failed = `{"conditions": [{"type": "Failed", "status": "True", "reason": "BackoffLimitExceeded"}]}`
	state := func(s string) string { return `{"containerStatuses": [{"name": "job", "state": ` + s + `}]}` }
	for _, c := range []struct {
		job, pod string
		outcome  adapters.Outcome
		said     string
	}{
		{`{}`, state(`{"running": {}}`), adapters.Running, ""},
		{`{}`, state(`{"waiting": {"reason": "ImagePullBackOff", "message": "no such image"}}`), adapters.NotStarted, "no such image"},
		{`{}`, `{"phase": "Pending"}`, adapters.NotStarted, "still pending"},
		{failed, `{"reason": "DeadlineExceeded"}`, adapters.TimedOut, "time limit"},
		{failed, state(`{"terminated": {"exitCode": 137, "reason": "OOMKilled"}}`), adapters.Failed, "out of memory"},
		{failed, state(`{"terminated": {"exitCode": 128, "reason": "StartError", "message": "no such file"}}`), adapters.NotStarted, "no such file"},
	} {
		e := execution{pods: make([]pod, 1)}
		if json.Unmarshal([]byte(c.job), &e.job.Status) != nil || json.Unmarshal([]byte(c.pod), &e.pods[0].Status) != nil {
			t.Fatalf("cannot read %+v", c)
		}
		if run := e.run(time.Now()); run.Outcome != c.outcome || !strings.Contains(run.Error, c.said) {
			t.Errorf("%s gave %+v", c.pod, run)
		}
	}
}
