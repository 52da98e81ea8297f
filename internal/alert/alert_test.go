package alert

import (
	"slices"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/clock"
	"keeptime/internal/delivery"
	"keeptime/internal/workspace"
)

func TestAJobThatItsHostHasDisabledIsToldOnceADay(t *testing.T) {
	dir, failed := workspace.Dir(t.TempDir()), time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)
	job := adapters.Job{Key: "keeptime:main:sync", Workspace: string(dir)}
	job.Alert, job.AlertAfter = adapters.Delivery{Channel: "phone"}, 20 // more failures than the host allows
	state := adapters.State{Last: &adapters.Run{Started: failed, Outcome: adapters.Failed}, Failures: 10, AutoDisabled: true}
	var told []int
	for hour := range 50 {
		courier := delivery.Queue{Dir: dir, Clock: clock.Clock{Fixed: failed.Add(time.Duration(hour) * time.Hour)}}
		if _, err := Update(t.Context(), courier, job, state); err != nil {
			t.Fatal(err)
		}
		waiting, _ := delivery.Waiting(dir)
		for _, m := range waiting {
			told = append(told, hour)
			if _, err := courier.Discard(t.Context(), m.Name()); err != nil || !strings.Contains(m.Text, "disabled") {
				t.Errorf("%v: %s", err, m.Text)
			}
		}
	}
	if !slices.Equal(told, []int{0, 24, 48}) {
		t.Errorf("told at hours %v", told)
	}
}
