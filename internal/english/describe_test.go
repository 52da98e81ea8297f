package english

import (
	"testing"
	"time"

	"keeptime/internal/schedule"
)

func TestSeriesInWords(t *testing.T) {
	cron := func(exprs ...string) schedule.Repeat { return schedule.Repeat{Crons: exprs} }
	skipping := func(expr string, every int, period schedule.Period) schedule.Repeat {
		return schedule.Repeat{Crons: []string{expr}, Every: every, Period: period}
	}
	for want, repeat := range map[string]schedule.Repeat{
		"every day at 09:00 and 17:00":                     cron("0 9,17 * * *"),
		"every weekday at 09:45 and every Sunday at 11:00": cron("45 9 * * 1-5", "0 11 * * 7"),
		"every weekday from 09:00 to 17:00, every 2 hours": cron("0 9-17/2 * * mon-fri"),
		"every month on the 1st and the last day at 09:00": cron("0 9 1,L * *"),
		"every month on the last Friday at 09:00":          cron("0 9 * * 5L"),
		"every month on the 2nd Tuesday at 09:00":          cron("0 9 * * tue#2"),
		"every year on the 13th of March at 09:00":         cron("0 9 13 3 *"),
		"every other day at 09:00":                         skipping("0 9 * * *", 2, schedule.Days),
		"every other Monday at 09:00":                      skipping("0 9 * * mon", 2, schedule.Weeks),
		"every 3rd week on Monday and Thursday at 09:00":   skipping("0 9 * * mon,thu", 3, schedule.Weeks),
		"every other month on the 22nd at 09:00":           skipping("0 9 22 * *", 2, schedule.Months),
		"every 90 minutes":                                 schedule.RepeatEvery(90 * time.Minute),
		"every Wednesday at 10:30":                         schedule.RepeatEvery(7 * 24 * time.Hour),
	} {
		series, err := repeat.Starting(time.Date(2027, 1, 13, 10, 30, 0, 0, time.UTC))
		if err != nil || SeriesInWords(series) != want+", UTC" {
			t.Errorf("%+v: got %q, %v; want %q", repeat, SeriesInWords(series), err, want)
		}
	}
}

func TestRuleInWords(t *testing.T) {
	for rule, want := range map[string]string{
		"FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1": "every month on the last weekday at 09:30",
		"FREQ=WEEKLY;INTERVAL=2;BYDAY=TU":               "every other Tuesday at 09:30",
		"FREQ=WEEKLY":                                   "every Wednesday at 09:30",
		"FREQ=MONTHLY;BYDAY=2TU,-1FR;BYHOUR=17,8":       "every month on the 2nd Tuesday and the last Friday at 08:30 and 17:30",
		"FREQ=MONTHLY;BYDAY=FR;BYMONTHDAY=13":           "every month on Friday if that is the 13th at 09:30",
		"FREQ=MONTHLY;BYMONTHDAY=28,29,30;BYSETPOS=-1":  "every month on the 28th, the 29th and the 30th at 09:30, but only the last of these in each month",
		"FREQ=YEARLY": "every year on the 10th of March at 09:30",
		"FREQ=HOURLY;INTERVAL=3;BYDAY=MO,TU,WE,TH,FR":    "every 3 hours on weekdays at :30",
		"FREQ=MINUTELY;INTERVAL=20;BYHOUR=9,10;BYDAY=SU": "every 20 minutes on Sunday in the hours from 09:00 and 10:00",
	} {
		series, err := schedule.Repeat{Rule: rule}.Starting(time.Date(2027, 3, 10, 9, 30, 0, 0, time.UTC))
		if err != nil || SeriesInWords(series) != want+", UTC" {
			t.Errorf("%s: got %q, %v; want %q", rule, SeriesInWords(series), err, want)
		}
	}
}

func TestInWordsNamesOnlyAnotherYear(t *testing.T) {
	if same, other := InWords(wednesday, wednesday), InWords(wednesday, wednesday.AddDate(-1, 0, 0)); same != "Wednesday 14 January at 10:30" || other != "Wednesday 14 January 2026 at 10:30" {
		t.Errorf("got %q and %q", same, other)
	}
}
