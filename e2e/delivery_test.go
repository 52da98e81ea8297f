package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"keeptime/internal/testhost"
)

var confirmDaily = strings.Fields("setup confirm --cadence daily --at 09:00 --timezone UTC --channel telegram --to 12345 --quiet 22:00-09:00 --language en")

// telegramUser has a crontab file, the given jobs and a confirmed profile, all as of 4 January 2027.
func telegramUser(t *testing.T, jobs string) (*user, *testhost.Telegram) {
	telegram := testhost.StartTelegram(t)
	u := newUser(t, "KEEPTIME_NOW=2027-01-04T00:00:00Z")
	u.write("token", "111:secret\n")
	u.write(".keeptime/keeptime.yaml", fmt.Sprintf(
		"crontab: {file: ~/crontab}\nchannels: {telegram: {type: telegram, token_file: ~/token, api_root: %q}}\njobs: {%s}\n", telegram.URL, jobs))
	u.run("remind", confirmDaily...)
	u.run("reconcile", "apply")
	return u, telegram
}

// fire runs a job's crontab line, and returns all that it printed.
func (u *user) fire(exit int, name, now string) string {
	u.t.Helper()
	o := finish(u.tick(name, now))
	if breach := o.breach(exit); breach != "" {
		u.t.Fatalf("%s at %s: %s\n%s%s", name, now, breach, o.stdout, o.stderr)
	}
	return o.stdout + o.stderr
}

// received holds the owner's chat to a number of messages so far, and returns the last.
func received(t *testing.T, telegram *testhost.Telegram, count int) string {
	t.Helper()
	messages := telegram.Messages()
	if len(messages) != count {
		t.Fatalf("the owner has %d messages, want %d: %+v", len(messages), count, messages)
	}
	if count == 0 {
		return ""
	}
	if last := messages[count-1]; last.ChatID != "12345" {
		t.Errorf("a message went to %q", last.ChatID)
	}
	return messages[count-1].Text
}

func TestRemindersThroughACrontabLine(t *testing.T) {
	t.Parallel()
	u, telegram := telegramUser(t, "beat: {run: heartbeat, cron: '0 9 * * *'}")
	u.fire(0, "beat", "2027-01-04T09:00:00Z")
	u.fire(0, "owner-reminder", "2027-01-04T09:00:00Z")
	received(t, telegram, 0)

	u.run("remind", "request", "add", "--kind", "review", "--prompt", "Ship it?")
	u.fire(0, "owner-reminder", "2027-01-05T09:00:00Z")
	contains(t, received(t, telegram, 1), "Ship it?")

	// Down, then up: the message is kept, not retried at night, and sent once, even with keeptime.yaml half edited.
	telegram.SetDown(true)
	if said := u.fire(1, "owner-reminder", "2027-01-06T09:00:00Z"); strings.Contains(said, "secret") || strings.Contains(said, "12345") {
		t.Errorf("the failure shows a secret: %s", said)
	}
	u.fire(0, "owner-reminder", "2027-01-06T09:15:00Z")
	contains(t, u.run("heartbeat"), "DEGRADED", "not delivered")
	contains(t, u.run("remind", "list"), "unsent since 2027-01-06 09:00")
	telegram.SetDown(false)
	u.fire(0, "owner-reminder", "2027-01-06T22:00:00Z")
	received(t, telegram, 1)
	config := u.read(".keeptime/keeptime.yaml")
	u.write(".keeptime/keeptime.yaml", config+"[")
	u.fire(0, "owner-reminder", "2027-01-06T21:45:00Z")
	u.fire(0, "owner-reminder", "2027-01-06T21:59:00Z")
	received(t, telegram, 2)
	u.write(".keeptime/keeptime.yaml", config)

	// Asleep at 09:00: one reminder on waking, but not if that is at night.
	u.fire(0, "owner-reminder", "2027-01-07T23:15:00Z")
	received(t, telegram, 2)
	u.fire(0, "owner-reminder", "2027-01-09T11:30:00Z")
	u.fire(0, "owner-reminder", "2027-01-09T11:45:00Z")
	received(t, telegram, 3)

	// Reminders that never got out do not pile up.
	telegram.SetDown(true)
	u.fire(1, "owner-reminder", "2027-01-10T09:00:00Z")
	telegram.SetDown(false)
	u.fire(0, "owner-reminder", "2027-01-11T09:00:00Z")
	received(t, telegram, 4)

	// A failure is told by day, and not at night.
	u.write(".keeptime/agent-state/requests.json", "{")
	u.exits(1, "reconcile", "run", "owner-reminder", "--now", "2027-01-11T23:00:00Z")
	received(t, telegram, 4)
	u.fire(1, "owner-reminder", "2027-01-12T09:00:00Z")
	contains(t, received(t, telegram, 5), "requests.json is damaged")
}

func TestALongMessageWaitsForMorningAndIsSplit(t *testing.T) {
	t.Parallel()
	u, telegram := telegramUser(t, "report: {cron: '0 3 * * *', deliver: owner, command: 'cat ~/report'}")
	report := strings.Repeat("*😀_", 2500)
	u.write("report", report)
	u.fire(0, "report", "2027-01-04T03:00:00Z")
	received(t, telegram, 0)
	telegram.RateLimitOnce(600)
	u.fire(0, "report", "2027-01-04T09:00:00Z")
	u.fire(0, "report", "2027-01-04T09:05:00Z")
	received(t, telegram, 0)
	telegram.RateLimitOnce(1)
	u.fire(0, "report", "2027-01-04T09:15:00Z")
	received(t, telegram, 3)
	var joined string
	for _, message := range telegram.Messages() {
		joined += message.ParseMode + message.Text
	}
	if joined != report {
		t.Errorf("the parts make up %d bytes, not the %d of the report", len(joined), len(report))
	}
}

func TestWebhookAndPing(t *testing.T) {
	t.Parallel()
	calls := make(chan string, 10)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var body struct{ Text string }
		_ = json.NewDecoder(r.Body).Decode(&body)
		calls <- r.Method + " " + r.URL.Path + " " + body.Text
	}))
	defer server.Close()
	u := newUser(t, "KEEPTIME_NOW=2027-01-04T00:00:00Z")
	u.write(".keeptime/keeptime.yaml", fmt.Sprintf(`crontab: {file: ~/crontab}
heartbeat: {ping_url: %[1]s/ping}
channels: {team: {type: webhook, url: %[1]s/hook}}
jobs: {news: {every: 1h, command: 'echo "all $((1+1))"', deliver: {channel: team}}}`, server.URL))
	u.run("heartbeat")
	u.run("reconcile", "init")
	u.run("reconcile", "apply")
	u.fire(0, "news", "2027-01-04T01:00:00Z")
	u.run("heartbeat")
	for _, want := range []string{"GET /ping/fail ", "POST /hook all 2", "GET /ping "} {
		if len(calls) == 0 || <-calls != want {
			t.Errorf("the next call was not %q", want)
		}
	}
}
