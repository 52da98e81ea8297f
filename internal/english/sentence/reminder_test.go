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
	if !r.Until.IsZero() {
		parts = append(parts, "until "+show(r.Until))
	}
	if r.Times != 0 {
		parts = append(parts, fmt.Sprint("x", r.Times))
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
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

// rows returns the lines of a file in testdata, cut into their columns.
func rows(t *testing.T, name string) (table [][]string) {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		if columns := strings.Split(strings.TrimSpace(line), " | "); len(columns) > 1 && line[0] != '#' {
			table = append(table, columns)
		}
	}
	return table
}

func TestRemindersAreRightOrAsk(t *testing.T) {
	for _, row := range rows(t, "reminders.txt") {
		typed, mayAsk := strings.CutPrefix(row[0], "? ")
		got := "asks"
		if m, err := Parse(typed, wednesday); err == nil && m.Doubt == "" {
			got = showReading(t, m.Readings[0]) + " | " + strings.TrimPrefix(m.Readings[0].Message, ReminderMessage(""))
		}
		if want := strings.Join(row[1:], " | "); got != want && (!mayAsk || got != "asks") {
			t.Errorf("%s | %s\n\twant %s", typed, got, want)
		}
	}
}

func TestWhatADoubtOffers(t *testing.T) {
	for typed, want := range map[string][]string{
		"remind me tomorrow at 6 to wake up":          {"2026-01-15T06:00 wake up", "2026-01-15T18:00 wake up"},
		"remind me tomorrow to book it at 8pm":        {"2026-01-15 book it at 8pm", "2026-01-15T20:00 book it"},
		"remind me tomorrow to take it every 6 hours": {"2026-01-15 take it every 6 hours", "2026-01-15T09:00 6h take it"},
		"remind me to book it at 8pm":                 {"2026-01-14T20:00 book it at 8pm"},
		"remind me to call tonight about it":          {"tonight call tonight about it"},
	} {
		m, err := Parse(typed, wednesday)
		var got []string
		for _, o := range m.Readings {
			got = append(got, strings.TrimSpace(o.At+o.After+" "+o.Every)+strings.TrimPrefix(o.Message, "Reminder:"))
		}
		if err != nil || m.Doubt == "" || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v", typed, got, err)
		}
	}
}

func TestParseAnswer(t *testing.T) {
	for answer, ok := range map[string]bool{"tomorrow at 3pm": true, "tomorrow maybe": false, "": false, "today at 8am": false} {
		if m := ParseAnswer(answer, "call", wednesday); (m.Doubt == "") != ok || (len(m.Readings) == 1) != ok {
			t.Errorf("%q: got %+v", answer, m)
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
