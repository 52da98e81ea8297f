package systemd

import (
	"cmp"
	"context"
	"fmt"
	"os/user"
	"path"
	"slices"
	"strings"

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

// decidingSetting matches the settings that decide what a service runs, whether it runs, or when its timer starts it.
var decidingSetting = text.Pattern(`^(ExecStart|ExecStartPre|ExecCondition|Condition\w+|Assert\w+|Requires|Requisite|BindsTo|` +
	`RemainAfterExit|Unit|OnCalendar|On\w+Sec|AccuracySec|RandomizedDelaySec)$`)

// override names a drop-in with which the job may not run as it is declared, or is "". That is drift, but the file is
// not ours, so no apply can mend it.
func (p pair) override() string {
	for _, file := range p.dropIns() {
		content, _ := safefile.Read(file, sizeLimit) // one that is gone shows as drift, until the manager reloads
		for name := range settings(oneSettingPerLine(string(content))) {
			if decidingSetting().MatchString(name) {
				return fmt.Sprintf("the drop-in %s sets %s=, so the job may not run as declared; take that line out", file, name)
			}
		}
	}
	return ""
}

func (p pair) dropIns() []string { return slices.Concat(p.service.dropIns, p.timer.dropIns) }

// warnings are about a pair that is ours.
func (p pair) warnings() []string {
	var warnings []string
	if p.service.couldNotStart() {
		warnings = append(warnings, fmt.Sprintf("systemd could not start %s the last time it tried; see `systemctl --user status %s`, "+
			"and clear this with `systemctl --user reset-failed %[2]s`", p.key, p.service.name))
	}
	for _, file := range p.dropIns() {
		// Some distributions ship a drop-in for every service.
		if !strings.HasPrefix(file, "/usr/lib/systemd/user/service.d/") {
			warnings = append(warnings, fmt.Sprintf("the drop-in %s changes %s, and is left alone", file, p.key))
		}
	}
	return warnings
}
