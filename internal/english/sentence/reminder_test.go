package sentence

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"keeptime/internal/english"
	"keeptime/internal/schedule"
)

var (
	berlin, _ = schedule.LoadZone("Europe/Berlin")
	wednesday = time.Date(2026, 1, 14, 10, 30, 0, 0, berlin)
)

// showTimes writes the times of a request as testdata/reminders.txt does.
func showTimes(r english.Request) string {
	show := func(t time.Time) string { return strings.TrimPrefix(schedule.Show(t, berlin), "2026-") }
	parts := []string{show(r.After), strings.Join(r.Repeat.Crons, "; "), r.Repeat.Zone}
	if r.Repeat.Every > 1 {
		parts = append(parts, fmt.Sprintf("/%d %s", r.Repeat.Every, r.Repeat.Period))
	}
	if r.Cadence != 0 {
		parts = append(parts, "each "+r.Cadence.String())
	}
	if r.Lifetime != 0 {
		parts = append(parts, "for "+r.Lifetime.String())
	}
	if !r.Until.IsZero() {
		parts = append(parts, "until "+show(r.Until))
	}
	if r.Times != 0 {
		parts = append(parts, fmt.Sprint("x", r.Times))
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

type reminderCase struct {
	sentence, times, text string
	mustOffer             bool // if it asks, the times are among its readings
}

func reminderCases(tb testing.TB) []reminderCase {
	data, err := os.ReadFile("testdata/reminders.txt")
	if err != nil {
		tb.Fatal(err)
	}
	var cases []reminderCase
	for line := range strings.Lines(string(data)) {
		fields := strings.Split(strings.TrimSpace(line), " | ")
		if len(fields) < 2 || line[0] == '#' {
			continue
		}
		fields = append(fields, "call Ann")
		if when, alone := strings.CutPrefix(fields[0], "~ "); alone {
			cases = append(cases, reminderCase{"remind me " + when + " to call Ann", fields[1], fields[2], true}, reminderCase{"remind me to call Ann " + when, fields[1], fields[2], true})
		} else {
			cases = append(cases, reminderCase{fields[0], fields[1], fields[2], false})
		}
	}
	return cases
}

// showReading writes the times of a reading as testdata/reminders.txt does.
func showReading(t *testing.T, o Options) string {
	t.Helper()
	var r english.Request
	var err error
	if o.Every != "" {
		r, err = english.ParseEvery(o.Every, time.Time{}, wednesday)
	}
	if start := o.At + o.After; start != "" && err == nil {
		r.After, err = english.ParseReminderTime(start, wednesday)
	}
	if o.Expires != "" && err == nil {
		r.Until, err = english.ParseWhen(o.Expires, wednesday)
	}
	if o.MaxFires != "" && err == nil {
		r.Times, err = strconv.Atoi(o.MaxFires)
	}
	if err != nil {
		t.Errorf("%+v: %v", o, err)
	}
	return showTimes(r)
}

func TestRemindersAreRightOrAsk(t *testing.T) {
	for _, c := range reminderCases(t) {
		m, err := Parse(c.sentence, wednesday)
		var times []string
		for _, o := range m.Readings {
			times = append(times, showReading(t, o))
		}
		switch {
		case err == nil && m.Doubt == "":
			if message := m.Readings[0].Message; times[0] != c.times || message != ReminderMessage(c.text) {
				t.Errorf("%q: got %s | %s; want %s | %s", c.sentence, times[0], message, c.times, c.text)
			}
		case c.mustOffer && c.times != "asks" && !slices.Contains(times, c.times):
			t.Errorf("%q: offers %q, %v; want %s", c.sentence, times, err, c.times)
		}
	}
}

func TestABareHourIsTheNextOnTheClockFace(t *testing.T) {
	for hour, wants := range map[int]map[string]string{
		2:  {"3": "14T03:00", "1": "14T13:00", "12": "14T12:00"},
		10: {"6": "14T18:00", "11": "14T11:00", "10": "14T22:00"},
		22: {"6": "15T06:00", "11": "14T23:00", "12": "15T00:00", "quarter to 1": "15T00:45"},
	} {
		for said, want := range wants {
			m, err := Parse("remind me at "+said+" to call Ann", time.Date(2026, 1, 14, hour, 30, 0, 0, berlin))
			if err != nil || m.Doubt != "" || m.Readings[0].At != "2026-01-"+want {
				t.Errorf("at %s, said at %d:30: got %+v, %v; want %s", said, hour, m, err, want)
			}
		}
	}
}

func TestParseEvery(t *testing.T) {
	for value, want := range map[string]string{
		"monday at 9": "0 9 * * 1", "weekday at 9:45": "45 9 * * 1-5", "2 weeks on friday": "0 9 * * 5 /2 weeks", "2h": "each 2h0m0s",
		"1d": "0 9 * * *", "daily at 5": "0 17 * * *", "month on the 1st": "0 9 1 * *", "blue moon": "", "": "",
	} {
		got, err := english.ParseEvery(value, time.Time{}, wednesday)
		if showTimes(got) != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %s, %v; want %s", value, showTimes(got), err, want)
		}
	}
}
