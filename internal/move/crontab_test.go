package move

import (
	"strings"
	"testing"

	"keeptime/adapters"
	"keeptime/adapters/hosttest"
	"keeptime/internal/config"
	"keeptime/internal/reconcile/reconciletest"
)

func TestAJobThatCronCannotRunSaysWhy(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	for keys, want := range map[string]string{
		"every: 1h, command: date":                 "",
		"every: 1h, command: date, enabled: false": "it is disabled",
		"every: 1h, prompt: hello":                 "it needs an agent's scheduler",
		"every: 1h, prompt: hello, enabled: false": "it needs an agent's scheduler",
		"every: 1h, command: date, image: alpine":  "it runs in a container",
		"after: b, command: date":                  "it follows b; join it to that line with &&",
	} {
		r := reconciletest.Open(t, &hosttest.Memory{}, "timezone: UTC\njobs: {a: {"+keys+"}, b: {every: 1h, command: date}}")
		if jobs := Crontab(r); len(jobs) != 2 || jobs[0].Off != want {
			t.Errorf("%s: got %+v", keys, jobs)
		}
	}
}

func TestACrontabSaysThatTheReminderStops(t *testing.T) {
	m := newMachine(t, "")
	m.write(m.Config.Dir.State("managed-scheduling.json"), `{"version": 1, "owner_reminder": {"setup_status": "configured",
		"cron": "0 9 * * *", "timezone": "UTC", "channel": "dm", "quiet_window": "22:00-08:00", "language": "en",
		"declaration_key": "key", "cadence": "daily", "confirmation_ref": "ref", "confirmed_at": "2027-01-01T00:00:00Z"}}`)
	want := "\n# " + config.ReminderName + " does not run: it is a part of Keeptime\n"
	if got := CrontabResult(Crontab(m.Reconciler)).File; !strings.HasSuffix(got, want) {
		t.Errorf("got:\n%s", got)
	}
}

func TestOnlyAPlainShellScriptIsLeftToCronsOwnShell(t *testing.T) {
	for want, command := range map[string][]string{
		`; date +\%F`:             {"/bin/sh", "-c", "date +%F"},
		"; python3 -c 'print(1)'": {"python3", "-c", "print(1)"},
		`; /bin/sh -c 'ls \''a'`:  {"/bin/sh", "-c", `ls \a`},
	} {
		if got := cronCommand(&config.Config{}, config.Job{Job: adapters.Job{Command: command}}); !strings.HasSuffix(got, want) {
			t.Errorf("%q became %s", command, got)
		}
	}
}
