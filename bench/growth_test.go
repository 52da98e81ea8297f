//go:build bench

package bench

import (
	"fmt"
	"strings"
	"testing"
)

// growth is some work that is timed at two sizes, one ten times the other.
type growth struct {
	name, work string
	small      int
	// fill writes the input for n items, and returns the command to time.
	fill func(d *sandbox, n int) string
	// prepare runs before each try, and verify after the last, with n as $1. Both are shell scripts.
	prepare, verify string
}

var growths = []growth{
	{
		name: "check", work: "`check` of jobs, beside as many foreign lines", small: 100,
		fill: func(d *sandbox, n int) string {
			d.write("crontab", foreignLines(n))
			d.write(".keeptime/keeptime.yaml", "crontab: {file: ~/crontab}\n"+declaredJobs(n))
			d.sh("reconcile apply")
			return "reconcile check"
		},
		verify: `reconcile check | grep -q "$1 jobs"`,
	},
	{
		name: "apply", work: "`apply` of the same", small: 100,
		fill: func(d *sandbox, n int) string {
			d.write("theirs", foreignLines(n))
			d.write(".keeptime/keeptime.yaml", declaredJobs(n))
			return "reconcile apply"
		},
		prepare: freshCrontab,
		verify:  "test $(crontab -l | grep -c /bin/true) = $1",
	},
	{
		name: "import", work: "`import --adopt` of crontab lines", small: 100,
		fill: func(d *sandbox, n int) string {
			d.write("theirs", foreignLines(n))
			return "reconcile import --adopt"
		},
		prepare: "crontab theirs; rm -rf .keeptime; reconcile init",
		verify:  "test $(crontab -l | grep -c 'reconcile tick.*rotate') = $1",
	},
	{
		name: "history", work: "`status` of jobs with full histories", small: 100,
		fill:   fillHistories,
		verify: `test $(reconcile status --json | grep -o '"last_run"' | wc -l) = $1`,
	},
	{
		name: "fire", work: "Obligations that fire", small: 1000,
		fill: func(d *sandbox, n int) string {
			d.write("all.yaml", lines(n, dueObligation))
			return "obligations-check --strict --file store.yaml"
		},
		prepare: "cp all.yaml store.yaml",
		verify:  "test $(grep -c 'fired_count: 1' store.yaml) = $1",
	},
	{
		name: "queue", work: "A tick with waiting messages", small: 288,
		fill: fillQueue,
		// Without the record of the outage, the tick tries the destination again.
		prepare: "rm -rf .keeptime/agent-state/queue/outages",
		verify:  "test $(ls .keeptime/agent-state/queue/waiting | wc -l) = $1; test -d .keeptime/agent-state/queue/outages",
	},
	{
		name: "inbox", work: "`pulse-poll` of inbox messages", small: 100,
		fill: func(d *sandbox, n int) string {
			fillInbox(d, n)
			return "pulse-poll --strict"
		},
		// The last try's files are moved aside: after a mass deletion, ext4 is slow to find inodes for new ones.
		prepare: "mkdir -p OneDrive; mv OneDrive $(mktemp -dp .); cp -r template OneDrive; pulse-poll setup --handle me; sync",
		// Every message is filed, and so is a copy of each reply.
		verify: "test $(ls OneDrive/Documents/Pulse/jobs/completed | wc -l) = $(($1 * 3 / 2))",
	},
	{
		name: "question", work: "A Pulse question over project files", small: 100,
		fill:   fillProjects,
		verify: projectQuestion + " | grep -q 'Runbook for site 7'",
	},
}

// mostGrowth allows for noise beyond the ten times more work.
const mostGrowth = 12

