//go:build bench

package bench

import (
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"keeptime/internal/testhost"
)

func TestBench(t *testing.T) {
	if mounts, _ := os.ReadFile("/proc/self/mounts"); !strings.Contains(string(mounts), "keeptime-bench /var/spool/cron/crontabs") {
		t.Fatal("run this with `make bench`, which keeps it away from the real crontab")
	}
	t.Run("crontab", crontab)
	t.Run("idle", idle)
	t.Run("watches", watches)
	t.Run("scale", scale)
	t.Run("limits", limits)
	t.Run("openclaw", openClaw)
	t.Run("kubernetes", kubernetes)
}

const jobLine = `  job%[1]d: {cron: "30 2 * * *", command: [/bin/true, "%[1]d"]}`

// The peer looks each job up by its comment, and writes only if something differs.
const pythonPeer = `from crontab import CronTab
tab = CronTab(user=True)
known, changed = {job.comment: job for job in tab}, False
for i in range(100):
    job = known.get(f"job{i}")
    if job is None or job.command != f"/bin/true {i}" or str(job.slices) != "30 2 * * *":
        tab.new(command=f"/bin/true {i}", comment=f"job{i}").setall("30 2 * * *")
        changed = True
if changed:
    tab.write()
`

func crontab(t *testing.T) {
	d := newSandbox(t)
	d.write(".keeptime/keeptime.yaml", "jobs:\n"+lines(100, jobLine))
	d.write("peer.py", pythonPeer)
	d.write("config/schedule.rb", lines(100, `every("30 2 * * *") { command "/bin/true %d" }`))
	d.write("play.yaml", "- hosts: localhost\n  gather_facts: false\n  tasks:\n"+lines(100, `  - cron: {name: job%[1]d, minute: "30", hour: "2", job: /bin/true %[1]d}`))
	const fresh = "echo '0 5 * * * theirs' | crontab -; rm -rf .keeptime/agent-state"
	fastest, best := "", math.Inf(1)
	for _, peer := range []struct {
		command string
		runs    int
	}{{"python3 peer.py", 20}, {"whenever --update-crontab bench", 10}, {"ansible-playbook -c local -i localhost, play.yaml", 1}} {
		apply, check := d.time(peer.runs, fresh, peer.command), d.time(peer.runs, "", peer.command)
		if installed := strings.Count(d.sh("crontab -l"), "/bin/true"); installed != 100 {
			t.Fatalf("%s installed %d jobs", peer.command, installed)
		}
		t.Logf("%s: %.0f ms to apply, %.0f ms in sync", peer.command, apply, check)
		if check < best {
			fastest, best = peer.command, check
		}
	}
	ms := inTurns(15, func() []float64 {
		return []float64{
			d.time(3, fresh, fastest), d.time(3, "", fastest),
			d.time(10, fresh, "reconcile apply"), d.time(20, "", "reconcile check"), d.time(20, "", "crontab -l"),
		}
	})
	applyPeer, checkPeer, apply, check, list := ms[0], ms[1], ms[2], ms[3], ms[4]
	reportWithoutTarget("`check`, 100 jobs, against `crontab -l`", ratio(check, list, "ms"))
	reportWithoutTarget("`check`, 100 jobs, against the fastest peer", speedup(check, checkPeer))
	reportWithoutTarget("`apply`, 100 new jobs, against the fastest peer", speedup(apply, applyPeer))
}

