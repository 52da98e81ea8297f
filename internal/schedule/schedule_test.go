package schedule

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func instant(t testing.TB, s string) time.Time {
	t.Helper()
	at, err := time.Parse(time.RFC3339, s)
	if err != nil {
		t.Fatal(err)
	}
	return at
}

// The table was generated, and keeps the cases on which croner (OpenClaw's scheduler) and a brute-force scan agree.
func TestNextAgreesWithOpenClaw(t *testing.T) {
	data, err := os.ReadFile("testdata/next-fire.tsv")
	if err != nil {
		t.Fatal(err)
	}
	rows := strings.Split(strings.TrimSpace(string(data)), "\n")[1:]
	if len(rows) != 199 {
		t.Fatalf("read %d cases", len(rows))
	}
	for _, row := range rows {
		checkSlots(t, strings.Split(row, "\t"))
	}
}

func checkSlots(t *testing.T, row []string) {
	t.Helper()
	s, err := Parse(row[0], row[1])
	if err != nil {
		t.Errorf("%v: %v", row, err)
		return
	}
	at := instant(t, row[2])
	for _, want := range row[3:] {
		at = s.Next(at)
		if !at.Equal(instant(t, want)) {
			t.Errorf("%v: got %s, want %s", row[:3], at.UTC(), want)
		}
	}
}

func TestDaylightSaving(t *testing.T) {
	for _, row := range [][]string{
		{"30 2 * * *", "Europe/Berlin", "2026-03-28T12:00:00Z", "2026-03-29T01:30:00Z", "2026-03-30T00:30:00Z"},
		{"30 2,3 * * *", "Europe/Berlin", "2026-03-28T12:00:00Z", "2026-03-29T01:30:00Z", "2026-03-30T00:30:00Z"},
		{"30 2 * * *", "Europe/Berlin", "2026-10-24T12:00:00Z", "2026-10-25T00:30:00Z", "2026-10-26T01:30:00Z"},
		{"30 * * * *", "Europe/Berlin", "2026-10-25T00:00:00Z", "2026-10-25T00:30:00Z", "2026-10-25T01:30:00Z", "2026-10-25T02:30:00Z"},
		{"30 * * * *", "Europe/Berlin", "2026-03-29T00:00:00Z", "2026-03-29T00:30:00Z", "2026-03-29T01:30:00Z", "2026-03-29T02:30:00Z"},
		{"15 2 * * *", "Australia/Lord_Howe", "2026-10-03T00:00:00Z", "2026-10-03T15:45:00Z", "2026-10-04T15:15:00Z"},
		{"0 0 * * *", "America/Santiago", "2026-09-05T12:00:00Z", "2026-09-06T04:00:00Z", "2026-09-07T03:00:00Z"},
		{"0 0 29 2 *", "Europe/Berlin", "2096-03-01T00:00:00Z", "2104-02-28T23:00:00Z"},
		{"0 12 31 12 *", "Europe/Berlin", "2040-01-01T00:00:00Z", "2040-12-31T11:00:00Z", "2041-12-31T11:00:00Z"},
	} {
		checkSlots(t, row)
	}
}

func TestRefusalsGiveAWorkingSpelling(t *testing.T) {
	for expr, want := range map[string]string{
		"0 9 */2 * 1": `"0 9 1-31/2 * 1"`, "0 9 1 * */2": `"0 9 1 * 0-6/2"`, "0 9 15W * *": "no W", "0 9 * * 1#6": "1 to 5",
		"0 22-6/2 * * *": "write 22,0,2,4,6", "0 9 * * 7-4": "write 0-4", "0 0 9 * * ?": `"0 9 * * *"`, "0 9 * * * 2027": "no seconds or year",
		"0 22-10 * * *": "22-23,0-10", "0 9 * * FRI-SUN": "5-6,0", "5/10 * * * *": "5-59/10", "0 9 ? * 1": "write *",
		"0 9 * * monday": "write mon", "0 0 30 2 *": "never fires", "0 0 31 4,6 *": "never fires", "*,foo * * * *": "* alone",
		"1-2-3 * * * *": "not a value", "99/5 * * * *": "not a value", "*/0 * * * *": "step", "*/90 * * * *": "every:",
		"@often": "@daily", "": "five fields", "60 * * * *": "0 to 59", "+1 * * * *": "not a value",
	} {
		if _, err := ParseCron(expr); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", expr, err, want)
		}
	}
}

