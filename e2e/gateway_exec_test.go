package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"keeptime/internal/testhost"
)

// chatSince returns a function that gives what Telegram has shown from now on, one message an item.
func chatSince(telegram *testhost.Telegram) func() []string {
	seen := len(telegram.Messages())
	return func() (shown []string) {
		for _, message := range telegram.Messages()[seen:] {
			shown = append(shown, message.Shown())
		}
		return shown
	}
}

func alertsWhileFull(t *testing.T, gateway *testhost.Gateway) {
	const mostAtOnce = 8
	config := "defaults: {cron: '* * * * *', command: 'until test -e $HOME/end; do sleep 1; done'}\njobs:\n"
	for i := range mostAtOnce + 1 {
		config += fmt.Sprintf("  hang%d: {}\n", i)
	}
	u := fleetUser(t, gateway, "full", config)
	defer u.write("end", "")
	u.run("reconcile", "alerts", "telegram", "--to", "12345")
	chat := chatSince(gateway.Telegram)
	u.run("reconcile", "apply")
	gateway.Disable(t, "full:main:_deliver") // so that it cannot take a place before the others do
	alerts := func() int { return strings.Count(strings.Join(chat(), "\n"), "still running at its next slot") }
	for deadline := time.Now().Add(4 * time.Minute); alerts() < mostAtOnce && time.Now().Before(deadline); {
		time.Sleep(time.Second)
	}
	if alerts() != mostAtOnce {
		t.Errorf("the owner got %q", chat())
	}
	u.run("reconcile", "remove", "--yes")
}
