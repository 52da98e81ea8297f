package openclaw_test

import (
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/adapters/openclaw"
)

// The dates in March are those that the gateway's own calendar library skips.
func TestAdviceNamesTheSlotsThatTheGatewaySkips(t *testing.T) {
	for _, c := range []struct {
		cron, zone string
		year       int
		want       string
	}{
		{"30 2 * * *", "Europe/Berlin", 2027, "2027-03-28 at 02:30"},
		{"0 2 * * sun", "America/New_York", 2027, "2027-03-14 at 02:00"},
		{"15 2 * * *", "Australia/Lord_Howe", 2027, "2027-10-03 at 02:15"},
		{"30 2 * * mon", "Europe/Berlin", 2027, ""},
		{"0 3 * * *", "Europe/Berlin", 2027, ""},
		{"*/5 * * * *", "Europe/Berlin", 2027, ""},
		{"0 */2 * * *", "Europe/Berlin", 2027, ""},
		{"30 2 * * *", "Asia/Tokyo", 2027, ""},
		{"0 9 */5 * *", "UTC", 2027, "2027-03-01"},
		{"0 9 1,15,30 * *", "UTC", 2027, "2027-03-01"},
		{"0 9 2,31 * *", "UTC", 2027, "2027-03-02"},
		{"0 9 1 * tue", "UTC", 2027, "2027-03-01"},
		{"0 9 1,31 * *", "UTC", 2028, "2028-03-01"},
		{"0 9 1,30 * *", "UTC", 2028, ""},
		{"0 9 1,29 * *", "UTC", 2027, ""},
		{"0 9 1,31 3 *", "UTC", 2027, ""},
		{"0 9 1,31 * mon", "UTC", 2027, ""},
	} {
		now := time.Date(c.year, time.January, 1, 0, 0, 0, 0, time.UTC)
		got := strings.Join(openclaw.New(openclaw.Options{}).Advise(adapters.Job{Cron: c.cron, Zone: c.zone}, now), "\n")
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%+v gave %q", c, got)
		}
	}
}

func TestSundayToSundayIsOneDay(t *testing.T) {
	for written, want := range map[string]string{"sun-sun": "sun", "wed,0-sun": "wed,sun", "sun-sun/2": "sun", "sun-sat": "sun-sat"} {
		job := yearly("k:main:a")
		job.Cron = "0 9 * * " + written
		if job, err := openclaw.New(openclaw.Options{}).Normalize(job); err != nil || job.Cron != "0 9 * * "+want {
			t.Errorf("%s gave %q, %v", written, job.Cron, err)
		}
	}
}
