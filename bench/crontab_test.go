//go:build bench

package bench

import (
	"strings"
	"testing"
)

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

// freshCrontab leaves one foreign line, and none of Keeptime's state.
const freshCrontab = "echo '0 5 * * * theirs' | crontab -; rm -rf .keeptime/agent-state"

func crontab(t *testing.T) {
	t.Run("python", againstPython)
	t.Run("slow-whenever", func(t *testing.T) {
		d := withHundredJobs(t)
		d.need("command -v whenever", "ruby-whenever")
		d.write("config/schedule.rb", lines(100, `every("30 2 * * *") { command "/bin/true %d" }`))
		againstSlowPeer(d, "whenever", "whenever --update-crontab bench", 5)
	})
	t.Run("slow-ansible", func(t *testing.T) {
		d := withHundredJobs(t)
		d.need("command -v ansible-playbook", "ansible-core")
		d.write("play.yaml", "- hosts: localhost\n  gather_facts: false\n  tasks:\n"+lines(100, `  - cron: {name: job%[1]d, minute: "30", hour: "2", job: /bin/true %[1]d}`))
		againstSlowPeer(d, "Ansible", "ansible-playbook -c local -i localhost, play.yaml", 1)
	})
}

func withHundredJobs(t *testing.T) *sandbox {
	d := newSandbox(t)
	d.write(".keeptime/keeptime.yaml", "jobs:\n"+lines(100, jobLine))
	return d
}

// timeInstaller times a command that installs the 100 jobs, and then the one that finds them in sync.
func timeInstaller(d *sandbox, runs int, applyCommand, checkCommand string) (apply, check float64) {
	apply = d.time(runs, freshCrontab, applyCommand)
	check = d.time(runs, "", checkCommand)
	if installed := strings.Count(d.sh("crontab -l"), "/bin/true"); installed != 100 {
		d.t.Fatalf("%s installed %d jobs", applyCommand, installed)
	}
	return apply, check
}

func againstPython(t *testing.T) {
	d := withHundredJobs(t)
	d.need("python3 -c 'import crontab'", "python3-crontab")
	d.write("peer.py", pythonPeer)
	ms := inTurns(7, func() []float64 {
		applyPeer, checkPeer := timeInstaller(d, 3, "python3 peer.py", "python3 peer.py")
		apply, check := timeInstaller(d, 10, "reconcile apply", "reconcile check")
		return []float64{check, checkPeer, apply, applyPeer}
	})
	faster("`check`, 100 jobs, against python-crontab", ms[0], ms[1], 6)
	reportWithoutTarget("`apply`, 100 new jobs, against python-crontab", speedup(ms[2], ms[3]))
}

func againstSlowPeer(d *sandbox, name, command string, runs int) {
	applyPeer, checkPeer := timeInstaller(d, runs, command, command)
	apply, check := timeInstaller(d, 20, "reconcile apply", "reconcile check")
	reportWithoutTarget("`check`, 100 jobs, against "+name, speedup(check, checkPeer))
	reportWithoutTarget("`apply`, 100 new jobs, against "+name, speedup(apply, applyPeer))
}
