package remind

import (
	"testing"

	"keeptime/adapters"
	"keeptime/internal/delivery/sender"
)

func TestAnAccountStaysUntilItIsCleared(t *testing.T) {
	for typed, want := range map[string]string{"": "work", "home": "home", noAccount: ""} {
		if got := redirect(adapters.Delivery{Account: "work"}, adapters.Delivery{Account: typed}); got.Account != want {
			t.Errorf("%q: got %q", typed, got.Account)
		}
	}
}

func TestAMissingScheduleIsOneError(t *testing.T) {
	for _, answers := range []Answers{{}, {Cadence: "daily"}, {At: []string{"10:00"}}} {
		p := confirmed()
		p.Cron, p.Cadence = "", ""
		if err := answers.applyTo(&p, sender.Channels{}); err == nil || err.Error() != "the schedule is missing; give --cadence and --at, or --cron" {
			t.Errorf("%+v: got %v", answers, err)
		}
	}
}
