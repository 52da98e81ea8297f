package schedule

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func seriesOfRule(source, start, zoneName string) (*Series, error) {
	zone, _ := LoadZone(zoneName)
	from, err := time.ParseInLocation("2006-01-02T15:04", start, zone)
	if err != nil {
		return nil, err
	}
	repeat, err := RepeatByRule(source)
	if err != nil {
		return nil, err
	}
	return repeat.Starting(from)
}

func TestRuleSlots(t *testing.T) {
	const berlin, newYork = "Europe/Berlin", "America/New_York"
	for _, c := range []struct{ rule, start, zone, want string }{
		{"FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1", "2027-01-01T17:00", berlin, "01-29 17:00+01, 02-26 17:00+01, 03-31 17:00+02, 04-30 17:00+02"},
		{"rrule:freq=weekly; interval=2; byday=tu;", "2027-03-09T09:00", newYork, "03-09 09:00-05, 03-23 09:00-04, 04-06 09:00-04, 04-20 09:00-04"},
		{"FREQ=MONTHLY;BYDAY=2TU;COUNT=2", "2027-03-10T09:00", berlin, "04-13 09:00+02, 05-11 09:00+02"},
		{"FREQ=MONTHLY", "2027-01-31T09:00", "UTC", "01-31 09:00+00, 03-31 09:00+00, 05-31 09:00+00, 07-31 09:00+00"},
		{"FREQ=WEEKLY;BYDAY=MO,WE,FR;BYSETPOS=1", "2027-03-10T09:00", "UTC", "03-15 09:00+00, 03-22 09:00+00, 03-29 09:00+00, 04-05 09:00+00"},
		// A time that is skipped comes an hour later, on both sides of Greenwich, and one that is repeated comes once.
		{"FREQ=DAILY;COUNT=3", "2027-03-27T02:30", berlin, "03-27 02:30+01, 03-28 03:30+02, 03-29 02:30+02"},
		{"FREQ=DAILY;COUNT=3", "2027-03-13T02:30", newYork, "03-13 02:30-05, 03-14 03:30-04, 03-15 02:30-04"},
		{"FREQ=DAILY;COUNT=3", "2027-10-30T02:30", berlin, "10-30 02:30+02, 10-31 02:30+02, 11-01 02:30+01"},
		{"FREQ=DAILY;COUNT=3", "2027-11-06T01:30", newYork, "11-06 01:30-04, 11-07 01:30-04, 11-08 01:30-05"},
		{"FREQ=HOURLY", "2027-03-28T01:00", berlin, "03-28 01:00+01, 03-28 03:00+02, 03-28 04:00+02, 03-28 05:00+02"},
		{"FREQ=MINUTELY;INTERVAL=45", "2027-03-28T01:30", berlin, "03-28 01:30+01, 03-28 03:00+02, 03-28 03:15+02, 03-28 03:45+02"},
		// UNTIL is a whole day, a time on the clock, or an instant.
		{"FREQ=DAILY;UNTIL=20270311", "2027-03-10T21:00", newYork, "03-10 21:00-05, 03-11 21:00-05"},
		{"FREQ=DAILY;UNTIL=20270311", "2027-03-10T00:00", newYork, "03-10 00:00-05, 03-11 00:00-05"},
		{"FREQ=DAILY;UNTIL=20270311T210000", "2027-03-10T21:00", newYork, "03-10 21:00-05, 03-11 21:00-05"},
		{"FREQ=DAILY;UNTIL=20270311T210000Z", "2027-03-10T21:00", newYork, "03-10 21:00-05"},
	} {
		series, err := seriesOfRule(c.rule, c.start, c.zone)
		if err != nil {
			t.Errorf("%s: %v", c.rule, err)
			continue
		}
		var got []string
		for slot := series.First(); !slot.IsZero() && len(got) < 4; slot = series.Next(slot) {
			got = append(got, slot.Format("01-02 15:04-07"))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s from %s:\n got %s\nwant %s", c.rule, c.start, strings.Join(got, ", "), c.want)
		}
	}
}

func TestRuleRefusals(t *testing.T) {
	for rule, want := range map[string]string{
		"every monday":                        "is not a rule of RFC 5545",
		"BYDAY=MO":                            "FREQ",
		"FREQ=DAILY;BYHOUR=24":                "between 0 and 23",
		"FREQ=DAILY;FREQ=WEEKLY":              "given twice",
		"FREQ=DAILY;COUNT=0":                  "COUNT must be between",
		"FREQ=DAILY;INTERVAL=0":               "INTERVAL must be between",
		"FREQ=DAILY;COUNT=2;UNTIL=20280101":   "not both",
		"FREQ=DAILY;DTSTART=20280101T090000":  "DTSTART",
		"FREQ=DAILY;COUNT=10001":              "COUNT must be between",
		"FREQ=DAILY;BYSECOND=5":               "not in seconds",
		"FREQ=YEARLY;BYEASTER=0":              "BYEASTER",
		"FREQ=YEARLY;BYMONTH=1;BYDAY=-6MO":    "5 times at most",
		"FREQ=MONTHLY;BYWEEKNO=2":             "BYWEEKNO needs",
		"FREQ=WEEKLY;BYMONTHDAY=2":            "BYMONTHDAY does not go",
		"FREQ=MINUTELY;INTERVAL=2;BYMINUTE=1": "never lands",
		"FREQ=SECONDLY":                       "not in seconds",
		"FREQ=WEEKLY;BYDAY=2TU":               "INTERVAL=2",
		"FREQ=MONTHLY;BYDAY=MO,2TU":           "all the days",
		"FREQ=MONTHLY;BYDAY=53MO":             "5 times at most",
		"FREQ=MINUTELY;BYSETPOS=2":            "BYSETPOS needs",
		"FREQ=HOURLY;INTERVAL=2;BYHOUR=10":    "never fires",
		"FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30": "never fires",
		"FREQ=DAILY;UNTIL=20200101":           "never fires",
	} {
		if _, err := seriesOfRule(rule, "2027-03-10T09:00", "UTC"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", rule, err, want)
		}
	}
}

// Whatever the rule, it is refused or gives slots that rise, and starting again from Start gives the same ones.
func TestAnyRuleGivesRisingSlots(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices string) string {
		words := strings.Fields(choices)
		return words[random.IntN(len(words))]
	}
	for range 300 {
		rule := "FREQ=" + pick("MINUTELY HOURLY DAILY WEEKLY MONTHLY YEARLY")
		for range random.IntN(3) {
			rule += ";" + pick(`INTERVAL=2 INTERVAL=45 COUNT=3 UNTIL=20270401 BYDAY=SU BYDAY=-5FR,1MO BYDAY=53SU BYHOUR=2,3 BYMINUTE=15,45
				BYMONTH=3,10 BYMONTHDAY=-1 BYYEARDAY=-366 BYWEEKNO=53 BYSETPOS=-1 WKST=SU`)
		}
		series, err := seriesOfRule(rule, pick("2027-03-27T02:30 2027-10-30T23:00"), pick("Europe/Berlin Australia/Lord_Howe UTC"))
		if err != nil {
			continue
		}
		again, _ := series.Repeat().Starting(series.Start())
		last := series.Start().Add(-time.Second)
		for range 6 {
			slot := series.Next(last)
			if slot.IsZero() {
				break
			}
			if !slot.After(last) || !again.Next(last).Equal(slot) {
				t.Fatalf("%s: after %v comes %v, or %v", rule, last, slot, again.Next(last))
			}
			last = slot
		}
	}
}
