package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/runlog"
	"keeptime/internal/schedule"
	"keeptime/internal/testhost"
	"keeptime/internal/workspace"
)

const pageNow = "2027-01-14T09:41:00Z"

const pageJobs = `timezone: UTC
host: crontab
crontab: {file: ~/crontab}
channels: {team: {type: command, command: "exit 1"}}
defaults: {alert: {channel: team}}
jobs:
  db-dump: {cron: "0 2 * * *", command: "true", description: Dumps the shop's database}
  compress: {after: [db-dump], command: "true"}
  upload: {after: [compress], command: "true"}
  mirror: {cron: "10 */4 * * *", command: "true"}
  invoices: {cron: "30 7 * * mon-fri", command: "true"}
  search-index: {cron: "20 * * * *", command: "true"}
  obligations: {run: obligations-check, every: 15m}
`

// livedIn returns a user whose jobs have run for 90 days, and whose mirror has failed since last night.
func livedIn(t *testing.T) *user {
	u := newUser(t, "KEEPTIME_NOW="+pageNow)
	now, _ := time.Parse(time.RFC3339, pageNow)
	u.write(".keeptime/keeptime.yaml", pageJobs)
	u.run("reconcile", "apply")
	u.run("obligations-check", "add", "--project", "shop", "Remind me every Monday at 9 to try a restore")
	random := rand.New(rand.NewPCG(1, 2))
	for _, job := range []struct {
		name, cron string
		takes      time.Duration
	}{
		{"db-dump", "0 2 * * *", 44 * time.Minute}, {"compress", "45 2 * * *", 28 * time.Minute}, {"upload", "15 3 * * *", 65 * time.Minute},
		{"mirror", "10 */4 * * *", 25 * time.Minute}, {"invoices", "30 7 * * 1-5", 9 * time.Minute}, {"search-index", "20 * * * *", 8 * time.Minute},
		{"obligations", "*/15 * * * *", 300 * time.Millisecond},
	} {
		slots, err := schedule.Parse(job.cron, "UTC")
		must(t, err)
		log := runlog.Of(workspace.Dir(u.path(".keeptime")), "keeptime:main:"+job.name)
		var runs []adapters.Run
		for at := slots.Next(now.Add(-runlog.Kept)); at.Before(now); at = slots.Next(at) {
			share := 1 - 0.2*random.Float64()
			if job.name == "db-dump" || job.name == "compress" { // the database grows
				share *= 1 - 0.6*float64(now.Sub(at))/float64(runlog.Kept)
			}
			run := adapters.Run{Started: at, DurationMS: int64(share * float64(job.takes.Milliseconds())), Outcome: adapters.OK}
			if job.name == "mirror" && now.Sub(at) < 10*time.Hour || job.name == "upload" && at.Day() == 9 {
				run.Outcome, run.ExitCode, run.DurationMS = adapters.Failed, 11, run.DurationMS/2000*1000
				run.Error = "rsync: write failed: No space left on device (28)"
				run.Output = "sending incremental file list\nphotos/2027/01/IMG_2041.jpg\n" + run.Error
			}
			must(t, log.Add(run))
			runs = append(runs, run)
		}
		slices.Reverse(runs)
		history, _ := json.Marshal(map[string]any{"version": 1, "last_slot": runs[0].Started, "runs": runs[:20]})
		u.write(".keeptime/agent-state/runs/keeptime.main."+job.name+".json", string(history))
	}
	return u
}