func TestTheBoundsOfEachField(t *testing.T) {
	for expr, ok := range map[string]bool{
		"*/60 */24 */31 */12 *": true, "0 0 * * */7": true, "*/61 * * * *": false, "0 0 * * */8": false, "*/1 * * * *": true,
		"59 23 31 12 7": true, "0 24 * * *": false, "0 0 32 * *": false, "0 0 0 * *": false, "0 0 * 13 *": false, "0 0 * 0 *": false, "0 0 * * 8": false,
		"0 0 * * 1#0": false, "0 0 * * 1#1,1#5": true, "0 0 * * 8#1": false, "0 0 * * l": false, "0 0 * * 8l": false, "l * * * *": false, "0 0 1#1 * *": false,
		"5-5 * * * *": true, "5-60 * * * *": false, "0 0 29 2 *": true, "0 0 30 2 mon": true, "0 0 * * mo": false,
		"@every 1s": true, "@every 0s": false, "@every 1h from noon": false, "@at noon": false,
	} {
		if _, err := ParseCron(expr); (err == nil) != ok {
			t.Errorf("%s: got %v", expr, err)
		}
	}
}

func TestEvery(t *testing.T) {
	for interval, want := range map[time.Duration]string{
		time.Minute: "* * * * *", 15 * time.Minute: "*/15 * * * *", time.Hour: "0 * * * *", 2 * time.Hour: "0 */2 * * *",
		24 * time.Hour: "0 0 * * *", 0: "", 30 * time.Second: "@every 30s", 7 * time.Minute: "@every 7m",
		90 * time.Minute: "@every 1h30m", 5 * time.Hour: "@every 5h", 48 * time.Hour: "@every 48h",
	} {
		if cron, err := Every(interval); cron.String() != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q, %v; want %q", interval, cron, err, want)
		}
	}
}

func TestLoadZone(t *testing.T) {
	for name, want := range map[string]string{
		"europe/berlin": "Europe/Berlin", "America/New York": "America/New_York", "utc": "UTC",
		"Europe/Berln": `mean "Europe/Berlin"`, "Moscow": `mean "Europe/Moscow"`, "Local": "unknown", "": "unknown", "../etc/passwd": "unknown",
	} {
		zone, err := LoadZone(name)
		if err == nil && zone.String() != want || err != nil && (!strings.Contains(err.Error(), want) || !strings.Contains(want, "mean") && want != "unknown") {
			t.Errorf("%q: got %v, %v; want %s", name, zone, err, want)
		}
	}
}

// The rules, said another way: try every wall-clock minute, and take each one's first instant.
func TestSlotsMatchABruteForceScan(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		zone, _ := LoadZone(rapid.SampledFrom([]string{"Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "America/St_Johns"}).Draw(t, "zone"))
		cron, err := ParseCron(rapid.StringMatching(`(0|15,45|\*/20|[1-5]\d) (\d|0-3|\*/2|23,0,1) \* \* \*`).Draw(t, "cron"))
		if err != nil {
			t.Fatal(err)
		}
		_, change := time.Date(2027, time.Month(rapid.IntRange(1, 12).Draw(t, "month")), 1, 0, 0, 0, 0, zone).ZoneBounds()
		s, from, until := Schedule{Cron: cron, Zone: zone}, change.Add(-30*time.Hour), change.Add(30*time.Hour)
		var want, got []int64
		for wall := from.UTC().Add(-24 * time.Hour); wall.Before(until.Add(24 * time.Hour)); wall = wall.Add(time.Minute) {
			at := wall.Add(-offsetAt(from, zone))
			if later := wall.Add(-offsetAt(until, zone)); !at.Before(change) && !later.Before(change) {
				at = later
			}
			if slices.Contains(cron.minutes, wall.Minute()) && slices.Contains(cron.hours, wall.Hour()) && at.After(from) && !at.After(until) {
				want = append(want, at.Unix())
			}
		}
		for at := s.Next(from); !at.After(until); at = s.Next(at) {
			got = append(got, at.Unix())
		}
		if slices.Sort(want); !slices.Equal(got, slices.Compact(want)) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func FuzzParseCron(f *testing.F) {
	for _, seed := range []string{"30 2 * * mon-fri", "@daily", "*/5 1-3/2 29 feb *", "0 9 */2 * 1", "0 9 * * 7", "1-2-3 L ? # \n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, expr string) {
		s, err := Parse(expr, "Australia/Lord_Howe")
		if err != nil || s.Cron.kind != byFields { // the other kinds may have no next slot
			return
		}
		now := instant(t, "2026-10-03T15:00:00Z")
		again, err := Parse(s.Cron.String(), s.Zone.String())
		if next := s.Next(now); err != nil || !next.After(now) || !again.Next(now).Equal(next) || !s.Latest(now, next).Equal(next) {
			t.Fatalf("%q was accepted, but fires next at %s and reads back with %v", expr, next, err)
		}
	})
}
