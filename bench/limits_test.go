//go:build bench

package bench

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"keeptime/internal/testhost"
)

func limits(t *testing.T) {
	t.Run("early", func(t *testing.T) {
		refuse(t, "Refusing a store that is too large, or breaks a limit at its start", slices.Collect(maps.Values(testhost.PastLimits(16<<20)))...)
	})
	t.Run("scalars", func(t *testing.T) {
		refuse(t, "Refusing a 2 MiB store of a million scalars", "["+strings.Repeat("x,", 1<<20)+"]")
	})
	t.Run("late", func(t *testing.T) {
		const entry = "- id: ob-20270104-%d\n  name: w\n  condition: {type: time, after: 2099-01-01}"
		many, long := lines(190_000, entry), lines(40_000, entry+"\n  note: "+strings.Repeat("x", 290))
		tooDeep := "- " + strings.Repeat("[", 101) + strings.Repeat("]", 101)
		refuse(t, "Refusing a 15 MB store that nests too deep at its end", many+tooDeep, long+tooDeep)
	})
}

// refuse reports the worst time and memory among the stores.
func refuse(t *testing.T, work string, stores ...string) {
	d := newSandbox(t)
	var slowest, largest float64
	for _, content := range stores {
		d.write("store.yaml", content)
		slowest = max(slowest, d.time(3, "", "sh -c 'obligations-check --file store.yaml | grep -q limit'"))
		largest = max(largest, d.memory("", "obligations-check --file store.yaml"))
	}
	report(work, fmt.Sprintf("%.0f ms, %.0f MB", slowest, largest), "1 s, 100 MB", slowest <= 1000 && largest <= 100)
}
