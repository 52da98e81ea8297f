package obligation

import (
	"slices"
	"strings"
	"testing"

	"keeptime/internal/english/sentence"
	"keeptime/internal/language"
)

func TestTranslateMessage(t *testing.T) {
	for stored, want := range map[string]string{
		"PR #482 has been merged.":                               "PR #482 влит.",
		"PR #482 still waiting for review. Nudge reviewer?":      "PR #482 всё ещё ждёт ревью. Напомнить ревьюеру?",
		"PROJ-1 has been moved to Done!":                         "PROJ-1 переведён в статус Done!",
		"PROJ-1 is In Review and is assigned to you. {about}":    "PROJ-1 в статусе In Review и назначен вам. {about}",
		"Reminder: deploy. Now. PR #4 has been merged. {about}":  "Напоминание: deploy. Now. PR #4 влит. {about}",
		"{count} sprint tickets are in Review.":                  "Задач спринта в статусе Review: {count}.",
		"Reminder: tell Bob that it has been merged, 100% sure.": "Напоминание: tell Bob that it has been merged, 100% sure.",
		"PROJ-1 is blocked by Bob.":                              "PROJ-1 is blocked by Bob.",
		"PR #482 has been merged and Bob owes me lunch.":         "PR #482 has been merged and Bob owes me lunch.",
	} {
		if got := translateMessage(language.Russian, stored); got != want {
			t.Errorf("%q became %q, want %q", stored, got, want)
		}
		if got := translateMessage(language.English, stored); got != stored {
			t.Errorf("%q became %q in English", stored, got)
		}
	}
}

func TestEveryStateOnGitHubIsTranslated(t *testing.T) {
	for _, state := range gitHubStates {
		for _, words := range []string{state.reached, state.awaited, state.left} {
			if _, found := language.Russian.Translate(words, stateWords); !found && words != "" {
				t.Errorf("%q is missing from stateWords", words)
			}
		}
	}
}

func TestEveryNarrowedStateIsTranslated(t *testing.T) {
	for _, name := range slices.Concat(byReviewer.states, byBase.states) {
		state := stateOnGitHub(sentence.Test{State: name, Value: "xyz"}, false)
		for _, words := range []string{state.reached, state.awaited, state.left} {
			said, _ := translateStates(language.Russian, []string{words}, true)
			if strings.ContainsAny(said, "aeiou") {
				t.Errorf("%q became %q", words, said)
			}
		}
	}
}
