package systemd

import (
	"cmp"
	"context"
	"fmt"
	"os/user"
	"path"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
)

// Inspect implements adapters.Host.
func (h *Host) Inspect(ctx context.Context, jobs []adapters.Job) (adapters.Findings, error) {
	// The listing has read only the user's own folder, and someone else's unit may lie in any of the manager's.
	var unread []string
	for _, job := range jobs {
		if _, ok := h.pairs[job.Key]; !ok {
			unread = append(unread, job.Key)
		}
	}
	if _, err := h.read(ctx, unread); err != nil {
		return adapters.Findings{}, err
	}
	obstacles := map[string]string{}
	for _, job := range jobs {
		if obstacle := cmp.Or(tooOld(h.version), h.pairs[job.Key].obstacle()); obstacle != "" {
			obstacles[job.Key] = obstacle
		}
	}
	return adapters.Findings{Obstacles: obstacles, Warnings: warnOfNoLingering(jobs, "/var/lib/systemd/linger")}, nil
}

// oldestVersion is the first systemd that has all that our units use: Type=exec, and the colon before the command.
const oldestVersion = 242

// tooOld says why a manager cannot load our units, or is "". Its version is written like "239 (239-82.el8)" or "v257.3".
func tooOld(version string) string {
	var number int
	if _, err := fmt.Sscanf(strings.TrimLeft(version, "v "), "%d", &number); err != nil || number >= oldestVersion {
		return ""
	}
	return fmt.Sprintf("systemd %d cannot load Keeptime's units, which need %d or later; set `host: crontab`", number, oldestVersion)
}

// warnOfNoLingering warns when the manager runs only while the user is logged in. In the folder, logind keeps a file
// for each user whose manager runs without a login.
func warnOfNoLingering(jobs []adapters.Job, folder string) []string {
	me, err := user.Current()
	if err != nil || safefile.Exists(path.Join(folder, me.Username)) || !slices.ContainsFunc(jobs, func(job adapters.Job) bool { return !job.Disabled }) {
		return nil
	}
	return []string{"lingering is off, so jobs run only while you are logged in; run `loginctl enable-linger`"}
}

// obstacle says why no job can be written under this key, or is "".
func (p pair) obstacle() string {
	for _, u := range []unit{p.service, p.timer} {
		if file := u.foreignFile(); file != "" {
			return fmt.Sprintf("%s is not Keeptime's, so it is left alone; move it away, or rename the job", file)
		}
		if u.kind == masked && !p.isOurs() {
			return fmt.Sprintf("%s is masked; run `systemctl --user unmask %[1]s`", u.name)
		}
	}
	return ""
}

// decidingSetting matches the settings that plainly decide what a service runs, whether it runs, or when its timer starts
// it. It is only an early warning: whatever else keeps a job from starting shows as a failedStart.
var decidingSetting = text.Pattern(`^(ExecStart|ExecStartPre|ExecCondition|Condition\w+|Assert\w+|Requires|Requisite|BindsTo|` +
	`RemainAfterExit|Unit|OnCalendar|On\w+Sec|AccuracySec|RandomizedDelaySec)$`)

// override names an addition to the units with which the job may not run as it is declared, or is "". That is drift,
// but the file is not ours, so no apply can mend it.
func (p pair) override() string {
	for _, u := range []unit{p.service, p.timer} {
		if u.lacks != "" {
			return fmt.Sprintf("%s has been made to require %s, which systemd cannot load; take that requirement out", u.name, u.lacks)
		}
		for _, file := range u.dropIns {
			content, _ := safefile.Read(file, sizeLimit) // one that is gone shows as drift, until the manager reloads
			for name, value := range settings(oneSettingPerLine(string(content))) {
				if decidingSetting().MatchString(name) && !slices.Contains(valuesOf(u.content, name), value) {
					return fmt.Sprintf("the drop-in %s sets %s=, so the job may not run as declared; take that line out", file, name)
				}
			}
		}
	}
	return ""
}

// failedStart returns the manager's latest attempt to start the service, if tick never began or crashed. It goes by what
// has happened, so the cause may be any setting.
func (p pair) failedStart() *adapters.Run {
	// Tick exits with 0 or 1. If it is stopped or killed, its history tells of that.
	const killed, terminated = 9, 15
	isUnexplained := !slices.Contains([]int{0, 1, killed, terminated}, p.service.exitStatus)
	service := p.service
	run := adapters.Run{
		Outcome: adapters.NotStarted,
		Error:   fmt.Sprintf("systemd could not start it; see `systemctl --user status %s`, and try again with `systemctl --user start %[1]s`", shellescape.Quote(service.name)),
	}
	switch {
	case service.hasFailed && (isUnexplained || service.exitStatus == 0 && service.lastRan.IsZero()):
		run.Started = service.changed
	case !service.isBusy && p.timer.fired.After(service.lastRan):
		run.Started = p.timer.fired
	default:
		return nil
	}
	return &run
}

// dropIns leaves out those that a distribution ships for every service.
func (p pair) dropIns() []string {
	return slices.DeleteFunc(slices.Concat(p.service.dropIns, p.timer.dropIns), func(file string) bool {
		return strings.HasPrefix(file, "/usr/lib/systemd/user/service.d/")
	})
}

// warnings are about a pair that is ours.
func (p pair) warnings() []string {
	if failed := p.failedStart(); failed != nil && p.service.enabled {
		return []string{p.key + ": " + failed.Error}
	}
	return nil
}

// advice names the drop-ins, which may well be harmless.
func (p pair) advice() (advice []string) {
	for _, file := range p.dropIns() {
		advice = append(advice, fmt.Sprintf("the drop-in %s changes %s, and is left alone", file, p.key))
	}
	return advice
}
