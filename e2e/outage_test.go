package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestJobsThatFailTogetherSendOneMessage(t *testing.T) {
	t.Parallel()
	// Each job ends only when all have started, so that a slow machine does not spread them out.
	const count = 12
	var jobs []string
	for i := range count {
		jobs = append(jobs, fmt.Sprintf(`j%d: {every: 1h, alert: {channel: a}, command: 'echo >>~/started; `+
			`until [ $(wc -l <~/started) = %d ]; do sleep 0.2; done; echo no route >&2; exit 3'}`, i, count))
	}
	hook := newHook(t)
	u := hookUser(t, strings.Join(jobs, ",\n  "), hook)
	u.run("reconcile", "apply")
	var ticks sync.WaitGroup
	for i := range count {
		tick := u.tick(fmt.Sprint("j", i), day1.Add(time.Hour).Format(time.RFC3339))
		ticks.Go(func() { finish(tick) })
	}
	ticks.Wait()
	texts, _ := hook.take()
	if len(texts) != 1 || !strings.HasPrefix(texts[0], "12 alerts:\n") || strings.Count(texts[0], "no route") != count {
		t.Errorf("got %q", texts)
	}
}
