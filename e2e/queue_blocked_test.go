package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestMessagesThatAServerAlwaysFailsOnHoldUpNoOthers(t *testing.T) {
	t.Parallel()
	for name, story := range map[string]struct {
		status int
		texts  string // one for each run
	}{
		"a firewall":            {403, "bad one two three bad four"},
		"several in a row":      {500, "bad bad bad one two three four"},
		"after a lonely while":  {503, "bad" + strings.Repeat(" NO_REPLY", 12) + " one"},
		"with nothing after it": {403, "one bad"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHook(t)
			h.answer = func(w http.ResponseWriter, text string) bool {
				if text == "bad" {
					w.WriteHeader(story.status)
				}
				return text != "bad"
			}
			u := hookUser(t, "news: {every: 30m, command: 'cat ~/text', deliver: {channel: a}}", h)
			u.run("reconcile", "apply")
			var want []string
			failedRuns := 0
			for i, text := range strings.Fields(story.texts + strings.Repeat(" NO_REPLY", 8)) {
				u.write("text", text)
				failedRuns += finish(u.tick("news", after(time.Duration(i+1)*30*time.Minute))).exit
				if text != "bad" && text != "NO_REPLY" {
					want = append(want, text)
				}
			}
			got, _ := h.take()
			if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) || failedRuns != 1 {
				t.Errorf("%d runs failed, and these arrived: %q", failedRuns, got)
			}
			bad := strings.Count(story.texts, "bad")
			contains(t, u.run("remind", "list"), fmt.Sprint(bad, " waiting"), fmt.Sprint(story.status))

			h.fail(0, "")
			contains(t, u.run("reconcile", "deliver"), fmt.Sprint("Sent ", bad), "0 waiting")
		})
	}
}

func TestANoticeThatAServerFailsOnLeavesItsBatch(t *testing.T) {
	t.Parallel()
	h := newHook(t)
	h.answer = func(w http.ResponseWriter, text string) bool {
		isBad := strings.Contains(text, "DROP TABLE")
		if isBad {
			w.WriteHeader(http.StatusForbidden)
		}
		return !isBad
	}
	u := hookUser(t, "watches: {run: obligations-check, every: 15m}", h)
	u.run("remind", append(confirmDaily, "--channel", "a", "--quiet", "none")...)
	u.run("reconcile", "apply")
	for _, message := range []string{"Before.", "DROP TABLE", "After."} {
		u.run("obligations-check", "add", "--project", "p", "--after", "0", "--max-fires", "1", "--message", message)
	}
	u.fire(1, "watches", after(15*time.Minute))
	for minutes := 30; minutes <= 60; minutes += 15 {
		u.fire(0, "watches", after(time.Duration(minutes)*time.Minute))
	}
	texts, _ := h.take()
	u.occurs(strings.Join(texts, "\n"), "Before.", 1, 1)
	u.occurs(strings.Join(texts, "\n"), "After.", 1, 1)

	// The logs show what the third run delivered, in place of its NO_REPLY.
	for _, logs := range []string{u.run("reconcile", "logs", "watches"), u.run("reconcile", "logs")} {
		_, third, _ := strings.Cut(logs, "00:45")
		third, _, _ = strings.Cut(third, "01:00")
		u.occurs(third, "Delivered: ", 2, 2)
		u.occurs(logs, "NO_REPLY", 3, 3)
	}
}
