package alert

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/delivery"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// world runs jobs one after another, as their ticks would, and keeps what each channel is sent.
type world struct {
	adapters.Gateway
	t      *testing.T
	dir    workspace.Dir
	jobs   []adapters.Job
	states map[string]adapters.State
	now    time.Time

	mutex sync.Mutex
	sent  []arrival
}

type arrival struct {
	at            time.Duration // since nine
	channel, text string
}

func newWorld(t *testing.T, names ...string) *world {
	w := &world{t: t, dir: workspace.Dir(t.TempDir()), states: map[string]adapters.State{}, now: nine}
	since := map[string]time.Time{}
	for _, name := range names {
		job := adapters.Job{Key: "k:a:" + name, Workspace: string(w.dir)}
		job.Alert = adapters.Delivery{Channel: "phone"}
		w.jobs, since[job.Key] = append(w.jobs, job), nine
	}
	w.must(state.InstalledFile(w.dir).Save(state.Installed{Since: since}))
	return w
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) Send(_ context.Context, to adapters.Delivery, text string) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.sent = append(w.sent, arrival{w.now.Sub(nine), to.Channel, text})
	return nil
}

// runUntil goes on to a time after nine. The job "flappy" runs every five minutes while it flaps, and all others hourly.
func (w *world) runUntil(end time.Duration, fails func(name string, at time.Duration) bool) {
	queue := delivery.Queue{Dir: w.dir, Senders: func() delivery.Senders { return delivery.Senders{Host: w} }}
	for ; w.now.Sub(nine) < end; w.now = w.now.Add(5 * time.Minute) {
		queue.Clock.Fixed = w.now
		if w.now.Minute() == 5 { // a tick that is not due still sends
			_, err := queue.Flush(w.t.Context())
			w.must(err)
		}
		for _, job := range w.jobs {
			if w.now.Minute() != 0 && (job.Name() != "flappy" || w.now.Sub(nine) > 25*time.Hour) {
				continue
			}
			current := adapters.State{Last: &adapters.Run{Started: w.now, Outcome: adapters.OK}}
			if fails(job.Name(), w.now.Sub(nine)) {
				current.Last.Outcome, current.Last.Error, current.Failures = adapters.Failed, "no route", w.states[job.Key].Failures+1
			}
			wasWell := w.states[job.Key].Failures == 0
			w.states[job.Key] = current
			if wasWell && current.Failures == 0 && job.Name() != "flappy" { // it has no news, and the week should be quick
				continue
			}
			_, err := Update(w.t.Context(), queue, job, current)
			w.must(err)
			if CallsForDigest(queue, job.Key) {
				w.must(Digest(w.t.Context(), queue, job.Key))
			}
			_, err = queue.Flush(w.t.Context())
			w.must(err)
		}
	}
}

// expect checks that a message which matches the pattern arrived within five minutes of a time.
func (w *world) expect(at time.Duration, pattern string) {
	w.t.Helper()
	if !slices.ContainsFunc(w.sent, func(a arrival) bool {
		return a.at >= at && a.at <= at+5*time.Minute && regexp.MustCompile(pattern).MatchString(a.channel+": "+a.text)
	}) {
		w.t.Errorf("nothing like %q at %v in %v", pattern, at, w.sent)
	}
}

func TestABadWeek(t *testing.T) {
	const hour, day = time.Hour, 24 * time.Hour
	const outage, maintenance, mended = 2 * day, 4 * day, 5*day + 8*hour
	names := strings.Fields("a b c d e f g h i j k flappy")
	w := newWorld(t, names...)
	fails := func(name string, at time.Duration) bool {
		return name == "flappy" && at < day && at%(10*time.Minute) == 0 ||
			at >= outage && at < outage+hour ||
			at >= maintenance && at < maintenance+hour ||
			name == "k" && at >= maintenance && at < mended
	}
	w.runUntil(maintenance, fails)
	w.must(state.MuteRecord(w.dir, "").SaveInWorkspace(state.Mute{Since: w.now, Until: w.now.Add(2 * hour)}))
	w.runUntil(7*day, fails)

	if len(w.sent) > 12 {
		t.Errorf("%d messages: %v", len(w.sent), w.sent)
	}
	w.expect(10*time.Minute, `✗ flappy .*is flapping`)
	w.expect(day+55*time.Minute, `✓ flappy .*has settled`)
	for _, name := range names {
		w.expect(outage, `✗ `+name+` .*no route`)
		w.expect(outage+hour, `✓ `+name+` `)
	}
	w.expect(maintenance+2*hour, `Still failing.*: k\.\n✗ k .*no route`)
	w.expect(maintenance+2*hour+day, `Still failing.*: k\.`)
	w.expect(mended, `✓ k `)
}

func TestEachDestinationGetsOneDigestADayOfItsOwnJobs(t *testing.T) {
	const hour, day = time.Hour, 24 * time.Hour
	w := newWorld(t, "early", "late", "paused")
	w.jobs[1].AlertOthers = []adapters.Delivery{{Channel: "team"}}
	fails := func(name string, at time.Duration) bool { return name == "early" || at >= 5*hour }
	w.runUntil(6*hour, fails)
	w.expect(5*hour, `^team: ✗ late`)
	w.must(state.SetPauses(w.dir, w.jobs[2].Key, state.Pauses{Own: state.Pause{Since: w.now}}))
	w.jobs, w.sent = w.jobs[:2], nil
	w.runUntil(2*day+6*hour, fails)
	for _, at := range []time.Duration{day, 2 * day} {
		w.expect(at, `^phone: Still failing.*: early, late\.\n`)
		w.expect(at, `^team: Still failing.*: late\.\n`)
	}
	if len(w.sent) != 4 {
		t.Errorf("got %v", w.sent)
	}
}
