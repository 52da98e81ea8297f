package schedule

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/teambition/rrule-go"
)

var aWednesday = time.Date(2027, 1, 13, 10, 30, 0, 0, time.UTC)

func crons(exprs ...string) Repeat { return Repeat{Crons: exprs} }

func skipping(expr string, every int, period Period) Repeat {
	return Repeat{Crons: []string{expr}, Every: every, Period: period}
}

func starting(t *testing.T, r Repeat) *Series {
	t.Helper()
	series, err := r.Starting(aWednesday)
	if err != nil {
		t.Fatalf("%+v: %v", r, err)
	}
	return series
}

func TestSeries(t *testing.T) {
	for _, c := range []struct {
		repeat           Repeat
		slots, plainRule string
		namesTimes       bool
	}{
		{crons("30 10 * * *"), "01-13 10:30, 01-14 10:30, 01-15 10:30", "FREQ=DAILY at 10:30", true},
		{crons("0 9 * * fri", "0 8 * * thu"), "01-14 08:00, 01-15 09:00, 01-21 08:00", "", true},
		{crons("0 9 14 * fri"), "01-14 09:00, 01-15 09:00, 01-22 09:00", "", true},
		{crons("0 9 1,L * *"), "01-31 09:00, 02-01 09:00, 02-28 09:00", "FREQ=MONTHLY;BYMONTHDAY=1,-1 at 09:00", true},
		{crons("0 9 * 2,3 1#2,5L"), "02-08 09:00, 02-26 09:00, 03-08 09:00", "FREQ=YEARLY;BYMONTH=2,3;BYDAY=+2MO,-1FR at 09:00", true},
		{crons("0 */6 * * *"), "01-13 12:00, 01-13 18:00, 01-14 00:00", "", false},
		{crons("0 */8 * * *"), "01-13 16:00, 01-14 00:00, 01-14 08:00", "", true},
		{skipping("0 9 * * mon,sun", 2, Weeks), "01-17 09:00, 01-25 09:00, 01-31 09:00", "FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,SU at 09:00", true},
		{skipping("0 9 * * *", 3, Days), "01-14 09:00, 01-17 09:00, 01-20 09:00", "FREQ=DAILY;INTERVAL=3 at 09:00", true},
		{skipping("0 9 * * *", 2, Weeks), "01-14 09:00, 01-15 09:00, 01-16 09:00", "FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,TU,WE,TH,FR,SA,SU at 09:00", true},
		{skipping("0 9 22 * *", 2, Months), "01-22 09:00, 03-22 09:00, 05-22 09:00", "FREQ=MONTHLY;INTERVAL=2;BYMONTHDAY=22 at 09:00", true},
		{skipping("0 9 22 * *", 2, Weeks), "01-22 09:00, 06-22 09:00, 07-22 09:00", "", true},
		{skipping("@every 2d", 2, Weeks), "01-13 10:30, 01-15 10:30, 01-17 10:30", "", false},
		{RepeatEvery(48 * time.Hour), "01-13 10:30, 01-15 10:30, 01-17 10:30", "FREQ=DAILY;INTERVAL=2 at 10:30", false},
		{RepeatEvery(90 * time.Minute), "01-13 10:30, 01-13 12:00, 01-13 13:30", "", false},
		{Repeat{Crons: []string{"0 20 * * *"}, Zone: "Asia/Tokyo"}, "01-13 11:00, 01-14 11:00, 01-15 11:00", "FREQ=DAILY at 20:00", true},
		{Repeat{Rule: "FREQ=HOURLY"}, "01-13 10:30, 01-13 11:30, 01-13 12:30", "", false},
	} {
		series := starting(t, c.repeat)
		var slots []string
		last := time.Time{}
		for range 3 {
			last = series.Next(last)
			slots = append(slots, last.UTC().Format("01-02 15:04"))
		}
		if got := strings.Join(slots, ", "); got != c.slots || series.NamesTimesOfDay() != c.namesTimes {
			t.Errorf("%+v: got %s, and NamesTimesOfDay is %t", c.repeat, got, series.NamesTimesOfDay())
		}
		if latest, count := series.Latest(series.First(), last); !latest.Equal(last) || count != 2 {
			t.Errorf("%+v: the latest is %s, of %d", c.repeat, latest, count)
		}
		rule, at := series.PlainRule()
		if rule != "" {
			rule += fmt.Sprint(" at ", at)
		}
		if rule != c.plainRule {
			t.Errorf("%+v: the plain rule is %q", c.repeat, rule)
		}
	}
}

// The library that runs rules shares nothing with the one that matches fields.
func TestRulesFireWhenTheFieldsDo(t *testing.T) {
	random := newRandom()
	for range 200 {
		expr, _ := randomDays(random)
		series, err := crons("0 9 " + expr).Starting(aWednesday)
		if err != nil {
			continue
		}
		end := aWednesday.AddDate(1, 0, 0)
		days := map[time.Time]bool{}
		for _, o := range series.Rules() {
			o.Dtstart, o.Until = aWednesday, end
			rule, _ := rrule.NewRRule(o)
			for _, slot := range rule.All() {
				days[slot] = true
			}
		}
		if latest, count := series.Latest(aWednesday, end); count != len(days) || count > 0 && !days[latest] {
			t.Errorf("%s has %d slots, and its rules %d", expr, count, len(days))
		}
	}
}

func TestTakesTimeFromStart(t *testing.T) {
	for want, repeats := range map[bool][]Repeat{
		true:  {{}, RepeatEvery(48 * time.Hour), {Rule: "FREQ=DAILY"}},
		false: {RepeatEvery(time.Hour), crons("0 9 * * *"), crons("@every 1d from 2027-01-01T09:00:00Z"), {Rule: "FREQ=HOURLY"}, {Rule: "FREQ=DAILY;BYHOUR=8"}},
	} {
		for _, repeat := range repeats {
			if repeat.TakesTimeFromStart() != want {
				t.Errorf("%+v: want %t", repeat, want)
			}
		}
	}
}

func TestStartAfter(t *testing.T) {
	berlin, _ := LoadZone("Europe/Berlin")
	saturday := time.Date(2027, 3, 27, 10, 30, 0, 0, berlin)
	for rule, want := range map[string]string{
		"FREQ=DAILY": "03-28 09:15", "FREQ=WEEKLY;INTERVAL=2;BYDAY=TU": "03-30 09:15", "FREQ=DAILY;BYHOUR=17": "03-27 17:00",
		"FREQ=DAILY;BYHOUR=2": "03-29 02:00", "FREQ=MINUTELY;INTERVAL=20": "03-27 10:40",
	} {
		if got, err := (Repeat{Rule: rule}).StartAfter(saturday, 9*60+15); err != nil || got.Format("01-02 15:04") != want {
			t.Errorf("%s: got %s, %v; want %s", rule, got, err, want)
		}
	}
}
