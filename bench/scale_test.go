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
		name: "apply", work: "`apply`, 1,000 jobs against 100", small: 100,
		fill: func(d *sandbox, n int) string {
			d.write(".keeptime/keeptime.yaml", "jobs:\n"+lines(n, jobLine))
			return "reconcile apply"
		},
		prepare: "crontab - </dev/null; rm -rf .keeptime/agent-state",
		verify:  "test $(crontab -l | grep -c /bin/true) = $1",
	},
	{
		name: "rename", work: "A plan that renames 1,000 jobs, against 100", small: 100,
		fill: func(d *sandbox, n int) string {
			const settings = `cron: "30 2 * * *", command: [/bin/true]`
			d.write(".keeptime/keeptime.yaml", "crontab: {file: ~/crontab}\njobs:\n"+lines(n, "  old%d: {"+settings+"}"))
			d.sh("reconcile apply")
			d.write(".keeptime/keeptime.yaml", "crontab: {file: ~/crontab}\njobs:\n"+lines(n, "  new%d: {"+settings+", renamed_from: old%[1]d}"))
			return "reconcile plan"
		},
		verify: `reconcile plan --json | grep -q "\"create\":$1,"`,
	},
	{
		name: "import", work: "Importing 1,000 lines, against 100", small: 100,
		fill: func(d *sandbox, n int) string {
			d.write("theirs", lines(n, "30 2 * * * /usr/local/bin/backup --part %d >/dev/null 2>&1"))
			return "reconcile import --adopt"
		},
		prepare: "crontab theirs; rm -rf .keeptime; reconcile init",
		verify:  "test $(crontab -l | grep -c 'reconcile tick.*backup') = $1",
	},
	{
		name: "fire", work: "10,000 obligations that fire, against 1,000", small: 1000,
		fill: func(d *sandbox, n int) string {
			d.write("all.yaml", lines(n, dueObligation))
			return "obligations-check --strict --file store.yaml"
		},
		prepare: "cp all.yaml store.yaml",
		verify:  "test $(grep -c 'fired_count: 1' store.yaml) = $1",
	},
	{
		name: "queue", work: "A tick with 2,880 waiting messages, against 288", small: 288,
		fill: fillQueue,
		// Without the record of the outage, the tick tries the destination again.
		prepare: "rm -rf .keeptime/agent-state/queue/outages",
		verify:  "test $(ls .keeptime/agent-state/queue/waiting | wc -l) = $1; test -d .keeptime/agent-state/queue/outages",
	},
	{
		name: "inbox", work: "1,000 inbox messages, against 100", small: 100,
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
		name: "question", work: "A Pulse question over 1,000 projects, against 100", small: 100,
		fill:   fillProjects,
		verify: projectQuestion + " | grep -q 'Runbook for site 7'",
	},
}

func scale(t *testing.T) {
	for _, g := range growths {
		t.Run(g.name, g.measure)
	}
}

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
	atMost(g.work+": time", ms[0], ms[1], "ms", 12)
	atMost(g.work+": memory", largePeak, smallPeak, "MB", 12)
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
