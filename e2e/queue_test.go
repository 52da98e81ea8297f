package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"keeptime/internal/state"
	"keeptime/internal/testhost"
	"keeptime/internal/workspace"
)

// hook is a webhook whose answer a test can change.
type hook struct {
	url string

	mu       sync.Mutex
	answer   func(w http.ResponseWriter, text string) (accepted bool) // nil accepts everything
	requests int
	texts    []string
}

func newHook(t *testing.T) *hook {
	h := &hook{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body struct{ Text string }
		_ = json.NewDecoder(r.Body).Decode(&body)
		h.mu.Lock()
		defer h.mu.Unlock()
		h.requests++
		if h.answer == nil || h.answer(w, body.Text) {
			h.texts = append(h.texts, body.Text)
		}
	}))
	t.Cleanup(server.Close)
	h.url = server.URL
	return h
}

// fail makes the hook answer with a status, and perhaps a Retry-After. With 0 it accepts again.
func (h *hook) fail(status int, retryAfter string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.answer = func(w http.ResponseWriter, _ string) bool {
		if status != 0 {
			w.Header().Set("Retry-After", retryAfter)
			w.WriteHeader(status)
		}
		return status == 0
	}
}

// take returns what has been accepted, and how many requests there were, since the last call.
func (h *hook) take() (texts []string, requests int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	texts, requests = h.texts, h.requests
	h.texts, h.requests = nil, 0
	return texts, requests
}

var day1 = time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC)

func after(d time.Duration) string { return day1.Add(d).Format(time.RFC3339) }

// hookUser has a channel for each hook, named a, b and so on.
func hookUser(t *testing.T, jobs string, hooks ...*hook) *user {
	u := newUser(t, "KEEPTIME_NOW="+after(0))
	cfg := "crontab: {file: ~/crontab}\njobs: {" + jobs + "}\nchannels:\n"
	for i, h := range hooks {
		cfg += fmt.Sprintf("  %c: {type: webhook, url: %q}\n", 'a'+i, h.url)
	}
	u.write(".keeptime/keeptime.yaml", cfg)
	return u
}

const stamper = `{every: 5m, command: 'echo $KEEPTIME_NOW', deliver: {channel: %s}}`

func TestADestinationThatIsDownForADayIsProbedGently(t *testing.T) {
	t.Parallel()
	for name, answer := range map[string]struct {
		status     int
		retryAfter string
	}{"down": {503, ""}, "unauthorised": {401, ""}, "a timestamp to wait for": {429, "1799020800"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHook(t)
			u := hookUser(t, "news: "+fmt.Sprintf(stamper, "a"), h)
			u.run("reconcile", "apply")
			h.fail(answer.status, answer.retryAfter)
			var want []string
			failedRuns := 0
			for i := range 288 + 13 {
				if i == 288 {
					if _, requests := h.take(); requests > 60 {
						t.Errorf("%d requests in a day", requests)
					}
					h.fail(0, "")
				}
				want = append(want, after(time.Duration(i)*5*time.Minute))
				failedRuns += finish(u.tick("news", want[i])).exit
			}
			if got, _ := h.take(); !slices.Equal(got, want) || failedRuns != 1 {
				t.Errorf("%d runs failed, and %d of %d messages arrived, or not in order", failedRuns, len(got), len(want))
			}
		})
	}
}

func TestNoticesAreSplitToFitAWebhook(t *testing.T) {
	t.Parallel()
	h := newHook(t)
	h.answer = func(w http.ResponseWriter, text string) bool {
		if len(text) > 2000 {
			w.WriteHeader(http.StatusBadRequest)
		}
		return len(text) <= 2000
	}
	u := hookUser(t, "watches: {run: obligations-check, every: 15m}", h)
	u.run("remind", append(confirmDaily, "--channel", "a", "--quiet", "none")...)
	u.run("reconcile", "apply")
	for i := range 26 {
		message := fmt.Sprintf("Start%d. %s End%[1]d.", i, strings.Repeat("word ", 30+i/25*1000))
		u.run("obligations-check", "add", "--project", "p", "--after", "0", "--max-fires", "1", "--message", message)
	}
	u.fire(0, "watches", after(time.Hour))
	texts, _ := h.take()
	for i := range 26 {
		u.occurs(strings.Join(texts, ""), fmt.Sprintf("Start%d.", i), 1, 1)
		u.occurs(strings.Join(texts, ""), fmt.Sprintf("End%d.", i), 1, 1)
	}
}

func TestADestinationThatHangsHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	hung, good := newHook(t), newHook(t)
	u := hookUser(t, "first: "+fmt.Sprintf(stamper, "a")+", second: "+fmt.Sprintf(stamper, "b"), hung, good)
	u.run("reconcile", "apply")
	hung.fail(503, "")
	u.fire(1, "first", after(5*time.Minute))

	hung.mu.Lock() // its handler now waits
	tick := u.tick("second", after(5*time.Minute))
	must(t, tick.Start())
	testhost.Eventually(t, "the other message has arrived", func() bool { texts, _ := good.take(); return len(texts) == 1 })
	_, requests := hung.texts, hung.requests
	hung.mu.Unlock()
	must(t, tick.Wait())
	if requests != 1 {
		t.Errorf("the hung destination had answered %d requests", requests)
	}
}

