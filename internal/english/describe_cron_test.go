package english

import (
	"testing"
	"time"

	"keeptime/internal/schedule"
)

func TestScheduleInWords(t *testing.T) {
	for expr, want := range map[string]string{
		"* * * * *":                "every minute",
		"*/15 * * * *":             "every 15 minutes",
		"5,35 * * * *":             "every 30 minutes from :05",
		"17 * * * *":               "every hour at :17",
		"10 */4 * * *":             "every 4 hours from 00:10",
		"0 */12 * * *":             "every day at 00:00 and 12:00",
		"*/25 * * * *":             "at :00, :25 and :50 past every hour",
		"*/10 2,14,20 * * *":       "at :00, :10, :20, :30, :40 and :50 past 2, 14 and 20",
		"*/5 * * * sat":            "every Saturday, every 5 minutes",
		"*/30 9-17 * * 1-5":        "every weekday from 09:00 to 17:30, every 30 minutes",
		"0 3 L * *":                "every month on the last day at 03:00",
		"@every 90m":               "every 90 minutes",
		"@every 72h":               "every 3rd day",
		"@reboot":                  "at boot",
		"@at 2027-06-03T06:30:00Z": "once, on 3 June 2027 at 08:30",
	} {
		s, err := schedule.Parse(expr, "Europe/Berlin")
		if got := ScheduleInWords(s); err != nil || got != want {
			t.Errorf("%s is %q, %v", expr, got, err)
		}
	}
}

func TestParsePast(t *testing.T) {
	now := time.Date(2027, 1, 4, 0, 30, 0, 0, schedule.ZoneOrUTC("Europe/Berlin"))
	for written, want := range map[string]string{
		"2h": "01-03 22:30", "3 days ago": "01-01 00:30", "Today": "01-04 00:00", "yesterday": "01-03 00:00", "2027-01-02 09:00": "01-02 09:00",
		"2027-01-05": "", "soon": "", "": "",
	} {
		if got, err := ParsePast(written, now); (err != nil) != (want == "") || err == nil && got.In(now.Location()).Format("01-02 15:04") != want {
			t.Errorf("%q is %v, %v", written, got, err)
		}
	}
}
