package crontab

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var (
	oldCronie  = cronie(versionIn("cronie 1.6.1"))
	newCronie  = cronie(versionIn("cronie 1.7.2"))
	oldBusyBox = busyBox(versionIn("BusyBox v1.35.0 (Debian 1:1.35.0-4)"), "/daemon", "/bin/ash")
	newBusyBox = busyBox(versionIn("BusyBox v1.36.1"), "/daemon", "/bin/ash")
	// hiddenBusyBox is one whose daemon's environment cannot be read.
	hiddenBusyBox = busyBox(version{1, 35}, "", "/bin/sh")
)

func TestAJobKeepsThePathOfItsCron(t *testing.T) {
	for _, c := range []struct {
		cron          dialect
		above, wanted string
	}{
		{debian(), "", "/usr/bin:/bin"}, {oldCronie, "", "/usr/bin:/bin"}, {newCronie, "", "/usr/bin:/bin:/usr/sbin:/sbin"},
		{newCronie, "PATH=/own", "/own"}, {oldBusyBox, "A=1\nPATH=/own", "/daemon"}, {newBusyBox, "A=1\nPATH=/own", "/own"},
		{newBusyBox, "", "/daemon"}, {hiddenBusyBox, "PATH=/own", "/own"},
	} {
		got := lastJob(t, c.cron, c.above+"\n@daily a")
		if !cmp.Equal(got.Job.Env, map[string]string{"PATH": c.wanted}) || got.LeftOut != "" {
			t.Errorf("%s below %q: %+v", c.cron.name, c.above, got)
		}
	}
}

func TestOptionsAreNotPartOfTheCommand(t *testing.T) {
	for written, mailsOutput := range map[string]bool{"-n a -n": false, "-q\ta -n": true, "-q  -n a -n": false, "a -n": true} {
		for _, cron := range []dialect{newCronie, unknownCron()} {
			got := lastJob(t, cron, "0 1 * * * "+written)
			if got.Job.Command[2] != "a -n" || got.Job.MailOutput != mailsOutput || got.Name != "a" || got.LeftOut != "" {
				t.Errorf("%q gives %+v", written, got)
			}
		}
	}
}

func TestWhatOtherCronsLeaveOut(t *testing.T) {
	for _, c := range []struct {
		cron         dialect
		line, reason string
	}{
		{debian(), "@daily -n a", "not known as an option"}, {newCronie, "@daily -x a", "not known as an option"}, {newCronie, "@daily -n", "no command"},
		{unknownCron(), "@daily @AppleNotOnBattery a", "on battery"}, {newCronie, `@daily a\\b`, "own way"}, {oldBusyBox, "@daily date +%F", "own way"},
		{hiddenBusyBox, "@daily a", "cannot be read"},
	} {
		if got := lastJob(t, c.cron, c.line).LeftOut; !strings.Contains(got, c.reason) {
			t.Errorf("%s leaves %q out for %q", c.cron.name, c.line, got)
		}
	}
}

func TestOnlyCronieHasAZone(t *testing.T) {
	const zoned = "CRON_TZ=Asia/Tokyo\n@daily a"
	if got := lastJob(t, debian(), zoned); got.Job.Zone != "Europe/Oslo" || len(got.Notes) != 1 {
		t.Errorf("Debian: %+v", got)
	}
	if got := lastJob(t, newCronie, zoned); got.Job.Zone != "Asia/Tokyo" || got.Notes != nil {
		t.Errorf("cronie: %+v", got)
	}
}

func TestBusyBoxDays(t *testing.T) {
	for days, want := range map[string]string{
		"*/10 * *": "10,20,30 * *", "*/1 * *": "*/1 * *", "1-31/2 * *": "1-31/2 * *", "0-20/10 * *": "10,20 * *", "* */3 *": "* */3 *",
		"*/10 * 1": "10,20,30 * 1", "1 * */2": "1 * 0,2,4,6", "1 * 0-6": "1 * *", "1-31 * 1": "* * *", "*/1 * 1": "* * 1",
		"*/40 * *": "", "0 * *": "", "* * 7": "", "* * 5-7": "",
	} {
		got, err := busyBoxCalendar.convert("0 9 " + days)
		if strings.TrimPrefix(got, "0 9 ") != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %q and %v, want %q", days, got, err, want)
		}
	}
}
