package alert

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/delivery"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// failingSinceNine returns a world whose jobs have failed at nine, and whose readers know of that.
func failingSinceNine(t *testing.T, names ...string) *world {
	w := newWorld(t, names...)
	for _, job := range w.jobs {
		w.must(MarkAsTold(t.Context(), queueAt(job, 0), job, ranAt(0, adapters.Failed)))
	}
	return w
}

// digestsAfter calls Digest some time after nine, and returns the channel of each digest that then waits.
func (w *world) digestsAfter(later time.Duration, own string) (channels []string) {
	w.t.Helper()
	queue := delivery.Queue{Dir: w.dir}
	queue.Clock.Fixed = nine.Add(later)
	w.must(Digest(w.t.Context(), queue, own))
	waiting, _ := delivery.Waiting(w.dir)
	for _, m := range waiting {
		channels = append(channels, m.Channel)
	}
	slices.Sort(channels)
	return channels
}

func TestWhoseTickQueuesTheDigestAndWhen(t *testing.T) {
	const key, day = "k:a:sync", 24 * time.Hour
	removed := &state.Installed{Since: map[string]time.Time{key: nine}, Removed: []string{key}}
	for name, c := range map[string]struct {
		own       string
		later     time.Duration
		installed *state.Installed
		want      int
	}{
		"its own, too soon":         {own: key, later: day - time.Minute},
		"its own, a day later":      {own: key, later: day, want: 1},
		"its own, with no apply":    {own: key, later: day, installed: &state.Installed{}, want: 1},
		"a bystander lets it run":   {later: day},
		"a bystander, after that":   {later: day + ownRunFirst, want: 1},
		"not of a job that is gone": {later: 2 * day, installed: removed},
		"unless that still runs":    {own: key, later: 2 * day, installed: removed, want: 1},
	} {
		w := failingSinceNine(t, "sync")
		if c.installed != nil {
			w.must(state.InstalledFile(w.dir).Save(*c.installed))
		}
		if got := w.digestsAfter(c.later, c.own); len(got) != c.want {
			t.Errorf("%s: digests wait for %q", name, got)
		}
	}
}

func TestDigestsDoNotPileUpForADestinationThatIsDown(t *testing.T) {
	w := failingSinceNine(t, "sync")
	job := w.jobs[0]
	w.digestsAfter(24*time.Hour, job.Key)
	job.AlertOthers = []adapters.Delivery{{Channel: "team"}}
	w.must(MarkAsTold(t.Context(), queueAt(job, 25), job, ranAt(25, adapters.Failed)))
	if got := w.digestsAfter(49*time.Hour, job.Key); !slices.Equal(got, []string{"phone", "team"}) {
		t.Errorf("digests wait for %q", got)
	}
}

func TestADigestThatWasNeitherKeptNorSentStaysDue(t *testing.T) {
	w := failingSinceNine(t, "sync")
	job := w.jobs[0]
	t.Setenv(workspace.EnvVolume, job.Workspace) // so that there is no spare folder
	w.must(os.WriteFile(w.dir.State("queue"), nil, 0o600))
	if err := Digest(t.Context(), queueAt(job, 24), job.Key); err == nil {
		t.Error("it was lost in silence")
	}
	w.must(os.Remove(w.dir.State("queue")))
	if got := w.digestsAfter(25*time.Hour, job.Key); len(got) != 1 {
		t.Errorf("digests wait for %q", got)
	}
}

func TestADigestNamesEveryJobAndDescribesTheFirst(t *testing.T) {
	entries := make([]entry, mostDescribed+1)
	for i := range entries {
		entries[i] = entry{key: fmt.Sprint("k:a:job", i), told: told{Flapping: i == 0, Open: openFailure{Since: nine, Summary: "failed."}}}
	}
	got := digestText(entries, time.UTC)
	for _, want := range []string{fmt.Sprintf(", job%d.\n", mostDescribed), "✗ job0 failed. It is flapping.\n", "✗ job1 failed. Failing since 2027-01-04 09:00 UTC.\n"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
	if described := strings.Count(got, "✗"); described != mostDescribed {
		t.Errorf("it describes %d jobs", described)
	}
}
