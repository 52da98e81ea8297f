package e2e

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-ical"
	"github.com/google/go-cmp/cmp"
)

// calendarOf reads `list --ics` with a parser that did not write it. By summary, it gives the first three times and the
// UIDs.
func calendarOf(u *user, now string) (times map[string][]time.Time, uids map[string][]string) {
	content := u.run("obligations-check", "list", "--ics", "--file", "store.yaml", "--now", now)
	for line := range strings.Lines(content) {
		if !strings.HasSuffix(line, "\r\n") || len(line) > 77 {
			u.t.Fatalf("%q is not a line of an iCalendar file", line)
		}
	}
	calendar, err := ical.NewDecoder(strings.NewReader(content)).Decode()
	if err != nil {
		u.t.Fatal(err)
	}
	times, uids = map[string][]time.Time{}, map[string][]string{}
	for _, event := range calendar.Events() {
		summary, _ := event.Props.Text(ical.PropSummary)
		uids[summary] = append(uids[summary], event.Props.Get(ical.PropUID).Value)
		start, startErr := event.DateTimeStart(nil)
		set, err := event.RecurrenceSet(nil)
		if err != nil || startErr != nil {
			u.t.Fatal(summary, err, startErr)
		}
		found := []time.Time{start}
		if set != nil {
			found = set.Between(start, start.AddDate(3, 0, 0), true)
		}
		found = append(times[summary], found...)
		times[summary] = found[:min(3, len(found))]
	}
	return times, uids
}

func TestCalendar(t *testing.T) {
	t.Parallel()
	const now = "2027-03-24T08:00:00Z" // the clocks go forward on the 28th
	u := newUser(t)
	want, ids := map[string][]time.Time{}, map[string]string{}
	const awkward = `Milk, eggs; C:\new END:VEVENT и ещё очень длинный текст, который не поместится в одну строку`
	for message, flags := range map[string][]string{
		awkward:        {"--at", "2027-03-29T06:30"},
		"last weekday": {"--at", "2027-03-01T17:00", "--rrule", "FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1"},
		"counted":      {"--rrule", "FREQ=WEEKLY;INTERVAL=2;BYDAY=TH;COUNT=2"},
		"limited":      {"--every", "0 9 * * fri", "--max-fires", "2"},
		"expiring":     {"--every", "0 9 * * *", "--expires", "2027-03-26T12:00"},
		"other week":   {"--every", "other thursday at 10am"},
		"numbered":     {"--every", "0 9 * * tue#2,5L"},
		"dates":        {"--every", "0 9 1,L 3-5 *"},
		"either day":   {"--every", "0 9 1 * sat"},
		"twice a day":  {"--every", "0 10,17 * * *"},
		"three days":   {"--every", "3d", "--at", "2027-03-26T07:00"},
		"hours":        {"--every", "50h"},
	} {
		var added struct {
			ID          string
			NextFirings []time.Time `json:"next_firings"`
		}
		args := []string{"add", "--json", "--file", "store.yaml", "--now", now, "--timezone", "Europe/Berlin", "--message", message}
		if err := json.Unmarshal([]byte(u.run("obligations-check", append(args, flags...)...)), &added); err != nil {
			t.Fatal(err)
		}
		want[message], ids[message] = added.NextFirings, added.ID
	}
	u.run("obligations-check", "add", "--file", "store.yaml", "--now", now, "--jql", "a = b", "--message", "a watch has no time")
	got, uids := calendarOf(u, now)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the calendar differs from the firings:\n%s", diff)
	}
	all := slices.Concat(slices.Collect(maps.Values(uids))...)
	if len(slices.Compact(slices.Sorted(slices.Values(all)))) != len(all) {
		t.Error("two events share a UID")
	}

	// An event keeps its UID through an edit and a fire.
	const later = "2027-03-26T08:00:00Z"
	u.run("obligations-check", "edit", ids[awkward], "--file", "store.yaml", "--now", now, "--at", "2027-04-01T12:00Z")
	u.run("obligations-check", "check", ids["other week"], "--file", "store.yaml", "--now", later)
	got, laterUIDs := calendarOf(u, later)
	for _, message := range []string{awkward, "other week"} {
		if !slices.Equal(uids[message], laterUIDs[message]) || got[message][0].Month() != time.April {
			t.Errorf("%s: the UID was %v and is %v, on %v", message, uids[message], laterUIDs[message], got[message])
		}
	}
}
