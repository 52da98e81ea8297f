package text

import (
	"bytes"
	"errors"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestParseDuration(t *testing.T) {
	for s, want := range map[string]time.Duration{
		"90m": 90 * time.Minute, "1d": Day, "2w": 14 * Day, "1h30m": 90 * time.Minute, "1.5H": 90 * time.Minute,
		" 2 hours ": 2 * time.Hour, "1 day 6 hrs": 30 * time.Hour, "PT2H": 2 * time.Hour, "P1DT30M": Day + 30*time.Minute, "0": 0, "250ms": 250 * time.Millisecond,
		"1H30M": 90 * time.Minute, "PT1M": time.Minute, "5 MIN": 5 * time.Minute, "1h 30m": 90 * time.Minute, ".5d": 12 * time.Hour,
	} {
		if got, err := ParseDuration(s); got != want || err != nil {
			t.Errorf("%q: got %s, %v; want %s", s, got, err, want)
		}
	}
	for _, s := range []string{
		"", "10", "h", "-1h", "1 month", "P1M", "1,5h", "1:30", "99999999999999999999d", "1e9s",
		"1 30m", "1 0 s", "1h 30", "1h3 0m", "1m s", "1.2.3h", "1.h", "30m1h", "1h1h", "P", "PT", "P2H", "PT1D", "P1DT", "0.0001s",
	} {
		if got, err := ParseDuration(s); err == nil {
			t.Errorf("%q was read as %s", s, got)
		}
	}
}

func TestWhatMayBeMonthsIsRefused(t *testing.T) {
	for _, s := range []string{"1M", "3 M", "1.5M", "1M2d", "1M30S", "P1M", "P1M2D", "1mo", "2 Months"} {
		if got, err := ParseDuration(s); !errors.Is(err, ErrMonths) {
			t.Errorf("%q: got %s, %v", s, got, err)
		}
	}
}

// Stores and crontab lines hold durations as Duration writes them.
func TestAWrittenDurationReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := time.Duration(rapid.Int64Range(0, longestDuration.Milliseconds()).Draw(t, "ms")) * time.Millisecond
		if got, err := ParseDuration(Duration(want)); got != want || err != nil {
			t.Fatalf("%s reads as %s, %v", Duration(want), got, err)
		}
	})
}

func TestFilesAreSavedAsTheyWereFound(t *testing.T) {
	for _, saved := range []string{
		"a😀\n", "a😀\r\n", "\uFEFFa😀\r\n", "\xff\xfea\x00\x3d\xd8\x00\xde\r\x00\n\x00", "\xfe\xff\x00a\xd8\x3d\xde\x00\x00\n",
	} {
		content, encoding, err := Decode([]byte(saved))
		if content != "a😀\n" || err != nil || !bytes.Equal(encoding.Encode(content), []byte(saved)) {
			t.Errorf("%q: read %q, %v and wrote %q", saved, content, err, encoding.Encode(content))
		}
	}
}

func TestMixedLineEndsAreSavedAsMostOfThemWere(t *testing.T) {
	for saved, want := range map[string]string{"": "", "a\rb": "a\nb", "a\r\nb\n": "a\nb\n", "a\r\nb\nc\r\n": "a\r\nb\r\nc\r\n"} {
		content, encoding, err := Decode([]byte(saved))
		if got := string(encoding.Encode(content)); got != want || err != nil {
			t.Errorf("%q is saved as %q, %v", saved, got, err)
		}
	}
}

func TestWhatIsNotTextIsRefused(t *testing.T) {
	for _, saved := range []string{"a: b\nc: \xe9\n", "\uFEFFa\n\xe9", "\n\x00a\x00", "\xff\xfea\x00\n\x00\x00\x00"} {
		if _, _, err := Decode([]byte(saved)); err == nil || err.Error() != "line 2 is not UTF-8 text; save the file as UTF-8" {
			t.Errorf("%q gave %v", saved, err)
		}
	}
}

func TestPrintableLeavesNothingForATerminalToObey(t *testing.T) {
	if got := Printable("a\x1b[2Jb\u009b0mc\a\u202ed\r\ne\rf\tg"); got != "abcd\ne\nf\tg" {
		t.Errorf("got %q", got)
	}
}

func TestWording(t *testing.T) {
	hosts := []string{"crontab", "systemd", "at"}
	for _, c := range [][2]string{
		{OneLine(" a\n\tb "), "a b"}, {Prefix("> ", "a\nb\n"), "> a\n> b"},
		{Shorten("éé", 2), "éé"}, {Shorten("ééé", 2), "é…"},
		{Count(1, "job"), "1 job"}, {Count(0, "job"), "0 jobs"},
		{Size(2 << 20), "2 MiB"}, {Size(1536 << 10), "1536 KiB"}, {Size(1000), "1000 bytes"},
		{Duration(time.Hour), "1h"}, {Duration(90 * time.Minute), "1h30m"}, {Duration(10 * time.Second), "10s"},
		{Nearest("CRONTBA", hosts), "crontab"}, {Nearest("cronxyz", hosts), ""}, {Nearest("xy", hosts), ""},
		{Suggest("sytemd", hosts), `did you mean "systemd"?`}, {Suggest("launch", hosts), "use one of crontab, systemd, at"},
		{Inert(" media:/etc/x\na MEDIA:b"), ">  media:/etc/x\na MEDIA:b"}, {Inert("[[[reply]] ![a](b)"), "[ [ [reply]] ! [a](b)"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestValuesAsPeopleTypeThem(t *testing.T) {
	if got, err := Choose(" Run-Skill", "notify", "run_skill"); got != "run_skill" || err != nil {
		t.Errorf("chose %q, %v", got, err)
	}
	if got, err := Choose("skill", "notify", "run_skill"); err == nil {
		t.Errorf("chose %q", got)
	}
	for s, want := range map[string]int{"0": 0, "010": 10, "3.0": 3, "-1": -1, "1.5": -1, "": -1} {
		if got, err := ParseCount(s); (err != nil) != (want < 0) || got != max(0, want) {
			t.Errorf("%q: got %d, %v", s, got, err)
		}
	}
	for s, want := range map[string]bool{"Yes": true, "on": true, "OFF": false, "0": false, "maybe": false} {
		if got, err := ParseBool(s); got != want || (err != nil) != (s == "maybe") {
			t.Errorf("%q: got %t, %v", s, got, err)
		}
	}
}