// onSmallDisk puts the user's agent-state on a disk of its own.
func (u *user) onSmallDisk() *testhost.Disk {
	disk := testhost.NewDisk(u.t, u.path(".keeptime/agent-state"))
	u.launcher = disk.Enter()
	return disk
}

func TestOnAFullDisk(t *testing.T) {
	t.Parallel()
	h := newHook(t)
	u := hookUser(t, "news: "+fmt.Sprintf(stamper, "a")+", bad: {every: 5m, command: 'test -e ~/fixed', alert: {channel: a}}", h)
	disk := u.onSmallDisk()
	u.run("reconcile", "apply")
	h.fail(503, "")
	u.fire(1, "news", after(5*time.Minute))
	u.fire(0, "news", after(10*time.Minute))
	h.fail(0, "")

	// The two that waited, each new one, one alert and one recovery arrive, all once.
	disk.SetFull(true)
	for minutes := 15; minutes <= 40; minutes += 5 {
		if minutes == 30 {
			u.write("fixed", "")
		}
		contains(t, u.fire(1, "news", after(time.Duration(minutes)*time.Minute)), "no space left")
		u.fire(1, "bad", after(time.Duration(minutes)*time.Minute))
		disk.SetFull(true)
	}
	disk.SetFull(false)
	u.fire(0, "bad", after(45*time.Minute))
	texts, _ := h.take()
	for minutes := 5; minutes <= 40; minutes += 5 {
		u.occurs(strings.Join(texts, "\n"), after(time.Duration(minutes)*time.Minute), 1, 1)
	}
	u.occurs(strings.Join(texts, "\n"), "✗ bad", 1, 1)
	u.occurs(strings.Join(texts, "\n"), "✓ bad", 1, 1)
}

func TestAFullDiskKeepsTheBackOff(t *testing.T) {
	t.Parallel()
	h := newHook(t)
	u := hookUser(t, "news: "+fmt.Sprintf(stamper, "a"), h)
	disk := u.onSmallDisk()
	u.run("reconcile", "apply")
	h.fail(503, "")
	u.fire(1, "news", after(5*time.Minute))
	for minutes := 10; minutes <= 60; minutes += 5 {
		disk.SetFull(true)
		u.fire(1, "news", after(time.Duration(minutes)*time.Minute))
	}
	if _, requests := h.take(); requests > 4 {
		t.Errorf("%d requests in an hour", requests)
	}
	h.fail(0, "")
	u.fire(1, "news", after(90*time.Minute))
	if texts, _ := h.take(); len(texts) != 13 {
		t.Errorf("these arrived: %q", texts)
	}
}

func TestAJobThatFreesAFullDiskRunsOnce(t *testing.T) {
	t.Parallel()
	u := hookUser(t, "clean: {every: 1d, catch_up: 1d, command: 'echo ran >>~/ran; rm -f agent-state/filler'}", newHook(t))
	disk := u.onSmallDisk()
	u.run("reconcile", "apply")
	disk.SetFull(true)
	u.fire(1, "clean", after(24*time.Hour))
	u.fire(0, "clean", after(24*time.Hour+15*time.Minute))
	u.occurs(u.read("ran"), "ran", 1, 1)
}

func TestAFailureWhoseAlertHadNoPlaceIsToldLater(t *testing.T) {
	t.Parallel()
	h := newHook(t)
	u := hookUser(t, "bad: {every: 5m, command: 'test -e ~/fixed', alert: {channel: a}}", h)
	disk := u.onSmallDisk()
	u.run("reconcile", "apply")
	var blockers []string
	for spare := range state.Spares(workspace.Dir(u.path(".keeptime")), true) {
		t.Cleanup(func() { _ = os.RemoveAll(spare) })
		blockers = append(blockers, spare+"/queue")
		must(t, os.WriteFile(spare+"/queue", nil, 0o600)) // it stands where a folder should be
	}

	disk.SetFull(true)
	h.fail(503, "")
	u.fire(1, "bad", after(5*time.Minute))
	for _, blocker := range blockers {
		must(t, os.Remove(blocker))
	}
	disk.SetFull(false)
	u.write("fixed", "")
	h.fail(0, "")
	u.fire(0, "bad", after(10*time.Minute))
	u.fire(0, "bad", after(15*time.Minute))
	texts, _ := h.take()
	u.occurs(strings.Join(texts, "\n"), "started at 2027-01-04 00:05 UTC", 1, 1)
	u.occurs(strings.Join(texts, "\n"), "✓ bad", 1, 1)
}