// With KEEPTIME_SCREENSHOTS set to a folder, this test leaves pictures there. The README's is desktop-light.png, after pngquant.
func TestThePageInChromium(t *testing.T) {
	t.Parallel()
	b := testhost.StartBrowser(t)
	u := livedIn(t)
	now, _ := time.Parse(time.RFC3339, pageNow)
	open := func(name string, at time.Time) {
		b.Call("Page.addScriptToEvaluateOnNewDocument", testhost.Params{"source": fmt.Sprintf("Date.now = () => %d", at.UnixMilli())})
		b.Open(u.path(name))
	}
	want := func(expression, wanted string) {
		t.Helper()
		if got := b.Eval(expression); got != wanted {
			t.Errorf("%s is %q, want %q", expression, got, wanted)
		}
	}
	visible := func(selector string) string {
		return fmt.Sprintf("[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).length", selector)
	}
	look := func(name string, width int, scheme string) {
		t.Helper()
		b.Screen(width, 900, scheme)
		want("document.documentElement.scrollWidth <= innerWidth", "true")
		if folder := os.Getenv("KEEPTIME_SCREENSHOTS"); folder != "" {
			b.Screen(width, 2600, scheme)
			b.Call("Page.captureScreenshot", nil) // rows are laid out when they come into view
			var height int
			_, _ = fmt.Sscan(b.Eval("Math.min(2600, document.body.offsetHeight)"), &height)
			b.Screen(width, height, scheme)
			must(t, os.WriteFile(filepath.Join(folder, name+"-"+scheme+".png"), b.Call("Page.captureScreenshot", nil).Data, 0o600))
		}
	}

	// The machine is named here, so that no picture shows the real one's name.
	var document map[string]any
	must(t, json.Unmarshal([]byte(u.run("reconcile", "status", "--json")), &document))
	save := func(machine string) {
		document["machine"] = machine
		content, _ := json.Marshal(document)
		u.write(machine+".json", string(content))
	}
	save("shop")
	u.run("reconcile", "report", "--html", "shop.html", "shop.json")
	open("shop.html", now.Add(3*time.Minute))
	contains(t, b.Eval("document.body.innerText"), "1 problem needs attention", "mirror failed after", "(3 minutes ago)")
	want(visible("#stale"), "0")
	look("desktop", 1120, "light")
	light := b.Eval("getComputedStyle(document.body).backgroundColor")
	look("phone", 360, "dark")
	want(fmt.Sprintf("getComputedStyle(document.body).backgroundColor == %q", light), "false")
	want(`document.querySelector(".strip .bad").offsetHeight > document.querySelector(".strip .ok").offsetHeight`, "true")
	want(visible(".week"), "0")
	b.Eval(`document.querySelector("[for=week]").click()`)
	want(visible(".week")+"+"+visible(".day")+"*10", "1")
	look("week", 1120, "dark")
	look("phone-week", 360, "light")
	b.Eval(`(f => { f.value = "DUMP"; f.dispatchEvent(new Event("input")) })(document.getElementById("find"))`)
	want(visible(".job"), "1")
	b.Eval(`document.querySelector(".week [data-name=upload] a").click()`)
	want(visible(".job[data-name=upload] pre"), "1")

	// Another machine has gone quiet, a third has a job that prints markup, and the page is read a day late.
	document["made"], document["stale_at"] = now.Add(-7*time.Hour), now.Add(-5*time.Hour)
	save("nas")
	other := newUser(t, "KEEPTIME_NOW="+pageNow)
	printed := `</pre><img src=x onerror="document.title=1"><script>document.title=1</script> & ` + strings.Repeat("w", 300)
	other.write("printed", printed)
	other.write(".keeptime/keeptime.yaml", "crontab: {file: ~/crontab}\nchannels: {team: {type: command, command: 'exit 1'}}\n"+
		"jobs: {noisy: {every: 1h, command: 'cat ~/printed; exit 3', deliver: {channel: team}}}")
	other.run("reconcile", "apply")
	other.exits(1, "reconcile", "run", "noisy")
	u.write("other.json", other.run("reconcile", "status", "--json"))
	u.run("reconcile", "report", "--html", "all.html", "shop.json", "nas.json", "other.json")
	open("all.html", now.Add(25*time.Hour))
	contains(t, b.Eval("document.body.innerText"), "This page is out of date. It was made 25 hours ago", "nas has gone quiet")
	want(`document.querySelector("[data-name=noisy] pre").textContent`, printed)
	want(`document.images.length + document.scripts.length`, "1")
	look("several", 1120, "light")
	look("several-phone", 360, "dark")

	// Of a thousand jobs, the browser lays out only those in view.
	jobs := document["jobs"].([]any)
	document["jobs"] = slices.Repeat(jobs, 1000/len(jobs)+1)[:1000]
	save("big")
	u.run("reconcile", "report", "--html", "big.html", "big.json")
	open("big.html", now)
	want(`document.querySelectorAll(".job").length`, "1000")
	want(`[...document.querySelectorAll(".strip")].filter(e => e.checkVisibility({contentVisibilityAuto: true})).length < 100`, "true")
	if size := len(u.read("big.html")); size > 6<<20 {
		t.Errorf("the page of 1,000 jobs has %d bytes", size)
	}

	for _, address := range b.Requests {
		if !strings.HasPrefix(address, "data:") && !strings.HasSuffix(address, ".html") {
			t.Errorf("the page asked for %s", address)
		}
	}
}

// One job starts through `reconcile exec`, and the gateway starts the other by itself.
func showsGatewayRuns(t *testing.T, gateway *testhost.Gateway) {
	u := fleetUser(t, gateway, "page", `defaults: {cron: '0 3 1 1 *', command: 'test -e $HOME/mended || { echo disk on fire; exit 2; }'}
jobs:
  wrapped: {retries: 1, retry_wait: 1ms}
  native: {background: stop, alert: none}
`)
	u.run("reconcile", "apply")
	for _, name := range []string{"wrapped", "native"} {
		must(t, os.RemoveAll(u.path("mended")))
		u.exits(1, "reconcile", "run", name)
		u.write("mended", "")
		u.run("reconcile", "run", name)
		u.run("reconcile", "deliver")
		if logged, err := runlog.Of(workspace.Dir(u.path(".keeptime")), "page:main:"+name).Read(time.Time{}); len(logged) != 2 {
			t.Errorf("the log of %s has %v, %v", name, logged, err)
		}
		contains(t, u.run("reconcile", "logs", name, "--failed"), "disk on fire", "1 run of "+name)
	}
	u.run("reconcile", "report", "--html", "jobs.html")
	for _, twice := range []string{"2 runs since", "<pre>[^<]*disk on fire"} {
		if count := len(regexp.MustCompile(twice).FindAllString(u.read("jobs.html"), -1)); count != 2 {
			t.Errorf("the page has %q %d times:\n%s", twice, count, u.run("reconcile", "status", "--json"))
		}
	}
	u.run("reconcile", "remove", "--yes")
}
