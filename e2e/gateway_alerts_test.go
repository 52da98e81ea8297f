package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"keeptime/internal/testhost"
)

func alertsAndResends(t *testing.T, gateway *testhost.Gateway) {
	u, telegram := gatewayUser(t, gateway), gateway.Telegram
	seen := len(telegram.Messages())
	// news returns what the owner has been sent since the last call, as Telegram shows it.
	news := func(want int) string {
		t.Helper()
		var texts []string
		for _, message := range telegram.Messages()[seen:] {
			texts = append(texts, message.Shown())
		}
		seen += len(texts)
		if len(texts) != want {
			t.Fatalf("the owner got %q, want %d messages", texts, want)
		}
		return strings.Join(texts, "\n")
	}
	// byGateway runs a job as the gateway's clock would, with no command of ours around it.
	byGateway := func(name string) {
		id := gateway.JobID(t, "alerts:main:"+name)
		finish(u.command(filepath.Join(gateway.Bin, "openclaw"), "cron", "run", id, "--wait", "--poll-interval", "200ms"))
	}
	u.write("token", gateway.Token)
	u.write("broken", "")

	// A message waits on crontab when the jobs move to the gateway.
	const waiting = "namespace: alerts\ncrontab: {file: ~/crontab}\nchannels: {telegram: {type: command, command: 'false'}}\n" +
		"jobs: {news: {every: 1h, command: echo stranded, deliver: owner}}\n"
	u.write(".keeptime/keeptime.yaml", waiting)
	u.run("remind", rhythm(false)...)
	u.run("reconcile", "apply")
	u.exits(1, "reconcile", "run", "news")
	u.write(".keeptime/keeptime.yaml", fmt.Sprintf(`{host: openclaw, namespace: alerts, openclaw: {token_file: %q},
defaults: {cron: '0 3 1 1 *', env: {HOME: %q}}, jobs: {
  sync: {alert: owner, retries: 1, retry_wait: 1ms, command: 'test ! -e ~/broken || { echo no route >&2; exit 3; }'},
  news: {deliver: owner, alert: none, background: stop, command: 'echo starting; test ! -e ~/broken'},
  turn: {prompt: Hello, alert: owner, timeout: 20s},
  watches: {run: obligations-check}}}`, u.path("token"), u.home))
	contains(t, u.run("reconcile", "apply"), "+ create alerts:main:_deliver")
	contains(t, news(1), "stranded")
	u.run("reconcile", "check")
	// From here on the test takes the courier's turns, so that its clock cannot come between two steps.
	gateway.Disable(t, "alerts:main:_deliver")

	byGateway("sync")
	contains(t, news(1), "✗ sync", "(exit 3, 2 attempts): no route")
	contains(t, u.exits(1, "reconcile", "run", "sync"), "no route")
	u.exits(1, "reconcile", "run", "news")
	contains(t, news(2), "starting", "✗ news", "exit 1")
	u.sh("rm broken")
	u.run("reconcile", "run", "sync")
	contains(t, news(1), "✓ sync")

	// The gateway fails to deliver a job's output, and a notice.
	const awkward = "Use List<String> and <think>2*3*4."
	u.run("obligations-check", "add", "--project", "p", "--after", "0", "--max-fires", "1", "--message", awkward)
	telegram.SetDown(true)
	u.run("reconcile", "run", "news")
	u.run("reconcile", "run", "watches")
	telegram.SetDown(false)
	news(0)
	u.run("reconcile", "deliver")
	contains(t, news(2), "starting", awkward)

	// A notice that the gateway delivers stays in the queue until its record has been read, and is not sent again.
	u.run("obligations-check", "add", "--project", "p", "--after", "0", "--max-fires", "1", "--message", "Again: "+awkward)
	byGateway("watches")
	contains(t, news(1), "Again: "+awkward)
	contains(t, u.run("remind", "list"), "1 waiting")
	u.run("reconcile", "run", "_deliver")
	contains(t, u.run("remind", "list"), "0 waiting")
	news(0)

	// The test gateway has no model, so an agent's turn fails.
	u.exits(1, "reconcile", "run", "turn")
	contains(t, news(1), "✗ turn")
	u.run("reconcile", "remove", "--yes")
}

// keepsFailedDeliveries has a workspace in which no job reads the gateway's records.
func keepsFailedDeliveries(t *testing.T, gateway *testhost.Gateway) {
	u, telegram := gatewayUser(t, gateway), gateway.Telegram
	seen := len(telegram.Messages())
	chat := func() (shown string) {
		for _, message := range telegram.Messages()[seen:] {
			shown += message.Shown() + "\n"
		}
		return shown
	}
	byGateway := func(name, says string) {
		u.write(".keeptime/text", says)
		id := gateway.JobID(t, "records:main:"+name)
		finish(u.command(filepath.Join(gateway.Bin, "openclaw"), "cron", "run", id, "--wait", "--poll-interval", "200ms"))
	}
	apply := func(jobs string) string {
		u.write(".keeptime/keeptime.yaml", fmt.Sprintf(`{host: openclaw, namespace: records, openclaw: {token_file: %q},
defaults: {cron: '0 3 1 1 *'}, jobs: {%s}}`, u.path("token"), jobs))
		return u.run("reconcile", "apply")
	}
	const (
		private = `{command: "cat text; ! grep -q starting text"}`
		public  = `{command: "cat text; ! grep -q starting text", deliver: {channel: telegram, to: "12345"}}`
	)
	u.write("token", gateway.Token)
	contains(t, apply("news: "+public+", diary: "+private), "no job will send it again")

	// A good run hides neither the failed delivery nor the failed run before it.
	telegram.SetDown(true)
	byGateway("news", "first")
	telegram.SetDown(false)
	byGateway("news", "starting")
	byGateway("news", "")
	contains(t, u.run("reconcile", "status"), "news has 1 message to send again")
	contains(t, u.run("reconcile", "metrics"), "keeptime_waiting_messages{workspace=\""+u.path(".keeptime")+"\"} 1")
	u.run("reconcile", "deliver")
	u.occurs(chat(), "first", 1, 1)
	u.occurs(chat(), "✗ news", 1, 1)

	// Once a message has been sent again, it is no problem any more.
	telegram.SetDown(true)
	u.write(".keeptime/text", "second")
	u.run("reconcile", "run", "news")
	telegram.SetDown(false)
	contains(t, u.run("reconcile", "status"), "warning:")
	u.run("reconcile", "deliver")
	u.occurs(u.run("reconcile", "status"), "warning:", 0, 0)

	// A job's records go with it, and what another printed before it had a destination stays private.
	byGateway("diary", "secret")
	telegram.SetDown(true)
	byGateway("news", "last")
	telegram.SetDown(false)
	apply("diary: " + public)
	u.occurs(chat(), "last", 1, 1)
	u.run("reconcile", "deliver")
	u.occurs(chat(), "secret", 0, 0)
	u.run("reconcile", "remove", "--yes")
}
