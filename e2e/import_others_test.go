package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"keeptime/internal/testhost"
)

// The daemon runs each line once as it is and once imported. Whatever today's date, the lines with days say how it
// counts them.
func TestImportedJobsGetWhatBusyBoxGaveThem(t *testing.T) {
	testhost.NotShort(t)
	t.Parallel()
	u := newUser(t)
	// BusyBox starts a job in the home of its account, which is not the scratch one.
	u.write("record", strings.NewReplacer("pwd; ", "", "-v '^KEEPTIME_'", "-Ev '^(KEEPTIME_|PWD=|SHLVL=)'").Replace(recordRun))
	for _, folder := range []string{"before", "after"} {
		must(t, os.Mkdir(u.path(folder), 0o700))
	}
	now := time.Now().UTC()
	if now.Add(5*time.Minute).Day() != now.Day() {
		time.Sleep(5 * time.Minute)
		now = time.Now().UTC()
	}
	today, tomorrow := int(now.Weekday()), (int(now.Weekday())+1)%7
	days := []string{"* * *", "*/2 * *", "*/3 * *", fmt.Sprintf("*/%d * *", now.Day()), fmt.Sprintf("*/2 * %d", today),
		fmt.Sprintf("1-31 * %d", tomorrow), fmt.Sprintf("%d * 0-6", now.Day()%28+1), "* */2 *"}
	crontab := "IGNORED=1\nPATH=/usr/bin:/bin:/from/the/crontab\n"
	for i, fields := range days {
		crontab += fmt.Sprintf("* * %s %s %d \"$0\"\n", fields, u.path("record"), i)
	}
	u.write("spool/root", crontab)
	u.write(".keeptime/keeptime.yaml", "crontab: {file: ~/spool/root}\n")
	testhost.StartBusyBoxCron(t, u.path("spool"), "TZ=UTC", "PATH=/from/the/daemon:/usr/bin:/bin")
	runs := func(folder string) (all []string) {
		testhost.Eventually(t, "there is "+folder+"/0", func() bool { return u.read(folder+"/0") != "" })
		time.Sleep(10 * time.Second) // a line that is not due gives no sign
		for i := range days {
			all = append(all, u.read(fmt.Sprint(folder, "/", i)))
		}
		return all
	}
	before := runs("before")
	contains(t, u.run("reconcile", "import", "--adopt"), fmt.Sprint("Adopted ", len(days), " jobs"))
	u.write("spool/cron.update", "root\n") // as its crontab program does
	if diff := cmp.Diff(before, runs("after")); diff != "" {
		t.Errorf("(-before +after):\n%s\n%s", diff, u.read(".keeptime/keeptime.yaml"))
	}
}

// Debian has no cronie, so a crontab program stands in that gives cronie's answer to -V.
func TestImportAsksCronieForItsVersion(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.env = append(u.env, "PATH="+u.path("bin")+":"+safePath())
	u.write("bin/crontab", "#!/bin/sh\ncase $1 in -V) echo cronie 1.7.2;; -l) printf 'RANDOM_DELAY=30\\n@daily -n backup\\n';; *) exit 1;; esac\n")
	u.write(".keeptime/keeptime.yaml", "host: crontab\n")
	offer := u.run("reconcile", "import")
	contains(t, offer, "command: backup\n", "/usr/bin:/bin:/usr/sbin:/sbin", "without its RANDOM_DELAY")
	if strings.Contains(offer, "mail: output") {
		t.Errorf("-n asks for mail only after a failure:\n%s", offer)
	}
}
