package owner

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestTheContractWordsEachSchedule(t *testing.T) {
	for _, c := range []struct{ heartbeat, cron, want string }{
		{"", "0 9 * * *", "Heartbeat: none"},
		{"0 */2 * * *", "0 9 * * *", "Heartbeat: every 2 hours, silent, with no delivery target"},
		{"0 6 * * *", "0 9 * * *", "Heartbeat: on the schedule `0 6 * * *`, silent, with no delivery target"},
		{"", "0 9 * * *", "Reminder: daily at 09:00 (`0 9 * * *`), Europe/Berlin"},
		{"", "0 9 * * 1,4", "Reminder: weekly on Monday, Thursday at 09:00 (`0 9 * * 1,4`), Europe/Berlin"},
		{"", "0 9 1 * *", "Reminder: on a custom schedule (`0 9 1 * *`), Europe/Berlin"},
	} {
		p := confirmed()
		p.Cron = c.cron
		if got := p.Describe(c.heartbeat); !slices.Contains(got, c.want) || strings.Contains(strings.Join(got, "\n"), "blocked") {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestTheContractOfADisabledReminderRecordsNoRhythm(t *testing.T) {
	for name, dropped := range map[string]string{"as written": "^", "of an earlier release": `<!-- keeptime:terms .*\n`} {
		cfg, p := confirmedWorkspace(t), confirmed()
		p.SetStatus(Disabled)
		must(t, store(t, cfg, p))
		rewrite(t, cfg.Dir.ContractFile(), dropped, "")
		if got, err := readContract(cfg.Dir); err != nil || got != (terms{Status: Disabled}) || CheckContract(cfg.Dir, p) != nil {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestAContractKeepsWhatIsNotPlainlyOurs(t *testing.T) {
	for name, c := range map[string]struct {
		content   string
		isRefused bool
	}{
		"a part with no end": {contractBegin + "My notes.\n", false},
		"a newer format":     {strings.Replace(contractBegin, "format 1", "format 2", 1) + "New terms.\n" + contractEnd, true},
	} {
		cfg := confirmedWorkspace(t)
		must(t, os.WriteFile(cfg.Dir.ContractFile(), []byte(c.content), 0o600))
		err := writeContract(cfg, confirmed())
		data, _ := os.ReadFile(cfg.Dir.ContractFile())
		if got := string(data); (err != nil) != c.isRefused || !strings.HasPrefix(got, c.content) || (got == c.content) != c.isRefused {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}
