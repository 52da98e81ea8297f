package crontab

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"keeptime/adapters"
)

func debian() dialect {
	return dialect{
		home: "/", zone: "Europe/Oslo", local: true,
		path: func() string { return defaultPath }, isCronie: func() bool { return false }, flaws: func() flaws { return flaws{} },
	}
}

func lastJob(t *testing.T, d dialect, content string) adapters.Foreign {
	t.Helper()
	lines := parseTable(content + "\n").foreignLines()
	if len(lines) == 0 {
		t.Fatalf("no job in %q", content)
	}
	return lines[len(lines)-1].describe(d)
}

func TestALineBecomesAJob(t *testing.T) {
	got := lastJob(t, debian(), "A=1\nMAILTO=me\nLOGNAME=x\nmy.var=1\nSHELL=/bin/bash\nHOME=/usr\nA=2\n 5 4\t* * 7  cat # it%in\nB=below")
	want := adapters.Job{
		Cron: "5 4 * * 7", Zone: "Europe/Oslo", Command: []string{"/bin/bash", "-c", "cat # it"}, Stdin: "in\n", Dir: "/usr", Unlimited: true,
		Env:         map[string]string{"A": "2", "SHELL": "/bin/bash", "HOME": "/usr", "PATH": "/usr/bin:/bin"},
		Supervision: adapters.Supervision{KeepBackground: true, MailOutput: true},
	}
	if diff := cmp.Diff(want, got.Job); diff != "" || got.Label != "line 8" || got.LeftOut != "" || got.Notes != nil {
		t.Errorf("got %+v\n%s", got, diff)
	}
	if lastJob(t, debian(), "MAILTO=\"\"\n@daily x").Job.MailOutput {
		t.Error("mail is on below an empty MAILTO")
	}
}

// The values in these two tables are what Debian's cron gives.
func TestVariable(t *testing.T) {
	for line, want := range map[string][2]string{
		"A = b c  ": {"A", "b c"}, `B="  x  "`: {"B", "  x"}, "C='q'  ": {"C", "q"}, "D=$HOME/x # c": {"D", "$HOME/x # c"},
		`"E F"=1`: {"E F", "1"}, `G=""`: {"G", ""}, `H=a"b"`: {"H", `a"b"`}, `I="'x'"`: {"I", "x"}, "  J\t=\tt\r": {"J", "t"},
		"K=a=b": {"K", "a=b"}, "#L=1": {}, "export M=1": {}, "@daily N=1 x": {}, "* * * * * O=1 x": {}, "P": {},
	} {
		if name, value := variable(line); [2]string{name, value} != want {
			t.Errorf("%q gives %q and %q, want %q", line, name, value, want)
		}
	}
}

