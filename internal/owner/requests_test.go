package owner

import (
	"testing"
	"time"

	"keeptime/internal/language"
)

func TestAReplyThatApprovesHasTheCodeIfOneIsNeeded(t *testing.T) {
	for code, want := range map[string]string{"": "Reply “approve a” or “decline a”.", "1f": "Reply “approve a code 1f” or “decline a”."} {
		if got := (Approval{ID: "a", Code: code}).HowToAnswer(language.English, true); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestARequestEndsOnlyOnce(t *testing.T) {
	r := Request{Status: Open}
	r.Close(Answered, noon)
	if r.Close(Cancelled, noon.Add(time.Hour)); r.Status != Answered || !r.ClosedAt.Equal(noon) {
		t.Errorf("got %+v", r)
	}
}
