//go:build bench

package bench

import (
	"fmt"
	"strings"
	"testing"
)

// The peer looks each job up by its comment, and writes only if something differs.
const pythonPeer = `from crontab import CronTab
tab = CronTab(user=True)
known, changed = {job.comment: job for job in tab}, False
for name, schedule, command in [
%s]:
    job = known.get(name)
    if job is None or job.command != command or str(job.slices) != schedule:
        tab.new(command=command, comment=name).setall(schedule)
        changed = True
if changed:
    tab.write()
`

// freshCrontab leaves the foreign lines in the file "theirs", and none of Keeptime's state.
const freshCrontab = "crontab theirs; rm -rf .keeptime/agent-state"

func crontab(t *testing.T) {
	const jobs = 100
	d := newSandbox(t)
	d.write("theirs", foreignLines(5))
	d.write(".keeptime/keeptime.yaml", declaredJobs(jobs))
	d.write("peer.py", fmt.Sprintf(pythonPeer, eachJob(jobs, func(j job) string {
		return fmt.Sprintf("    (\"job%d\", %q, %q),\n", j, j.cron(), j.cronCommand())
	})))
	// installAndCheck times a command that installs the jobs, and then one that finds them in sync.
	installAndCheck := func(runs int, applyCommand, checkCommand string) (apply, check float64) {
		apply, check = d.time(runs, freshCrontab, applyCommand), d.time(runs, "", checkCommand)
		if installed := strings.Count(d.sh("crontab -l"), "/bin/true"); installed != jobs {
			t.Fatalf("%s installed %d jobs", applyCommand, installed)
		}
		return apply, check
	}
	ms := inTurns(7, func() []float64 {
		applyPeer, checkPeer := installAndCheck(5, "python3 peer.py", "python3 peer.py")
		apply, check := installAndCheck(20, "reconcile apply", "reconcile check")
		return []float64{check, checkPeer, apply, applyPeer}
	})
	printFaster("`check` of 100 crontab jobs", "python-crontab reading them", ms[0], ms[1], 10)
	printFaster("`apply` of the same", "python-crontab writing them", ms[2], ms[3], 6)
}
