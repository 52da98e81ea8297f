package schedule

import (
	"testing"
	"time"
)

func TestSeriesInWords(t *testing.T) {
	cron := func(exprs ...string) Repeat { return Repeat{Crons: exprs} }
	skipping := func(expr string, every int, period Period) Repeat {
		return Repeat{Crons: []string{expr}, Every: every, Period: period}
	}
	for want, repeat := range map[string]Repeat{
		"every day at 09:00 and 17:00":                         cron("0 9,17 * * *"),
		"every weekday at 09:45 and every Sunday at 11:00":     cron("45 9 * * 1-5", "0 11 * * 7"),
		"every weekday from 09:00 to 17:00, every 2 hours":     cron("0 9-17/2 * * mon-fri"),
		"on the 1st and the last day of every month at 09:00":  cron("0 9 1,L * *"),
		"on the last Friday of every month at 09:00":           cron("0 9 * * 5L"),
		"on the 2nd Tuesday of every month at 09:00":           cron("0 9 * * tue#2"),
		"on the 13th of March at 09:00":                        cron("0 9 13 3 *"),
		"every other day at 09:00":                             skipping("0 9 * * *", 2, Days),
		"every other Monday at 09:00":                          skipping("0 9 * * mon", 2, Weeks),
		"every Monday and Thursday of every 3rd week at 09:00": skipping("0 9 * * mon,thu", 3, Weeks),
		"on the 22nd of every other month at 09:00":            skipping("0 9 22 * *", 2, Months),
		"every 90 minutes":                                     RepeatEvery(90 * time.Minute),
		"every week on Wednesday at 10:30":                     RepeatEvery(7 * 24 * time.Hour),
	} {
		series, err := repeat.Starting(time.Date(2027, 1, 13, 10, 30, 0, 0, time.UTC))
		if err != nil || series.String() != want+", UTC" {
			t.Errorf("%+v: got %q, %v; want %q", repeat, series, err, want)
		}
	}
}
