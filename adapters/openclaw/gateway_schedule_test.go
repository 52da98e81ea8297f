package openclaw_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/adapters/openclaw"
	"keeptime/internal/schedule"
)

func testSupervision(t *testing.T, host realHost) {
	job := yearly("case-exec:main:a")
	job.Workspace, job.Dir, job.Timeout = "/srv/work", "/tmp", time.Minute
	job.Env = map[string]string{"API_TOKEN": "hush"}
	job.Delivery = adapters.Delivery{Channel: "telegram", To: chat}
	job.Supervision = adapters.Supervision{Alert: adapters.Delivery{Owner: true}, Retries: 2, RetryWait: time.Minute, PingURL: "https://ping.example/hush"}
	installed := host.converge(t, adapters.Installed{}, job)

	var stored struct {
		Payload struct {
			Argv           []string
			Cwd            string
			TimeoutSeconds int
		}
	}
	decode(t, host.call(t, "cron.get", fmt.Sprintf(`{"id": %q}`, installed.ID)), &stored)
	const want = reconcile + " exec case-exec:main:a cron=0 3 1 1 * zone=UTC timeout=1m channel=telegram alert=owner retries=2 " +
		"retry_wait=1m ping_url=https://ping.example/hush workspace=/srv/work dir=/tmp v=2 -- true"
	if p := stored.Payload; strings.Join(p.Argv, " ") != want || p.Cwd != "/srv/work" || p.TimeoutSeconds != 570 || installed.Launcher != reconcile {
		t.Errorf("the gateway holds %+v, started by %q", p, installed.Launcher)
	}

	options := directTo(t, host.gateway)
	options.Reconcile = "/moved/reconcile"
	expectDeviations(t, realHost{Host: open(t, options)}.only(t, job.Key), "program")

	host.edit(t, installed, `{"schedule": {"kind": "cron", "expr": "0 4 1 1 *", "tz": "UTC", "staggerMs": 0},
		"payload": {"kind": "command", "cwd": "/", "timeoutSeconds": 5}}`)
	edited := host.only(t, job.Key)
	expectDeviations(t, edited, "payload.argv", "payload.cwd", "payload.timeoutSeconds")
	installed = host.converge(t, edited, job)

	job.Supervision, job.Dir = adapters.Supervision{}, ""
	if plain := host.converge(t, installed, job); plain.Launcher != "" {
		t.Errorf("a plain job is started by %q", plain.Launcher)
	}
}

func testCalendar(t *testing.T, host realHost) {
	job := yearly("case-calendar:main:a")
	job.Cron = "0 3 * * sun-sun"
	installed := host.converge(t, adapters.Installed{}, job)
	state, _, err := host.Runs(t.Context(), installed, adapters.Want{})
	if err != nil || state.Next.UTC().Weekday() != time.Sunday {
		t.Errorf("the next run is %s, %v", state.Next, err)
	}
	// Both find the same next slot for every other sort of schedule.
	job.Zone = "Asia/Tokyo"
	for _, cron := range []string{
		"0 3 L 2 *", "0 3 * * fri#2", "0 3 * * 5L", "0 3 15,l jul *", "0 3 * * sun#1,7#3", "@every 100h", "@every 72h",
		"@every 90m from 2026-01-01T00:00:00.123Z", "@at 2030-01-01T09:00:00+09:00",
	} {
		job.Cron = cron
		installed = host.converge(t, installed, job)
		slots, parseErr := schedule.Parse(cron, job.Zone)
		if parseErr != nil {
			t.Fatal(parseErr)
		}
		if state, _, err := host.Runs(t.Context(), installed, adapters.Want{}); err != nil || !state.Next.Equal(slots.Next(time.Now())) {
			t.Errorf("%s: the next run is %s, %v; want %s", cron, state.Next, err, slots.Next(time.Now()))
		}
	}
}

func testSchedulerOff(t *testing.T, host realHost) {
	installed := host.converge(t, adapters.Installed{}, yearly("case-off:main:a"))
	host.gateway.CLI(t, "config", "set", "cron.enabled", "false")
	var listing adapters.Listing
	for deadline := time.Now().Add(time.Minute); listing.Fault == nil && time.Now().Before(deadline); time.Sleep(500 * time.Millisecond) {
		listing, _ = open(t, directTo(t, host.gateway)).List(t.Context(), installed.Key) // until the gateway has read its new setting
	}
	expectError(t, listing.Fault, "scheduler is off")
	listing, err := open(t, openclaw.Options{}).List(t.Context(), installed.Key)
	expectError(t, listing.Fault, "scheduler is off")
	if err != nil || len(listing.Jobs) != 1 {
		t.Fatalf("the listing gave %+v, %v", listing, err)
	}
	if _, err := host.Apply(t.Context(), []adapters.Change{{Action: adapters.Remove, Old: installed}}); err != nil {
		t.Error(err)
	}
}
