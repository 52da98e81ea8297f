package crontab

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// governed lists each job with the RANDOM_DELAY and MAILTO that cronie would give it.
func governed(lines []string) (jobs [][3]string) {
	env := map[string]string{delayVariable: "0"}
	for _, line := range lines {
		if name, value := variable(line); name != "" {
			env[name] = value
		} else if _, _, isJob := cutSchedule(line); isJob {
			jobs = append(jobs, [3]string{line, env[delayVariable], env["MAILTO"]})
		}
	}
	return jobs
}

func TestOnlyOurLinesLoseTheirDelay(t *testing.T) {
	ours, _ := renderLine(testProgram, testJob())
	kinds := []string{
		ours, ours, "# " + ours, "@daily theirs", adoptedPrefix + "@daily old", "# note", "",
		"RANDOM_DELAY=30", `RANDOM_DELAY = "7"`, "RANDOM_DELAY=0", "MAILTO=a", "MAILTO=b",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var lines []string
		for range 1 + random.IntN(12) {
			lines = append(lines, kinds[random.IntN(len(kinds))])
		}
		want := governed(lines)
		for i := range want {
			if want[i][0] == ours {
				want[i][1] = "0"
			}
		}
		written := withDelaySettings(lines)
		if diff := cmp.Diff(want, governed(written)); diff != "" {
			t.Fatalf("%q:\n%s", written, diff)
		}
		if read := parseTable(strings.Join(written, "\n") + "\n"); !slices.EqualFunc(read.lines, lines, func(l line, text string) bool { return l.text == text }) || read.delayIsStale {
			t.Fatalf("%q is read back as %+v", written, read)
		}
	}
}
