package command

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"keeptime/internal/base/clock"
	"keeptime/internal/config"
	"keeptime/internal/obligation"
	"keeptime/internal/obligation/store"
	"keeptime/internal/schedule"
	"keeptime/internal/testhost"
)

var monday = time.Date(2026, 4, 13, 9, 0, 0, 0, time.UTC)

// checkerAt has no store, and no way to reach Jira.
func checkerAt(now time.Time) obligation.Checker {
	return obligation.Checker{Config: &config.Config{Zone: now.Location()}, Clock: clock.Clock{Fixed: now}, Env: []string{}}
}

// stored returns what a sentence stores without a question, or nil and the reason.
func stored(t *testing.T, typed string, now time.Time) (*store.Obligation, Fields, string) {
	t.Helper()
	meaning, err := Interpret(t.Context(), checkerAt(now), SentenceRequest{Sentence: typed})
	if err != nil {
		return nil, Fields{}, err.Error()
	}
	if meaning.Doubt != "" {
		return nil, Fields{}, meaning.Doubt
	}
	if len(meaning.Readings) != 1 {
		t.Fatalf("%q has %d readings and no doubt", typed, len(meaning.Readings))
	}
	o, err := create(meaning.Readings[0].Fields, now)
	if err != nil {
		t.Fatal(err)
	}
	return o, meaning.Readings[0].Fields, ""
}

func firingsOf(o *store.Obligation, now time.Time, count int) (shown []string) {
	for _, at := range o.NextFirings(now, count) {
		shown = append(shown, schedule.Show(at, now.Location()))
	}
	return shown
}

// asLabel writes what was stored as testdata/sentences.txt does, with as many firings as want has.
func asLabel(o *store.Obligation, f Fields, want string, now time.Time) string {
	if o.Condition.HasQuery() {
		label := "watch"
		for _, flag := range [][2]string{
			{"pr", value(f.PR)}, {"issue", value(f.Issue)}, {"repo", value(f.Repo)}, {"jira", value(f.Jira)}, {"reviewer", value(f.Reviewer)},
			{"base", value(f.Base)}, {"status", value(f.Status)}, {"when", value(f.When)}, {"whenever", value(f.Whenever)}, {"until", value(f.Until)},
		} {
			if flag[1] != "" {
				label += " --" + flag[0] + " " + flag[1]
			}
		}
		return label
	}
	times, _, _ := strings.Cut(want, " | ")
	count := strings.Count(times, ",") + 1
	firings := firingsOf(o, now, count+1)
	if strings.HasSuffix(times, "...") && len(firings) >= count {
		firings = append(firings[:count-1], "...")
	}
	return strings.ReplaceAll(strings.Join(firings, ", "), "2027-", "") + " | " + strings.TrimPrefix(o.Action.Message, "Reminder: ")
}

// With -v, this test and the next print how many sentences are stored with no question. One that is stored wrongly fails.
func TestLabelledSentences(t *testing.T) {
	testhost.NotShort(t)
	now := time.Date(2027, 3, 10, 9, 0, 0, 0, time.UTC)
	data, err := os.ReadFile("testdata/sentences.txt")
	if err != nil {
		t.Fatal(err)
	}
	var section string
	var everyday, worked int
	for line := range strings.Lines(string(data)) {
		typed, want, isRow := strings.Cut(strings.TrimSpace(line), " | ")
		if line[0] == '[' {
			section = typed
		}
		if !isRow || line[0] == '#' {
			continue
		}
		o, flags, why := stored(t, typed, now)
		if o == nil {
			t.Logf("%s asks: %s", typed, why)
		} else if got := asLabel(o, flags, want, now); got != want {
			t.Errorf("%s\n\tis stored as %s\n\twant %s", typed, got, want)
		}
		if section == "[everyday]" {
			everyday++
			if o != nil {
				worked++
			}
		}
	}
	requireMost(t, worked, everyday)
}

func requireMost(t *testing.T, worked, all int) {
	t.Helper()
	t.Logf("%d of %d everyday sentences just work", worked, all)
	if all == 0 || worked*100 < all*80 {
		t.Error("that is under 80%")
	}
}

// A language model wrote and labelled testdata/everyday-*.jsonl. They are said on Wednesday 2027-01-13 at 10:30 in Berlin.
func TestUntidySentencesAreRightOrAsk(t *testing.T) {
	testhost.NotShort(t)
	berlin, _ := schedule.LoadZone("Europe/Berlin")
	now := time.Date(2027, 1, 13, 10, 30, 0, 0, berlin)
	files, _ := filepath.Glob("testdata/everyday-*.jsonl")
	var all, worked int
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			var want struct {
				Say, Kind, Text string
				Fires           []string // the first firings
				Loose           string   // set if another time on the same days is right too
			}
			if err := json.Unmarshal([]byte(line), &want); err != nil {
				t.Fatal(err)
			}
			o, _, why := stored(t, want.Say, now)
			if want.Kind != "refuse" {
				all++
			}
			if o == nil {
				t.Logf("%s asks (%s): %s", want.Say, want.Kind, why)
				continue
			}
			worked++
			fires := firingsOf(o, now, max(2, len(want.Fires)))
			same := func(a, b string) bool { return a == b || want.Loose != "" && a[:10] == b[:10] }
			if !strings.Contains(o.Action.Message, want.Text) || !slices.EqualFunc(fires, want.Fires, same) {
				t.Errorf("%q: got %q at %v; want %s %q at %v", want.Say, o.Action.Message, fires, want.Kind, want.Text, want.Fires)
			}
		}
	}
	t.Logf("%d of %d need no question", worked, all)
	if worked*2 < all || all == 0 {
		t.Error("that is under half")
	}
}

// FuzzSentence checks that every reading makes a valid obligation, which can be read again once stored.
func FuzzSentence(f *testing.F) {
	f.Add("remind me tomorrow 8am to take 2 pills every 6 hours")
	f.Add(`remind me to watch "Friday Night Lights" next Friday at 8`)
	for _, c := range watchCases(f)[:10] {
		f.Add(c.typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		meaning, err := Interpret(t.Context(), checkerAt(monday), SentenceRequest{Sentence: typed})
		if err == nil && meaning.Doubt == "" && len(meaning.Readings) != 1 {
			t.Fatalf("%q has %d readings and no doubt", typed, len(meaning.Readings))
		}
		for _, reading := range meaning.Readings {
			c := withStore(t, "")
			reading.Fields.Repo = new("o/r")
			added, err := Add(t.Context(), c, reading.Fields)
			if err != nil {
				t.Fatal(err)
			}
			if again := entryOf(t, c, added.ID); again.Err != nil {
				t.Fatalf("%q is stored as an entry that cannot be read: %v", typed, again.Err)
			}
		}
	})
}
