package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gopkg.in/yaml.v3"
	"mvdan.cc/sh/v3/shell"

	"keeptime/internal/base/clock"
	"keeptime/internal/config"
	"keeptime/internal/obligation"
	"keeptime/internal/obligation/command"
	"keeptime/internal/obligation/store"
	"keeptime/internal/schedule"
	"keeptime/internal/workspace"
)

var (
	plainWords = strings.Fields(`call Ann buy milk Zoë’s café $120 50% a&b *.go #tag C:\tmp O'Neil <b> ` + "`id` $(id) 🎉 --force naïve 送る")
	timeWords  = []string{"at 8", "on Friday", "every 6 hours", "tomorrow", "June 3", "for 2 days", "it expires", "when PR 7 is merged", "GPT-6"}
	whens      = []string{
		"tomorrow at 3pm", "tomorrow at 6", "at 7", "in 90 minutes", "next Friday at 8", "on 3/4 at noon", "on June 3", "at 9am Tokyo time",
		"every day at 7", "every 2 hours for 2 days", "every other Friday at 4pm until December", "on weekdays at 9:45", "tomorrow at 2:30am",
	}
	conditions = []string{
		"when PR 74 in acme/app is merged into main", "if acme/app#7 is not approved by bob by Friday at 6", "daily until GPT-6 is released",
		"when acme/app#1 is closed or OPS-2 is Ready for QA", "whenever acme/app#3 is reviewed by ann",
	}
)

func rounds() int {
	if testing.Short() {
		return 20
	}
	return 150
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func someWords(r *rand.Rand, from []string) string {
	words := []string{"fetch"}
	for range 1 + r.IntN(4) {
		words = append(words, pick(r, from))
	}
	return strings.Join(words, " ")
}

// someChecker has an empty store, and a clock that is often just before daylight saving starts or ends.
func someChecker(t *testing.T, r *rand.Rand) obligation.Checker {
	t.Helper()
	zone, err := schedule.LoadZone(pick(r, []string{"UTC", "Europe/Berlin", "America/New_York", "Asia/Kolkata"}))
	if err != nil {
		t.Fatal(err)
	}
	day := pick(r, [][2]int{{3, 13}, {3, 27}, {10, 31}, {11, 7}, {1 + r.IntN(11), 1 + r.IntN(28)}})
	now := time.Date(2027, time.Month(day[0]), day[1], r.IntN(24), r.IntN(60), r.IntN(60), 0, zone)
	folder := t.TempDir()
	t.Setenv("HOME", folder)
	return obligation.Checker{
		Stores: []store.Store{{Path: filepath.Join(folder, "obligations.yaml")}}, Env: []string{},
		Config: &config.Config{Dir: workspace.Dir(folder), Zone: zone}, Clock: clock.Clock{Fixed: now},
	}
}

// addOne adds an obligation, and returns its times in words and the message that is in the file.
func addOne(t *testing.T, w obligation.Checker, flags command.Fields) (when, message string) {
	t.Helper()
	result, err := command.Add(t.Context(), w, flags)
	if err != nil {
		t.Fatalf("%+v: %v", flags, err)
	}
	var file []struct{ Action struct{ Message string } }
	data, err := os.ReadFile(w.Stores[0].Path)
	if err != nil {
		t.Fatal(err)
	}
	if err := yaml.Unmarshal(data, &file); err != nil {
		t.Fatal(err)
	}
	return result.When, file[len(file)-1].Action.Message
}

// flagsOf reads a command as a shell and `add` would.
func flagsOf(t *testing.T, line string) (flags command.Fields) {
	t.Helper()
	argv, err := shell.Fields(line, nil)
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	known := flags.Table()
	for pair := range slices.Chunk(argv[2:], 2) {
		i := slices.IndexFunc(known, func(f command.Field) bool { return "--"+f.Flag == pair[0] })
		if i < 0 || len(pair) < 2 {
			t.Fatalf("%s: %q is no flag with a value", line, pair)
		}
		*known[i].Value = &pair[1]
	}
	return flags
}

func TestTextComesBackUnchanged(t *testing.T) {
	r := rand.New(rand.NewPCG(21, 1))
	for range rounds() {
		w := someChecker(t, r)
		text := someWords(r, plainWords)
		said := text
		if r.IntN(2) == 0 { // in quotes, it may hold anything
			text = someWords(r, slices.Concat(plainWords, timeWords))
			said = `"` + text + `"`
		}
		form, when := pick(r, []string{"remind me %s to %s", "Remind me to %[2]s %[1]s.", "%s: %s"}), pick(r, whens)
		typed := fmt.Sprintf(form, when, said)
		meaning, err := command.Interpret(t.Context(), w, command.SentenceRequest{Sentence: typed})
		if err != nil || len(meaning.Readings) == 0 {
			t.Fatalf("%s at %s: %+v, %v", typed, w.Clock.Fixed, meaning, err)
		}
		for _, reading := range meaning.Readings {
			_, message := addOne(t, w, reading.Fields)
			if keepsTime := meaning.Doubt != "" && message == "Reminder: "+said+" "+when; message != "Reminder: "+text && !keepsTime {
				t.Errorf("%s: stored %q (%s)", typed, message, meaning.Doubt)
			}
		}
	}
}

func TestAPrintedCommandStoresTheReadingThatItNames(t *testing.T) {
	r := rand.New(rand.NewPCG(21, 2))
	printed := 0
	for range rounds() {
		w := someChecker(t, r)
		text := someWords(r, slices.Concat(plainWords, timeWords[:6]))
		typed := pick(r, []string{
			"remind me " + pick(r, whens) + " to " + text, "remind me to " + text + " " + pick(r, whens),
			"remind me to " + text + " " + pick(r, conditions),
		})
		meaning, err := command.Interpret(t.Context(), w, command.SentenceRequest{Sentence: typed})
		if err != nil || meaning.Doubt == "" {
			continue
		}
		result, _ := offerCommands(meaning, []string{"obligations-check", "add"})
		for lines := range slices.Chunk(result.Details, 2) {
			printed++
			when, message := addOne(t, w, flagsOf(t, lines[1]))
			// A watch with several parts words its message only when it fires.
			words, _, _ := strings.Cut(strings.TrimSuffix(message, " {about}"), "{found}")
			if !strings.HasPrefix(lines[0], when+": "+words) {
				t.Errorf("%s\n%s\n%s\nstored %s: %s", typed, lines[0], lines[1], when, message)
			}
		}
	}
	if printed < rounds()/2 {
		t.Errorf("only %d commands were printed", printed)
	}
}
