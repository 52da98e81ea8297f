package text

import "testing"

func TestAStoredDurationKeepsItsMeaning(t *testing.T) {
	for stored, want := range map[string]string{
		"30M": "30m", "1 30m": "2h10m", "30m1h": "1h30m", "1h 1H": "2h", "1.h": "1h", "0.1ms": "0s", "5 m in": "5m",
		"PT30M1H": "1h30m", "P1H": "1h", "P1DT": "24h", "2 Days": "48h", "1.5s": "1.5s",
		// These never were durations.
		"P1M": "P1M", "1mo": "1mo", "30": "30", "": "", "1.2.3h": "1.2.3h", "2027-01-01": "2027-01-01", "9999w": "9999w",
	} {
		if got := RespellDuration(stored); got != want {
			t.Errorf("%q gives %q, want %q", stored, got, want)
		}
	}
}
