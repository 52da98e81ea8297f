package english

import (
	"strings"
	"testing"
	"time"

	"keeptime/internal/schedule"
)

func TestParseWindow(t *testing.T) {
	for s, want := range map[string]string{
		"22:00-09:00": "22:00-09:00", " 22:00 – 9:00 ": "22:00-09:00", "10pm to 9 AM": "22:00-09:00", "22-9": "22:00-09:00", "None": "none",
		"12am-12pm": "00:00-12:00", "22.30-24:00": "22:30-00:00", "9:00-09:00": "", "10-9am": "", "25:00-1:00": "", "22:00": "", "": "",
	} {
		if w, err := ParseWindow(s); (err != nil) != (want == "") || err == nil && w.String() != want {
			t.Errorf("%q: got %s, %v; want %q", s, w, err, want)
		}
	}
}

func FuzzParseWindow(f *testing.F) {
	for _, seed := range []string{"22:00-09:00", "9am–5 p.m.", "none", "-"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		w, err := ParseWindow(s)
		if again, _ := ParseWindow(w.String()); err == nil && (again != w) {
			t.Fatalf("%q was read as %s", s, w)
		}
	})
}

func TestParseWhen(t *testing.T) {
	monday := time.Date(2026, 3, 23, 10, 30, 0, 0, berlin)
	for s, want := range map[string]string{
		"2026-04-16": "04-16 00:00", "2026-04-16T09:00:00": "04-16 09:00", "2026-04-16 9:00": "04-16 09:00", "2026-04-16T09:00:00.5Z": "04-16 11:00",
		"2026-04-16T09:00:00+0900": "04-16 02:00", "2026-04-16 09:00 UTC": "04-16 11:00", "16.04.2026": "04-16 00:00", "4/16/2026 3:00 PM": "04-16 15:00",
		"April 16, 2026": "04-16 00:00", "+7d": "03-30 10:30", "2h": "03-23 12:30", "in 2 hours": "03-23 12:30", "in half an hour": "03-23 11:00",
		"two days from now": "03-25 10:30", "tomorrow": "03-24 00:00", "tomorrow morning": "03-24 09:00", "Friday at 3pm": "03-27 15:00",
		"at 3 pm on friday": "03-27 15:00", "at 9am": "03-24 09:00", "at 17": "03-23 17:00", "monday": "03-30 00:00", "monday at noon": "03-23 12:00",
		"next monday": "03-30 00:00", "next week": "03-30 00:00", "on april 2nd": "04-02 00:00", "tomorrow evening at 7pm": "03-24 19:00",
		"01/02/2026": "", "next friday": "", "tomorrow at 3": "03-24 15:00", "the 1st": "04-01 00:00", "9am Tokyo time": "03-24 01:00", "every day": "", "soon": "", "2026-02-30": "", "": "",
	} {
		got, err := ParseWhen(s, monday)
		if (err != nil) != (want == "") || err == nil && got.In(berlin).Format("2006-01-02 15:04") != "2026-"+want {
			t.Errorf("%q: got %s, %v; want %q", s, got, err, want)
		}
	}
	if _, err := ParseTime("01/02/2026", berlin); err == nil || !strings.Contains(err.Error(), "2026-01-02 or 2026-02-01") {
		t.Errorf("an ambiguous date gave %v", err)
	}
}

func TestAnAmbiguousDateKeepsItsTime(t *testing.T) {
	_, err := ParseTime("1/2/2027 09:30", time.UTC)
	if err == nil || !strings.HasSuffix(err.Error(), "2027-01-02T09:30:00Z or 2027-02-01T09:30:00Z") {
		t.Fatal(err)
	}
}

func TestWrittenTimeAtAClockChange(t *testing.T) {
	for _, c := range []struct{ zone, written, want string }{
		{"America/New_York", "2027-03-14T02:30", "2027-03-14T03:30:00-04:00"},
		{"Europe/Berlin", "2027-10-31T02:30", "2027-10-31T02:30:00+02:00"},
		{"America/Santiago", "2027-09-05", "2027-09-05T01:00:00-03:00"},
	} {
		zone, _ := schedule.LoadZone(c.zone)
		if got, err := ParseTime(c.written, zone); err != nil || got.Format(time.RFC3339) != c.want {
			t.Errorf("%s in %s: got %v, %v; want %s", c.written, c.zone, got, err, c.want)
		}
	}
}

func TestATypedWindowMustShowItsClock(t *testing.T) {
	for s, ok := range map[string]bool{"10-8": false, "9-12": false, "10:30-7:00": false, "7:00-10:30": true, "22-8": true, "10:30-07:00": true, "10pm-8am": true} {
		if _, err := ParseTypedWindow(s); (err == nil) != ok {
			t.Errorf("%s: got %v", s, err)
		}
	}
}

func TestParseWeekday(t *testing.T) {
	for s, want := range map[string]string{"Mon": "Monday", "thurs": "Thursday", "saturdays": "Saturday", "mo": "", "monkey": ""} {
		if day, err := ParseWeekday(s); (err != nil) != (want == "") || err == nil && day.String() != want {
			t.Errorf("%q: got %s, %v", s, day, err)
		}
	}
}