func TestARunThatIsGoingDoesNotHideHowTheLastOneWent(t *testing.T) {
	t.Parallel()
	monitor := newHook(t)
	monitor.fail(404, "")
	// The second run calls the heartbeat, once as itself and once as another job would.
	u := hookUser(t, `bad: {every: 1h, ping_url: "`+monitor.url+`", command: 'test -e ~/again || exit 1; PATH=$(cat ~/again); heartbeat >~/own; KEEPTIME_JOB=other heartbeat >~/other'}`, monitor)
	u.run("reconcile", "apply")
	u.fire(1, "bad", after(time.Hour))
	u.write("again", safePath())
	u.fire(0, "bad", after(2*time.Hour))
	contains(t, u.read("other"), "bad is running again after 1 failed run", "monitor was not told")
	u.occurs(u.read("own"), "running again", 0, 0)
}

func TestAJobThatHangsIsAlertedAndNeverDoubled(t *testing.T) {
	t.Parallel()
	h := newHook(t)
	u := hookUser(t, `slow: {every: 1h, timeout: 5h, alert: {channel: a}, command: 'setsid sh -c "echo \$\$ >>~/starts; exec sleep 600"; echo done'}`, h)
	u.run("reconcile", "init")
	u.run("reconcile", "apply")
	first := u.tick("slow", after(time.Hour))
	must(t, first.Start())
	testhost.Eventually(t, "the job has started", func() bool { return u.read("starts") != "" })
	for hour, alerts := range []int{0, 0, 1, 0} {
		contains(t, u.fire(0, "slow", after(time.Duration(hour+2)*time.Hour)), "skipped")
		if texts, _ := h.take(); len(texts) != alerts || alerts == 1 && !strings.Contains(texts[0], "blocked 3") {
			t.Errorf("after %d blocked slots: %q", hour+1, texts)
		}
	}
	contains(t, u.run("heartbeat", "--now", after(5*time.Hour)), "DEGRADED", "slow")

	// Its tick is killed. What that leaves still keeps a second copy from starting, until the time limit ends it.
	must(t, first.Process.Kill())
	_ = first.Wait()
	contains(t, u.fire(0, "slow", after(6*time.Hour)), "processes of its previous run")
	u.fire(0, "slow", after(6*time.Hour+15*time.Minute))
	status := "/proc/" + strings.TrimSpace(u.read("starts")) + "/cmdline"
	testhost.Eventually(t, "the leftover has gone", func() bool { command, _ := os.ReadFile(status); return len(command) == 0 })
}

func TestAMonitorHearsOfEachRunAndStopsNone(t *testing.T) {
	t.Parallel()
	paths := make(chan string, 10)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { paths <- r.URL.Path }))
	u := hookUser(t, "job: {every: 1h, retries: 1, retry_wait: 1ms, ping_url_file: ~/ping, command: 'echo ran; test ! -e ~/broken'}")
	u.write("ping", server.URL+"/secret\n")
	u.run("reconcile", "apply")
	u.fire(0, "job", after(time.Hour))
	u.write("broken", "")
	u.fire(1, "job", after(2*time.Hour))
	server.Close()
	close(paths)
	var got []string
	for path := range paths {
		got = append(got, path)
	}
	if want := []string{"/secret/start", "/secret", "/secret/start", "/secret/fail"}; !slices.Equal(got, want) {
		t.Errorf("the monitor got %q", got)
	}
	u.sh("rm broken")
	said := u.fire(0, "job", after(3*time.Hour)) + u.run("reconcile", "status", "--now", after(3*time.Hour))
	contains(t, said, "ran in", "monitor")
	u.occurs(said, "secret", 0, 0)
}

func TestAlertsThroughTheCronDaemon(t *testing.T) {
	t.Parallel()
	cron, h := testhost.NewCron(t), newHook(t)
	u := newUser(t, "PATH="+cron.Bin+":"+safePath())
	// The daemon's minutes pass in seconds, and tick's do not. So tick is told the daemon's time.
	u.write("sh", "#!/bin/sh\nexport KEEPTIME_NOW=$(date -u -d \"+$(wc -l <~/wakes) minutes\" +%FT%TZ)\necho >>~/wakes\nexec /bin/sh \"$@\"\n")
	u.write("wakes", "")
	cron.Install(t, "MAILTO=\"\"\nHOME="+u.home+"\nSHELL="+u.path("sh")+"\n")
	u.write(".keeptime/keeptime.yaml", fmt.Sprintf("channels: {a: {type: webhook, url: %q}}\n"+
		"jobs: {job: {every: 1m, alert: {channel: a}, command: 'echo >>~/runs; test $(wc -l <~/runs) -gt 3'}}\n", h.url))
	u.run("reconcile", "apply")
	cron.Start(t)
	testhost.Eventually(t, "the job has run six times", func() bool { return len(u.read("runs")) >= 6 })
	if texts, _ := h.take(); len(texts) != 2 || !strings.HasPrefix(texts[0], "✗ job") || !strings.HasPrefix(texts[1], "✓ job") {
		t.Errorf("the chat got %q", texts)
	}
}
