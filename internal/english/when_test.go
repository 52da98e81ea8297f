package english

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"keeptime/internal/english/grammar"
	"keeptime/internal/schedule"
)

var (
	berlin, _ = schedule.LoadZone("Europe/Berlin")
	wednesday = time.Date(2026, 1, 14, 10, 30, 0, 0, berlin)
)

func show(t time.Time) string { return strings.TrimPrefix(schedule.Show(t, berlin), "2026-") }

// showRequest writes a request as testdata/times.txt does.
func showRequest(r Request) string {
	parts := []string{show(r.After), strings.Join(r.Repeat.Crons, "; "), r.Repeat.Zone}
	add := func(isSaid bool, part ...any) {
		if isSaid {
			parts = append(parts, fmt.Sprint(part...))
		}
	}
	add(r.Repeat.Every > 1, "/", r.Repeat.Every, " ", r.Repeat.Period)
	add(r.Cadence != 0, "each ", r.Cadence)
	add(r.Lifetime != 0, "for ", r.Lifetime)
	add(!r.Until.IsZero(), "until ", show(r.Until))
	add(r.Times != 0, "x", r.Times)
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

func readingsOf(phrase string) string {
	words := grammar.Split(phrase)
	when := ReadWhen(words, wednesday)
	if len(when.Said()) < len(words) || !when.IsComplete() {
		return "no time"
	}
	var readings []string
	for _, reading := range when.Readings() {
		if r, err := reading.Resolve(DayMorning); err == nil {
			readings = append(readings, showRequest(r))
		}
	}
	if len(readings) == 0 {
		return "refused"
	}
	return strings.Join(readings, " or ")
}

func TestReadings(t *testing.T) {
	data, err := os.ReadFile("testdata/times.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		phrase, want, isRow := strings.Cut(strings.TrimSpace(line), " | ")
		if isRow && line[0] != '#' && readingsOf(phrase) != want {
			t.Errorf("%s | %s\n\twant %s", phrase, readingsOf(phrase), want)
		}
	}
}

func TestWhatAWhenNames(t *testing.T) {
	for phrase, want := range map[string]string{
		"by Friday": "deadline days", "in 2 hours": "distance clock", "in 2 days": "distance", "next week": "days", "at 3": "clock",
		"daily": "repeats plain", "daily at 3": "repeats clock", "daily starting at 3": "repeats", "hourly": "repeats", "every March": "repeats",
		"daily except Sunday": "repeats",
	} {
		w := ReadWhen(grammar.Split(phrase), wednesday)
		for name, got := range map[string]bool{
			"deadline": w.IsDeadline(), "distance": w.IsDistance(), "clock": w.HasClock(), "days": w.HasDays(), "repeats": w.Repeats(), "plain": w.PlainInterval() != 0,
		} {
			if got != strings.Contains(want, name) {
				t.Errorf("%s: %s is %t", phrase, name, got)
			}
		}
	}
}

func TestIsTimeWord(t *testing.T) {
	for want, words := range map[bool]string{
		true:  "friday's 5jan week thrusday tomorrw 9:30 q2 pst teatime soon evenings quarterly sat/sun x5",
		false: "may sun sat second call sandy 482 m money",
	} {
		for word := range strings.FieldsSeq(words) {
			if IsTimeWord(word) != want {
				t.Errorf("%s: want %t", word, want)
			}
		}
	}
}