func (g growth) measure(t *testing.T) {
	const now = "KEEPTIME_NOW=2027-01-04T12:00:00Z"
	small, large := newSandbox(t, now), newSandbox(t, now)
	smallCommand, largeCommand := g.fill(small, g.small), g.fill(large, 10*g.small)
	ms := inTurns(3, func() []float64 {
		return []float64{large.time(1, g.prepare, largeCommand), small.time(1, g.prepare, smallCommand)}
	})
	smallPeak := small.memory(g.prepare, smallCommand)
	small.sh(g.verify, fmt.Sprint(g.small))
	largePeak := large.memory(g.prepare, largeCommand)
	large.sh(g.verify, fmt.Sprint(10*g.small))
	printRow(g.work, fmt.Sprintf("%d to %d", g.small, 10*g.small),
		fmt.Sprintf("%.1f× (%.0f to %.0f ms)", ms[0]/ms[1], ms[1], ms[0]),
		fmt.Sprintf("%.1f× (%.0f to %.0f MB)", largePeak/smallPeak, smallPeak, largePeak),
		fmt.Sprintf("at most %d×", mostGrowth), result(max(ms[0]/ms[1], largePeak/smallPeak) <= mostGrowth))
}

// fillHistories gives n jobs a full history. One job really runs, and prints more than a history keeps. The others get
// a copy of its history.
func fillHistories(d *sandbox, n int) string {
	d.write(".keeptime/keeptime.yaml", "timezone: UTC\ncrontab: {file: ~/crontab}\njobs:\n"+lines(n, `  job%d: {cron: "30 2 * * *", command: [cat, ../log]}`))
	d.write("log", lines(100, "copied file %d of the nightly backup to the archive"))
	d.sh("reconcile apply; for run in $(seq 20); do reconcile run job0; done")
	file := strings.TrimSpace(d.sh("ls .keeptime/agent-state/runs/*.json"))
	history := d.sh(`cat "$1"`, file)
	for i := 1; i < n; i++ {
		d.write(strings.Replace(file, "job0", fmt.Sprint("job", i), 1), history)
	}
	return "reconcile status"
}

const dueObligation = "- id: ob-20270104-%[1]d\n  name: watch-%[1]d\n  condition:\n    type: time\n    after: 2020-01-01\n  expiry: {type: date, value: 2099-01-01}"

// fillQueue leaves n messages for a destination that is down. One comes from a real run, and the others are copies.
func fillQueue(d *sandbox, n int) string {
	d.write(".keeptime/keeptime.yaml", `timezone: UTC
crontab: {file: ~/crontab}
channels: {down: {type: command, command: [/bin/false]}}
jobs:
  report: {cron: "30 2 * * *", command: [echo, All is well.], deliver: {channel: down, to: me}}
`)
	d.sh("reconcile apply; reconcile run report || true")
	file := strings.TrimSpace(d.sh("ls .keeptime/agent-state/queue/waiting/000001.*"))
	message := d.sh(`cat "$1"`, file)
	for id := 2; id <= n; id++ {
		d.write(strings.Replace(file, "000001", fmt.Sprintf("%06d", id), 1), message)
	}
	return fmt.Sprintf(`sh -c "%s || true"`, d.tickOf("report"))
}

// fillInbox writes the folder "template": a OneDrive with n messages, half of them questions.
func fillInbox(d *sandbox, n int) {
	d.write("template/Bob Stone's files - pending/.keep", "")
	d.write("template/Documents/Pulse/projects/acme.yaml", "status: active\nsummary: On its way.\n")
	for i := range n {
		d.write(fmt.Sprintf("template/Documents/Pulse/jobs/pending/%d.yaml", i), fmt.Sprintf("type: agent_%s\nrequest_id: '%08d'\nproject_id: acme\nfrom_handle: bob\n"+
			"task: News?\nstatus: answered\nresult: Some.\ncreated_at: 2027-01-04\n", []string{"request", "response"}[i%2], i))
	}
}

const projectQuestion = "pulse-poll preview 'When is the Client7 runbook due?'"

func fillProjects(d *sandbox, n int) string {
	for i := range n {
		d.write(fmt.Sprintf("OneDrive/Documents/Pulse/projects/client%d-migration.yaml", i), fmt.Sprintf(`project: Client%[1]d Migration
status: active
summary: Moving the billing of site %[1]d to the new platform.
stakeholders: [{name: Ann Lee%[1]d, role: sponsor, org: Client%[1]d}]
commitments: [{what: Runbook for site %[1]d, who: me, due: 2027-02-01, status: open}]
timeline: [{date: 2027-01-02, event: Kickoff held}]
`, i))
	}
	d.sh("pulse-poll setup --handle me; pulse-poll share --all --always")
	return projectQuestion
}
