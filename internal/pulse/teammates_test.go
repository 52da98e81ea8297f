package pulse

import (
	"strings"
	"testing"
)

func TestTitlesAreNoHandle(t *testing.T) {
	for _, name := range []string{"Dr. Ann Lee", "Prof. Dr. Ann Lee", "Lee, Dr. Ann", "Dr.Ann Lee", "Dr.-Ing. Ann Lee", "Ms Ann Lee", "Ann Lee, MD"} {
		if got := firstName(name); got != "Ann" {
			t.Errorf("%q: got %q", name, got)
		}
	}
}

func TestSender(t *testing.T) {
	for _, c := range []struct {
		name, unusable string
		want           int
	}{
		{"", "", 1}, {"Ann Lee", "", 1}, {"Ann Lee-Smith", "", 1}, {"Ann L.", "", 1}, {"Ann Smith", "", 0},
		{"", "Ann Smith's files - pending.url", 2}, {"Ann Lee", "Ann Smith's files - pending.url", 1},
		{"", "Ann Lee's files - pending (1)", 1}, {"", "Bo Ek's files - pending (1)", 1},
	} {
		known := Team{Members: []Teammate{{Handle: "ann", DisplayName: "Ann Lee"}}, unusable: []string{c.unusable}}
		if got := known.sender("ann", c.name); len(got) != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestOnlyMacOSGetsItsAdvice(t *testing.T) {
	for goos, want := range map[string]bool{"darwin": true, "linux": false, "windows": false} {
		if got := strings.Contains(firstSteps(goos, "inbox"), "Always keep on this device"); got != want {
			t.Errorf("%s: got %t", goos, got)
		}
	}
}
