package sentence

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"keeptime/internal/schedule"
)

// everyday is a line of testdata/everyday-*.jsonl. A language model wrote the sentences without sight of the grammar,
// and labelled them too. They are said on Wednesday 2027-01-13 at 10:30 in Berlin.
type everyday struct {
	Say, Kind, Text string
	Fires           []string // the first firings
	Ends            string   // the last day; the end may fall on it or on the next
	Loose           string   // set if another time on the same days is right too
}

func TestEverydaySentences(t *testing.T) {
	now := time.Date(2027, 1, 13, 10, 30, 0, 0, berlin)
	files, _ := filepath.Glob("testdata/everyday-*.jsonl")
	if len(files) == 0 {
		t.Fatal("no sentences")
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			var want everyday
			if err := json.Unmarshal([]byte(line), &want); err != nil {
				t.Fatal(err)
			}
			checkEveryday(t, want, now)
		}
	}
}

func checkEveryday(t *testing.T, want everyday, now time.Time) {
	t.Helper()
	got, err := Parse(want.Say, now)
	checkOffer(t, err, now)
	if strings.Contains(want.Say, "next Friday") {
		want.Kind = "refuse" // its label allows two days, and Keeptime does not choose
	}
	if (err != nil) != (want.Kind == "refuse") {
		t.Errorf("%q: got %s, %v; want %s", want.Say, showTimes(got), err, want.Kind)
	}
	if err != nil || want.Kind == "refuse" {
		return
	}
	fires := firings(t, got, now)
	same := func(a, b string) bool { return a == b || want.Loose != "" && a[:10] == b[:10] }
	if got.Text != want.Text || !slices.EqualFunc(fires, want.Fires, same) {
		t.Errorf("%q: got %q at %v; want %q at %v %s", want.Say, got.Text, fires, want.Text, want.Fires, want.Loose)
	}
	end := got.Until
	if got.Lifetime != 0 {
		end = now.Add(got.Lifetime)
	}
	lastDay, _ := time.ParseInLocation(time.DateOnly, strings.Split(want.Ends, " ")[0], berlin)
	if got.Times == 0 && (end.Before(lastDay) || end.After(lastDay.AddDate(0, 0, 2))) {
		t.Errorf("%q: ends at %s; want %q", want.Say, end, want.Ends)
	}
}

// firings returns the one time of a request, or the first three of one that repeats.
func firings(t *testing.T, r Request, now time.Time) []string {
	t.Helper()
	var times []time.Time
	switch {
	case !r.Repeat.IsZero():
		at := cmp.Or(r.After, now)
		r.Repeat.Zone = cmp.Or(r.Repeat.Zone, berlin.String())
		series, err := r.Repeat.Starting(at)
		if err != nil {
			t.Fatal(err)
		}
		for range 3 {
			at = series.Next(at)
			times = append(times, at)
		}
	case r.Cadence == 0:
		times = []time.Time{r.After}
	case r.After.IsZero():
		times = []time.Time{now.Add(r.Cadence), now.Add(2 * r.Cadence), now.Add(3 * r.Cadence)}
	default:
		times = []time.Time{r.After, r.After.Add(r.Cadence), r.After.Add(2 * r.Cadence)}
	}
	var shown []string
	for _, at := range times {
		shown = append(shown, schedule.Show(at, berlin))
	}
	return shown
}
