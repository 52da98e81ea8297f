package e2e

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"keeptime/internal/testhost"
)

// recordRun writes what a job was given to before/NAME, or to after/NAME if Keeptime started it.
const recordRun = `#!/bin/sh
file=${0%/*}/before/$1
[ -z "$KEEPTIME_JOB" ] || file=${0%/*}/after/$1
{ printf 'argument <%s>\n' "$@"; pwd; printf 'input <'; /bin/cat; echo '>'
  /usr/bin/tr '\0' '\n' </proc/$$/environ | /bin/grep -v '^KEEPTIME_' | /usr/bin/sort; } >"$file.$$" && /bin/mv "$file.$$" "$file"
`

// Every job to be imported is due each minute, because tick keeps the real time while the daemon's clock races.
const messyCrontab = `# m h  dom mon dow   command
* * * * * ~/record bare
HOME=~
MAILTO=ops@example.invalid
GREETING = "  hello $USER # and more "
API_TOKEN='s3cr3t $x "y" \n'
# Nightly report
*/1 * * * *	cd work && ~/record percent "$(echo 5\%)" 'a\\b' 'c\d' "it's" # the date, too
  0-59 0-23 * jan-dec sun-sat ~/record input%Dear all,%%50\% \\ off
* * * * 1-7 PGPASSWORD=hunter22 ~/record secret 2>&1
* * */1 * 0-7 ~/record return last` + "\r" + `
#* * * * * ~/record never
#Ansible: theirs
0 5 1 1 * /bin/true
0 9 */2 * 1 /bin/true
CRON_TZ=Asia/Tokyo
PATH=~/work:$PATH:/bin
EMPTY=""
*,5 * * * * (/bin/sleep 2; ~/record background) </dev/null >/dev/null 2>&1 &
MAILTO=""
SHELL=/bin/bash
HOME=~/work
* * * * * ~/record bash {a,b} "${BASH_VERSION:+yes}" 'two  spaces' é! &>/dev/null
SHELL=~/record-shell
* * * * * not for a shell
`

func TestImportedJobsGetWhatCronGaveThem(t *testing.T) {
	t.Parallel()
	cron := testhost.NewCron(t)
	u := newUser(t, "PATH="+cron.Bin+":"+safePath(), "TZ=Pacific/Chatham")
	u.write("record", recordRun)
	u.write("record-shell", "#!/bin/sh\nexec "+u.path("record")+` shell "$@"`)
	for _, folder := range []string{"before", "after", "work"} {
		must(t, os.Mkdir(u.path(folder), 0o700))
	}
	original := strings.ReplaceAll(messyCrontab, "~", u.home)
	cron.Install(t, original)
	cron.Start(t)
	jobs := []string{"bare", "percent", "input", "secret", "return", "background", "bash", "shell"}
	await := func(folder string) {
		for _, job := range jobs {
			testhost.Eventually(t, "there is "+folder+"/"+job, func() bool { return u.read(folder+"/"+job) != "" })
		}
	}
	await("before")

	u.write(".keeptime/keeptime.yaml", "# mine\nhost: crontab\n")
	contains(t, u.run("reconcile", "import"), "nightly-report", "Ansible", "both */2 and 1")
	if got := cron.Content(t); got != original {
		t.Fatalf("import without --adopt left:\n%s", got)
	}
	u.run("reconcile", "import", "--adopt")
	adopted, declared := cron.Content(t), u.read(".keeptime/keeptime.yaml")
	if got := strings.Count(adopted, "#keeptime-adopted: "); got != len(jobs) {
		t.Fatalf("%d jobs were adopted, want %d:\n%s", got, len(jobs), adopted)
	}
	await("after")
	for _, job := range jobs {
		if diff := cmp.Diff(u.read("before/"+job), u.read("after/"+job)); diff != "" {
			t.Errorf("%s (-before +after):\n%s", job, diff)
		}
	}
	if regexp.MustCompile("s3cr3t|hunter22|Chatham").MatchString(declared) {
		t.Errorf("keeptime.yaml holds a secret, or the caller's zone:\n%s", declared)
	}

	u.run("reconcile", "check")
	u.run("reconcile", "import", "--adopt")
	if cron.Content(t) != adopted || u.read(".keeptime/keeptime.yaml") != declared {
		t.Error("a second call changed something")
	}
	u.run("reconcile", "remove", "--yes")
	if diff := cmp.Diff(original, strings.ReplaceAll(cron.Content(t), "#keeptime-adopted: ", "")); diff != "" {
		t.Errorf("going back (-want +got):\n%s", diff)
	}
}