func idle(t *testing.T) {
	d := newSandbox(t, "KEEPTIME_NOW=2027-01-04T12:00:00Z")
	d.write("empty/main.go", "package main\nfunc main() {}\n")
	if out, err := exec.Command("go", "build", "-o", filepath.Join(d.home, "nothing"), filepath.Join(d.home, "empty/main.go")).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	d.write(".keeptime/keeptime.yaml", "timezone: Europe/Berlin\ncrontab: {file: ~/crontab}\nchannels: {dm: {type: command, command: [cat]}}\njobs:\n"+lines(1, jobLine))
	d.sh(`mkdir -p "OneDrive/Ann Lee's files - pending" "OneDrive/Bob Stone's files - pending"; pulse-poll setup --handle me; reconcile apply
remind setup confirm --cadence daily --at 9 --timezone Europe/Berlin --channel dm --to me --quiet 22-9 --language en; heartbeat
obligations-check add --project p --after tomorrow`)
	tick := strings.TrimSuffix(testhost.CronCommand(d.sh("grep job0 crontab")), " >/dev/null\n")
	for _, c := range [][2]string{{"`tick`, not due", tick}, {"`remind`, idle", "remind"}, {"`obligations-check`, idle", "obligations-check --all-projects"}, {"`pulse-poll`, idle", "pulse-poll"}} {
		ms := inTurns(5, func() []float64 { return []float64{d.time(60, "", c[1]), d.time(60, "", "./nothing")} })
		atMost(c[0]+", against an empty Go program", ms[0], ms[1], "ms", 5)
		peak := d.memory("", c[1])
		report(c[0]+", memory", fmt.Sprintf("%.1f MB", peak), "15 MB", peak <= 15)
	}
}

func watches(t *testing.T) {
	d := newSandbox(t, testhost.ServeGitHub(t, func() (pulls []testhost.PullRequest, _ error) {
		time.Sleep(300 * time.Millisecond)
		for number := range 10 {
			pulls = append(pulls, testhost.PullRequest{Number: 10 + number, State: "OPEN"})
		}
		return pulls, nil
	})...)
	const watch = "- {condition: {type: gh_query, repo: o/r, query: gh pr view 1%d --json state, predicate: state == 'MERGED'}}"
	d.write("one.yaml", lines(1, watch))
	d.write("ten.yaml", lines(10, watch))
	atMost("10 pull-request watches, against one", d.time(10, "", "obligations-check --strict --file ten.yaml"), d.time(10, "", "obligations-check --strict --file one.yaml"), "ms", 2.5)
}

func scale(t *testing.T) {
	for _, c := range []struct {
		work, prepare, command string
		small                  int
		fill                   func(d *sandbox, n int)
	}{
		{"`apply`, 1,000 jobs against 100", "crontab - </dev/null; rm -rf .keeptime/agent-state", "reconcile apply", 100, func(d *sandbox, n int) {
			d.write(".keeptime/keeptime.yaml", "jobs:\n"+lines(n, jobLine))
		}},
		{"10,000 obligations that fire, against 1,000", "cp all.yaml store.yaml", "obligations-check --strict --file store.yaml", 1000, func(d *sandbox, n int) {
			d.write("all.yaml", lines(n, "- id: ob-20270104-%[1]d\n  name: watch-%[1]d\n  condition:\n    type: time\n    after: 2020-01-01\n  expiry: {type: date, value: 2099-01-01}"))
		}},
		// The last try's files are moved aside: after a mass deletion, ext4 is slow to find inodes for new ones.
		{"1,000 inbox messages, against 100", "mkdir -p OneDrive; mv OneDrive $(mktemp -dp .); cp -r template OneDrive; pulse-poll setup --handle me; sync", "pulse-poll --strict", 100, func(d *sandbox, n int) {
			d.write("template/Bob Stone's files - pending/.keep", "")
			d.write("template/Documents/Pulse/projects/acme.yaml", "status: active\nsummary: On its way.\n")
			for i := range n {
				d.write(fmt.Sprintf("template/Documents/Pulse/jobs/pending/%d.yaml", i), fmt.Sprintf("type: agent_%s\nrequest_id: '%08d'\nproject_id: acme\nfrom_handle: bob\n"+
					"task: News?\nstatus: answered\nresult: Some.\ncreated_at: 2027-01-04\n", []string{"request", "response"}[i%2], i))
			}
		}},
	} {
		small, large := newSandbox(t), newSandbox(t)
		c.fill(small, c.small)
		c.fill(large, 10*c.small)
		ms := inTurns(5, func() []float64 {
			return []float64{large.time(1, c.prepare, c.command), small.time(1, c.prepare, c.command)}
		})
		atMost(c.work+": time", ms[0], ms[1], "ms", 12)
		atMost(c.work+": memory", large.memory(c.prepare, c.command), small.memory(c.prepare, c.command), "MB", 12)
	}
}

