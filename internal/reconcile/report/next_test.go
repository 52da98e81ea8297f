package report

import (
	"slices"
	"strings"
	"testing"
	"time"

	"keeptime/internal/reconcile/status"
	"keeptime/internal/schedule"
)

func TestTimelineMarksTheCellsThatHoldARun(t *testing.T) {
	now := time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC)
	starts, _ := schedule.Parse("10 0,12 * * *", "UTC")
	lines := timeline(&status.Forecast{From: now, Until: now.AddDate(0, 0, 1), Jobs: []status.JobForecast{{Name: "twice", Starts: starts}}})
	want := []string{"twice", strings.Repeat("█"+strings.Repeat("·", 23), 2)}
	if len(lines) != 2 || !slices.Equal(strings.Fields(lines[1]), want) {
		t.Fatalf("got %q", lines)
	}
}
