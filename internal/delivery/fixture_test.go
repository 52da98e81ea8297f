package delivery

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/clock"
	"keeptime/internal/base/safefile"
	"keeptime/internal/owner"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

var (
	noon   = time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)
	toTeam = adapters.Delivery{Channel: "team"}
)

// fixture is a queue whose host sends on every channel, and remembers what it is given.
type fixture struct {
	Queue
	t    *testing.T
	host *fakeHost
}

type fakeHost struct {
	adapters.Gateway
	answer   func(text string) error // nil accepts everything
	requests int
	accepted []string
}

func (h *fakeHost) Send(_ context.Context, _ adapters.Delivery, text string) error {
	h.requests++
	if h.answer != nil {
		if err := h.answer(text); err != nil {
			return err
		}
	}
	h.accepted = append(h.accepted, text)
	return nil
}

func (*fakeHost) Literal(text string) string { return text }

func newFixture(t *testing.T) *fixture {
	f := &fixture{Queue{Dir: workspace.Dir(t.TempDir()), Clock: clock.Clock{Fixed: noon}}, t, &fakeHost{}}
	f.Senders = func() Senders { return Senders{Host: f.host} }
	t.Cleanup(func() {
		for spare := range state.Spares(f.Dir, false) {
			_ = os.RemoveAll(spare)
		}
	})
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// withOwner gives the workspace an owner on the channel "dm", who is quiet from 22:00 to 08:00.
func (f *fixture) withOwner() *fixture {
	f.must(owner.SetAlertRoute(f.Dir, state.Route{Delivery: adapters.Delivery{Channel: "dm", To: "me"}, Zone: "UTC", Quiet: "22:00-08:00"}))
	return f
}

func (f *fixture) write(path, content string) {
	f.must(safefile.Write(f.Dir.State(path), []byte(content)))
}

func (f *fixture) post(kind Kind, texts ...string) {
	f.t.Helper()
	for _, text := range texts {
		f.must(f.Add(f.t.Context(), Message{Kind: kind, Job: "job", Delivery: toTeam, Text: text, Queued: f.now()}))
	}
}

// flushAt sends at a time after noon.
func (f *fixture) flushAt(later time.Duration) Flushed {
	f.t.Helper()
	f.Clock.Fixed = noon.Add(later)
	flushed, err := f.Flush(f.t.Context())
	f.must(err)
	return flushed
}

// expect checks all that has been accepted, and what waits. Each is a list of texts with | between them.
func (f *fixture) expect(accepted, waiting string) {
	f.t.Helper()
	messages, _ := Waiting(f.Dir)
	var texts []string
	for _, m := range messages {
		texts = append(texts, m.Unsent())
	}
	if a, w := strings.Join(f.host.accepted, "|"), strings.Join(texts, "|"); a != accepted || w != waiting {
		f.t.Errorf("accepted %q and waiting %q, want %q and %q", a, w, accepted, waiting)
	}
}

// failOn answers with an error to each text that has the word in it.
func failOn(word string, err error) func(string) error {
	return func(text string) error {
		if strings.Contains(text, word) {
			return err
		}
		return nil
	}
}