func limits(t *testing.T) {
	d := newSandbox(t)
	refuse := func(work string, stores ...string) {
		var slowest, largest float64
		for _, content := range stores {
			d.write("store.yaml", content)
			slowest = max(slowest, d.time(3, "", "sh -c '! obligations-check --file store.yaml'"))
			largest = max(largest, d.memory("", "obligations-check --file store.yaml"))
		}
		report(work, fmt.Sprintf("%.0f ms, %.0f MB", slowest, largest), "1 s, 100 MB", slowest <= 1000 && largest <= 100)
	}
	refuse("Refusing a store that is too large, or breaks a limit at its start", slices.Collect(maps.Values(testhost.PastLimits(16<<20)))...)
	entries := lines(190_000, "- id: ob-20270104-%d\n  name: w\n  condition: {type: time, after: 2099-01-01}")
	refuse("Refusing a 15 MB store that nests too deep only at its end", entries+"- "+strings.Repeat("[", 101)+strings.Repeat("]", 101))
}

func openClaw(t *testing.T) {
	gateway := testhost.StartGateway(t)
	d := newSandbox(t, gateway.Env...)
	d.env = append(d.env, "PATH="+gateway.Bin+":"+strings.TrimSpace(d.sh("echo $PATH")))
	d.write("token", gateway.Token)
	d.write(".keeptime/keeptime.yaml", fmt.Sprintf("host: openclaw\nopenclaw: {url: %q, token_file: ~/token}\njobs:\n%s", gateway.URL, lines(20, jobLine)))
	d.write("add.sh", lines(20, `openclaw cron add --name peer%[1]d --cron "30 2 * * *" --command-argv '["/bin/true"]' --no-deliver --json`))
	// The gateway takes 30 writes of a kind in a minute, so each try waits for a fresh one.
	apply := d.time(2, "reconcile remove --yes; sleep 61", "reconcile apply")
	faster("`check` on OpenClaw, direct, against `openclaw cron list --all --json`", d.time(50, "", "reconcile check"), d.time(5, "", "openclaw cron list --all --json"), 25)
	faster("`apply`, 20 new jobs on OpenClaw, direct, against 20 `openclaw cron add`", apply, d.time(1, "", "sh -e add.sh"), 20)
}

func kubernetes(t *testing.T) {
	cluster := testhost.StartKubernetes(t)
	cluster.Kubectl(t, "", "create", "namespace", "bench")
	d := newSandbox(t)
	d.env = append(d.env, "PATH="+cluster.Bin+":"+strings.TrimSpace(d.sh("echo $PATH")))
	d.write(".keeptime/keeptime.yaml", "host: kubernetes\nkubernetes: {namespace: bench, image: app}\njobs:\n"+lines(200, jobLine))
	// The peer creates the objects that an apply has made, without the fields that only a server may set.
	d.sh(`reconcile apply; kubectl -n bench get cronjobs -o json | grep -v '"resourceVersion": "[0-9]' >objects.json`)
	const fresh = "kubectl delete --raw /apis/batch/v1/namespaces/bench/cronjobs; rm -rf .keeptime/agent-state"
	ms := inTurns(5, func() []float64 {
		return []float64{
			d.time(1, fresh, "kubectl create -f objects.json"), d.time(1, fresh, "reconcile apply"),
			d.time(5, "", "kubectl -n bench get cronjobs -o json"), d.time(5, "", "reconcile check"),
		}
	})
	atMost("`check`, 200 jobs on Kubernetes, against `kubectl get cronjobs -o json`", ms[3], ms[2], "ms", 3)
	atMost("`apply`, 200 new jobs on Kubernetes, against one `kubectl create`", ms[1], ms[0], "ms", 3)
}
