package e2e

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"keeptime/internal/testhost"
)

const monthJobs = `
  report: {every: 1h, deliver: owner, alert: owner, command: 'echo report@$KEEPTIME_NOW | tee -a ~/reports'},
  sync: {every: 1h, alert: owner, command: 'test ! -e ~/broken || { cat ~/broken | tee -a ~/failures >&2; exit 3; }'},
  watches: {run: obligations-check, every: 1h}`

// month is a workspace that lives through a month of bad luck, an hour at a time.
type month struct {
	*user
	random *rand.Rand
	hook   *hook
	disk   *testhost.Disk

	arrived string
	// cutShort are the hours at which the report's tick was killed, perhaps before it had read the output.
	cutShort                        map[string]bool
	watches                         int
	isDown, isFull, isBroken, moved bool
}

func TestAMonthOfBadLuck(t *testing.T) {
	testhost.NotShort(t)
	t.Parallel()
	seed, _ := strconv.ParseUint(cmp.Or(os.Getenv("RAPID_SEED"), "1"), 10, 64)
	m := &month{random: rand.New(rand.NewPCG(seed, 0)), hook: newHook(t), cutShort: map[string]bool{}}
	m.user = hookUser(t, monthJobs, m.hook)
	m.disk = m.onSmallDisk()
	m.run("remind", append(confirmDaily, "--channel", "a")...)
	m.run("reconcile", "apply")

	const hours = 30 * 24
	for hour := 1; hour <= hours+14; hour++ { // the last day is calm, and ends after the quiet window
		now, calm := day1.Add(time.Duration(hour)*time.Hour), hour > hours
		m.changeLuck(now, calm)
		if !calm && m.chance(100) {
			now = now.AddDate(0, 0, 1+m.random.IntN(400)) // the clock is ahead for this hour
		}
		m.tickAll(now, calm)
		if !m.moved && hour > hours/2 && !m.isFull {
			m.move(now)
		}
	}

	for _, report := range strings.Fields(m.read("reports")) {
		if !strings.Contains(m.arrived, report) && !m.cutShort[strings.TrimPrefix(report, "report@")] {
			t.Errorf("%s was lost", report)
		}
	}
	for i := range m.watches {
		m.occurs(m.arrived, fmt.Sprintf("Watch %d fired.", i), 1, 2)
	}
	failures := slices.Compact(strings.Fields(m.read("failures")))
	alerts, recoveries := strings.Count(m.arrived, "✗ sync"), strings.Count(m.arrived, "✓ sync")
	for _, failure := range failures {
		contains(t, m.arrived, failure)
	}
	if len(failures) < 5 || recoveries < len(failures) || alerts > 2*len(failures)+len(m.cutShort) {
		t.Errorf("%d outages gave %d alerts and %d recoveries", len(failures), alerts, recoveries)
	}
	contains(t, m.run("remind", "list"), "0 waiting")
}

func (m *month) chance(oneIn int) bool { return m.random.IntN(oneIn) == 0 }

// flip starts a spell of trouble now and then, and ends one after a few hours.
func (m *month) flip(trouble, calm bool) bool {
	if trouble {
		return !calm && !m.chance(6)
	}
	return !calm && m.chance(40)
}

func (m *month) changeLuck(now time.Time, calm bool) {
	m.isDown = m.flip(m.isDown, calm)
	m.hook.fail(map[bool]int{true: 502}[m.isDown], "")
	wasFull, wasBroken := m.isFull, m.isBroken
	m.isFull, m.isBroken = m.flip(m.isFull, calm), m.flip(m.isBroken, calm)
	if m.isFull || wasFull {
		m.disk.SetFull(m.isFull)
	}
	if m.isBroken && !wasBroken {
		m.write("broken", fmt.Sprintf("outage-%d\n", now.Unix()))
	} else if !m.isBroken {
		_ = os.Remove(m.path("broken"))
	}
	if !calm && m.chance(20) {
		m.run("obligations-check", "add", "--project", "p", "--now", now.Format(time.RFC3339), "--after", "0", "--expires", "2040-01-01",
			"--max-fires", "1", "--message", fmt.Sprintf("Watch %d fired.", m.watches))
		m.watches++
	}
}

func (m *month) tickAll(now time.Time, calm bool) {
	stamp := now.Format(time.RFC3339)
	for _, job := range []string{"report", "sync", "watches", "owner-reminder"} {
		tick := m.tick(job, stamp)
		// A killed sync would be a failure of its own, and blur the count of outages.
		if job != "sync" && !calm && m.chance(30) {
			tick.Env = append(tick.Env, fmt.Sprintf("KEEPTIME_FAULT=kill:%d", 1+m.random.IntN(8)))
			m.cutShort[stamp] = m.cutShort[stamp] || job == "report"
		}
		if o := finish(tick); o.exit > 1 {
			m.t.Fatalf("%s at %s: %+v", job, stamp, o)
		}
	}
	m.receive(now)
}

func (m *month) receive(now time.Time) {
	texts, _ := m.hook.take()
	if hour := now.Hour(); len(texts) > 0 && (hour >= 22 || hour < 9) {
		m.t.Errorf("the owner was woken at %s: %q", now, texts)
	}
	m.arrived += strings.Join(texts, "\n") + "\n"
}

// move changes the host. The new crontab then takes the old one's name, under which the test looks for it.
func (m *month) move(now time.Time) {
	m.write(".keeptime/keeptime.yaml", strings.Replace(m.read(".keeptime/keeptime.yaml"), "~/crontab", "~/second", 1))
	m.run("reconcile", "apply", "--now", now.Format(time.RFC3339))
	m.sh("ln -sf " + m.path("second") + " " + m.path("crontab"))
	m.moved = true
	m.receive(now)
}
