package foreign

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAShellLineLosesAllThatMatchesItsEnding(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{"a", "1", "2", "&", ">", "#", " ", "\t", "\n", "|", "/dev/null"}))
	rapid.Check(t, func(t *rapid.T) {
		line := strings.Join(pieces.Draw(t, "pieces"), "")
		for _, ending := range []*regexp.Regexp{afterCommand(), discarded()} {
			if got, want := shellLine([]string{"sh", "-c", line}, ending), ending.ReplaceAllString(line, ""); got != want {
				t.Fatalf("%q gave %q, want %q", line, got, want)
			}
		}
	})
}
