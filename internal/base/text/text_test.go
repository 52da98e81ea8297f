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
		"a: é\n", "\uFEFFa: é\r\n", "\xff\xfea\x00:\x00 \x00\xe9\x00\r\x00\n\x00", "\xfe\xff\x00a\x00:\x00 \x00\xe9\x00\n", "a\x00:\x00 \x00\xe9\x00\n\x00",
	} {
		content, encoding, err := Decode([]byte(saved))
		if content != "a: é\n" || err != nil || !bytes.Equal(encoding.Encode(content), []byte(saved)) {
			t.Errorf("%q: read %q, %v and wrote %q", saved, content, err, encoding.Encode(content))
		}
	}
	if _, _, err := Decode([]byte("a: b\nc: \xe9\n")); err == nil || err.Error() != "line 2 is not UTF-8 text; save the file as UTF-8" {
		t.Errorf("Latin-1 gave %v", err)
	}
}

func TestUTF16IsReadAndSavedInEitherOrder(t *testing.T) {
	for _, saved := range []string{
		"a\x00\x3d\xd8\x00\xde", "\xff\xfea\x00\x3d\xd8\x00\xde", "\x00a\xd8\x3d\xde\x00", "\xfe\xff\x00a\xd8\x3d\xde\x00",
	} {
		content, encoding, err := Decode([]byte(saved))
		if content != "a😀" || err != nil || string(encoding.Encode(content)) != saved {
			t.Errorf("%q: read %q, %v and wrote %q", saved, content, err, encoding.Encode(content))
		}
	}
}

func TestDamagedUTF16(t *testing.T) {
	for saved, want := range map[string]string{"a\x00\x3d\xd8": "a\uFFFD", "a\x00\x3d\xd8b\x00": "a\uFFFDb", "\x00a\xde\x00\x00b": "a\uFFFDb"} {
		if content, _, err := Decode([]byte(saved)); content != want || err != nil {
			t.Errorf("%q: read %q, %v; want %q", saved, content, err, want)
		}
	}
	for saved, want := range map[string]string{
		"\xff\xfea":           "its UTF-16 text is cut short",
		"a\x00\n\x00\x00\x00": "line 2 is not UTF-8 text; save the file as UTF-8",
	} {
		if _, _, err := Decode([]byte(saved)); err == nil || err.Error() != want {
			t.Errorf("%q: got %v; want %q", saved, err, want)
		}
	}
}

func TestPrintableLeavesNothingForATerminalToObey(t *testing.T) {
	if got := Printable("a\x1b[2Jb\u009b0mc\a\u202ed\r\ne\rf\tg"); got != "abcd\ne\nf\tg" {
		t.Errorf("got %q", got)
	}
}
