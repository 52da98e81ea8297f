package sentence

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"keeptime/internal/schedule"
	"keeptime/internal/schedule/spoken"
)

var (
	berlin, _ = schedule.LoadZone("Europe/Berlin")
	wednesday = time.Date(2026, 1, 14, 10, 30, 0, 0, berlin)
)

// showTimes writes the times of a request as testdata/reminders.txt does.
func showTimes(r Request) string {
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

type reminderCase struct{ sentence, times, text string }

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
			cases = append(cases, reminderCase{"remind me " + when + " to call Ann", fields[1], fields[2]}, reminderCase{"remind me to call Ann " + when, fields[1], fields[2]})
		} else {
			cases = append(cases, reminderCase{fields[0], fields[1], fields[2]})
		}
	}
	return cases
}

func TestReminders(t *testing.T) {
	for _, c := range reminderCases(t) {
		got, err := Parse(c.sentence, wednesday)
		if c.times == "refused" {
			if err == nil || !strings.Contains(err.Error(), c.text) {
				t.Errorf("%q: got %s, %v; want a refusal with %q", c.sentence, showTimes(got), err, c.text)
			}
		} else if err != nil || showTimes(got) != c.times || got.Text != c.text {
			t.Errorf("%q: got %s | %s, %v; want %s | %s", c.sentence, showTimes(got), got.Text, err, c.times, c.text)
		}
		checkOffer(t, err, wednesday)
	}
}

// checkOffer checks that the form which a refusal offers is understood.
func checkOffer(t *testing.T, err error, now time.Time) {
	t.Helper()
	if refusal, ok := errors.AsType[*spoken.Refusal](err); ok {
		if _, err := Parse("remind me "+refusal.Try+" to call Ann", now); err != nil {
			t.Errorf("%v, but: %v", refusal, err)
		}
	}
}

func TestParseEvery(t *testing.T) {
	for value, want := range map[string]string{
		"monday at 9": "0 9 * * 1", "weekday at 9:45": "45 9 * * 1-5", "2 weeks on friday": "0 9 * * 5 /2 weeks", "2h": "each 2h0m0s",
		"1d": "0 9 * * *", "daily at 5": "0 17 * * *", "month on the 1st": "0 9 1 * *", "blue moon": "", "": "",
	} {
		got, err := ParseEvery(value, time.Time{}, wednesday)
		if showTimes(got) != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %s, %v; want %s", value, showTimes(got), err, want)
		}
	}
}

// FuzzReminder checks that whatever is understood can be scheduled, and that whatever is offered is understood.
func FuzzReminder(f *testing.F) {
	for _, c := range reminderCases(f) {
		f.Add(c.sentence)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		got, err := Parse(typed, wednesday)
		checkOffer(t, err, wednesday)
		for _, cron := range got.Repeat.Crons {
			if _, err := schedule.ParseCron(cron); err != nil {
				t.Errorf("%q: %v", typed, err)
			}
		}
		if !got.After.IsZero() && got.After.Before(wednesday) {
			t.Errorf("%q starts in the past, at %s", typed, got.After)
		}
	})
}