func TestSplitInput(t *testing.T) {
	for written, want := range map[string][2]string{
		`date +\%F`: {"date +%F", ""}, `a\\b\c\`: {`a\b\c\`, ""}, `a\\%b`: {`a\`, "b\n"}, `a '%' b`: {"a '", "' b\n"},
		"a # b  \r": {"a # b  \r", ""}, "a%": {"a", ""}, "a%%": {"a", "\n"}, "a%b%c%": {"a", "b\nc\n"},
		`a%a\%b\\c\d%e\\%f\`: {"a", `a%b\\c\d` + "\n" + `e\%f\` + "\n"},
	} {
		if command, input := splitInput(written); [2]string{command, input} != want {
			t.Errorf("%q gives %q and %q, want %q", written, command, input, want)
		}
	}
}

func TestConvertSchedule(t *testing.T) {
	for when, want := range map[string]string{
		"@reboot": "@reboot", "@weekly": "0 0 * * 0", "05 4 * JAN Mon-Fri": "05 4 * jan mon-fri", "0 0 * * 5-7": "0 0 * * 5-7",
		"0 9 1,15 * 1": "0 9 1,15 * 1", "0 9 1-31 * 1": "0 9 * * *", "0 9 */2 * *": "0 9 */2 * *", "0 9 * * */2": "0 9 * * */2",
		"0 9 */1 * 1": "0 9 * * 1", "0 9 */2 * 1-7": "0 9 */2 * *", "0 9 1-31 * */2": "0 9 * * */2", "0 9 *,3 * 1": "0 9 * * 1",
		"*/90 * * * *": "0 * * * *", "*,5 1 * * *": "* 1 * * *", "0 0 */40 * *": "0 0 1 * *",
		"0 9 */2 * 1": "", "0 9 1 * */2": "", "0 22-6 * * *": "", "0 0 * * fri-sun": "", "0 0 * * 1#2": "", "0 0 L * *": "",
		"0 0 30 2 *": "", "5/2 * * * *": "", "*/0 * * * *": "", "0~9 * * * *": "", "60 * * * *": "", "@DAILY": "", "@every": "",
	} {
		if got, err := convertSchedule(when); got != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %q and %v, want %q", when, got, err, want)
		}
	}
}

func TestWhatIsLeftOut(t *testing.T) {
	const whenever = "# Begin Whenever generated tasks for: app at: 2026\n@daily a\n\n@daily b\n"
	ours, _ := renderLine(testProgram, testJob())
	for content, want := range map[string]string{
		"#Ansible: a\n@daily a": "Ansible", "#Ansible: a\n@daily a\n@daily b": "", "#Ansible: a\n#@daily a\n@daily b": "",
		whenever: "Whenever", whenever + "# End Whenever generated tasks for: app\n@daily c": "",
		"# Puppet Name: a\nA=1\n@daily a": "Puppet", "# Chef Name: a\n@daily a": "Chef", "# BEGIN ANSIBLE MANAGED BLOCK\n@daily a": "Ansible",
		"# Lines below here are managed by Salt, do not edit\n@daily a\n@daily b": "Salt", "# begin the day\n@daily a": "",
		"@daily a # django-cronjobs for site": "django", strings.Replace(ours, " tick ", " tock ", 1): "damaged", ours + "@daily a": "damaged",
		"nonsense": "not a schedule", "@daily %a": "no command", "0 9 */2 * 1 a": "both", "SHELL=bash\n@daily a": "SHELL",
		"HOME=$HOME/a\n@daily a": "HOME", "HOME=/no/such/folder\n@daily a": "does not exist", "A=" + strings.Repeat("a", 999) + "\n@daily a": "cuts",
		"MAILTO=a\nSHELL=/bin/perl\n@daily a": "", "SHELL=/bin/perl\nMAILTO=a\n@daily a": "no shell",
	} {
		if got := lastJob(t, debian(), content).LeftOut; !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%q is left out for %q, want %q", content, got, want)
		}
	}
	if got := parseTable(ours + "\n# " + ours + "\n#@daily a\n  # b\n\r\nA=1\n").foreignLines(); got != nil {
		t.Errorf("these are not foreign: %+v", got)
	}
}

func TestOtherCrons(t *testing.T) {
	cronie, busyBox := debian(), debian()
	cronie.isCronie = func() bool { return true }
	busyBox.flaws = func() flaws { return flaws{cutsAtHash: true} }
	const zoned = "CRON_TZ=Asia/Tokyo\n@daily a"
	if got := lastJob(t, debian(), zoned); got.Job.Zone != "Europe/Oslo" || len(got.Notes) != 1 {
		t.Errorf("Debian: %+v", got)
	}
	if got := lastJob(t, cronie, zoned); got.Job.Zone != "Asia/Tokyo" || got.Notes != nil {
		t.Errorf("cronie: %+v", got)
	}
	if got := lastJob(t, busyBox, "A=1\nPATH=/bin\n@daily a").Job.Env; !cmp.Equal(got, map[string]string{"PATH": "/bin"}) {
		t.Errorf("BusyBox: %+v", got)
	}
	if lastJob(t, cronie, `@daily a\\b`).LeftOut == "" || lastJob(t, busyBox, "@daily date +%F").LeftOut == "" {
		t.Error("a line that means something else there is imported")
	}
}

func TestSecretsMoveOnlyWhereNothingChanges(t *testing.T) {
	for command, want := range map[string]string{
		"PGPASSWORD=x dump db >f 2>&1":         "dump db >f 2>&1",
		"A=1 PGPASSWORD='x' B=2 dump # a; b":   "A=1 B=2 dump # a; b",
		`PGPASSWORD="x" q 'a; b' >$(date +%F)`: `q 'a; b' >$(date +%F)`,
	} {
		got := lastJob(t, debian(), "@daily "+strings.ReplaceAll(command, "%", `\%`))
		if got.Job.Command[2] != want || got.Job.Env["PGPASSWORD"] != "x" || got.Notes != nil {
			t.Errorf("%q gives %+v", command, got)
		}
	}
	for _, command := range []string{
		"PGPASSWORD=x dump | gzip", "PGPASSWORD=x dump; b", "PGPASSWORD=x dump $PGPASSWORD", `PGPASSWORD=x dump "$(b)"`, "PGPASSWORD=x dump `b`",
		"PGPASSWORD=x", "PGPASSWORD=x time dump", "PGPASSWORD=x$A dump", "cd a && PGPASSWORD=x dump", "dump --password=x", "curl https://a:b@c/",
	} {
		got := lastJob(t, debian(), "@daily "+command)
		if got.Job.Command[2] != command || len(got.Job.Env) != 1 || len(got.Notes) != 1 {
			t.Errorf("%q gives %+v", command, got)
		}
	}
	if got := lastJob(t, debian(), "@daily TOKEN=$(cat f) a"); got.Notes != nil {
		t.Errorf("a secret that is read from a file gives %q", got.Notes)
	}
}

func TestNames(t *testing.T) {
	for content, want := range map[string]string{
		"# Nightly backup\n@daily a # b": "Nightly backup", "# far\n\n@daily a # near": "near", "@daily a '# no' b#c": "a",
		"# m h  dom mon dow   command\n@daily a": "a", "#-----\n@daily a": "a", "#0 1 * * * old\n@daily a": "a", "#TOKEN=x\n@daily a": "a",
		"# --- Logs ---\n@daily a": "Logs", "# first\n@daily a\n@daily b": "b", "@daily cd /srv && env A=1 nice -n 19 ./bin/sync.sh -v": "sync",
		"@daily flock -n /tmp/l timeout 5m /usr/bin/python3 -u /a/report.py": "report", "@daily sh -c 'cd /a; poll'": "poll",
		"@daily test -x /a/b && /a/b": "b", "@daily TOKEN='a secret word' c | d": "c", "@daily sleep 5": "sleep", "@daily php >log": "php",
	} {
		if got := lastJob(t, debian(), content).Name; got != want {
			t.Errorf("%q is named %q, want %q", content, got, want)
		}
	}
}
