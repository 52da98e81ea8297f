package obligation

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"keeptime/internal/base/yamlfile"
	"keeptime/internal/obligation/sentence"
	"keeptime/internal/schedule"
)

var monday = time.Date(2026, 4, 13, 9, 0, 0, 0, time.UTC)

var (
	tomorrow = april(14, 9)
)

func april(day, hour int) time.Time { return time.Date(2026, 4, day, hour, 0, 0, 0, time.UTC) }

var understood = map[string]draft{
	"Remind me to renew the TLS cert tomorrow":     {after: tomorrow, maxFires: 1, onceByDefault: true, message: "Reminder: renew the TLS cert"},
	"Remind me on Friday at 3pm to review PR #482": {after: april(17, 15), maxFires: 1, onceByDefault: true, message: "Reminder: review PR #482"},
	"remind me to stretch hourly for 2 days":       {after: april(13, 10), message: "Reminder: stretch", repeat: schedule.RepeatEvery(time.Hour), expires: april(15, 9)},
}

var refused = []string{
	"", "Remind me to call Ann", "Remind me tomorrow", "Tell me when it's Done", "Tell me when PR #482 is Done",
	"Tell me when PR #482 is merged and deployed", "Tell me when PR #482 is approved by Bob",
	"Tell me when PROJ-1 is Done and Released", "Remind me tomorrow if it rains",
	"Remind me to call next Friday",
	"Tell me if PROJ-1 is Done by Friday",
	"Nudge me daily if my sprint has more than 3 unstarted tickets", "Tell me when PROJ-1 is approved by Bob",
	"Tell me if PR 1 has not been reviewed for 2 days", "Tell me when my sprint is done",
}

func TestSentences(t *testing.T) {
	for typed, want := range understood {
		request, err := sentence.Parse(typed, monday)
		if diff := cmp.Diff(want, draftOfSentence(request, monday), cmp.AllowUnexported(draft{})); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", typed, err, diff)
		}
	}
	for _, typed := range refused {
		if got, err := sentence.Parse(typed, monday); err == nil {
			t.Errorf("%q was guessed to mean %+v", typed, got)
		}
	}
}

// FuzzSentence checks that whatever is understood makes a valid obligation, which can be read again once stored.
func FuzzSentence(f *testing.F) {
	for typed := range understood {
		f.Add(typed)
	}
	for _, c := range watchCases(f) {
		f.Add(c.typed)
	}
	for _, typed := range refused {
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		request, err := sentence.Parse(typed, monday)
		if err != nil {
			return
		}
		o, err := build(draftOfSentence(request, monday), Flags{}, monday)
		if err != nil {
			t.Fatalf("%q was understood as %+v, which is no obligation: %v", typed, request, err)
		}
		if o.err != nil {
			t.Fatalf("%q makes an invalid obligation: %v", typed, o.err)
		}
		stored, err := yamlfile.Marshal(o.node())
		if err != nil {
			t.Fatal(err)
		}
		file, err := yamlfile.Parse("stored", []byte(stored))
		if err != nil {
			t.Fatal(err)
		}
		if again := (reader{now: monday, strict: true}).read(file.Root()); again.err != nil {
			t.Fatalf("%q is stored as\n%s\nwhich cannot be read: %v", typed, stored, again.err)
		}
	})
}
