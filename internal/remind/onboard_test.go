package remind

import (
	"os"
	"strings"
	"testing"

	"keeptime/internal/cli"
	"keeptime/internal/owner"
	"keeptime/internal/reconcile"
)

func (s scratch) useChat(given string, listed ...string) (cli.Result, error) {
	s.Settings.OwnerChats = listed
	return s.UseChat(s.t.Context(), given, func() (*reconcile.Reconciler, error) { return s.Reconciler, nil })
}

func TestTheOwnersChatIsNamedOrTheOnlyOne(t *testing.T) {
	s := newScratch(t)
	s.leaves(`failed true.* on ""`)(s.useChat(""))
	s.leaves(`failed true.* on ""`)(s.useChat("", "telegram:1", "slack:2"))
	s.leaves(`failed true.* on ""`)(s.useChat("12345"))
	s.leaves(`failed true.* on ""`)(s.useChat("down:1"))
	s.leaves(`failed false.* on "slack"`)(s.useChat("", "slack:2"))
	s.leaves(`failed false.* on "slack"`)(s.useChat("", "telegram:1")) // the owner has a channel, and keeps it
	if source, _ := os.ReadFile(s.Config.Dir.ConfigFile()); strings.Contains(string(source), "owner") {
		t.Errorf("a chat was listed that was refused, or was listed already:\n%s", source)
	}
	s.leaves(`failed false.* on "telegram"`)(s.useChat("Telegram:1", "slack:2"))
	if source, _ := os.ReadFile(s.Config.Dir.ConfigFile()); !strings.Contains(string(source), `channels: ["slack:2", "telegram:1"]`) {
		t.Errorf("the new chat is not beside the old:\n%s", source)
	}
}

func TestTheOwnerHearsOfChatsThatStayListed(t *testing.T) {
	for _, listed := range [][]string{nil, {"slack:2"}} {
		if result, err := newScratch(t).useChat("telegram:1", listed...); err != nil || strings.Contains(result.Summary, "still lists") != (listed != nil) {
			t.Errorf("with %q: got %q, %v", listed, result.Summary, err)
		}
	}
}

func TestOnlyAnOwnerWhoHasNotChosenGetsTheRecommendedRhythm(t *testing.T) {
	s, ctx := newScratch(t), t.Context()
	s.leaves(`failed false`)(s.useChat("telegram:1"))
	s.leaves(`^configured; failed false.* owner-reminder 0 9 `)(s.EnsureRhythm(ctx, "Asia/Tokyo"))
	if p, _ := owner.LoadProfile(s.Config.Dir); p.Zone != "Asia/Tokyo" || p.Quiet != recommendedQuiet {
		t.Errorf("got %+v", p)
	}
	s.leaves(`owner-reminder 30 10 `)(s.Confirm(ctx, Answers{At: []string{"10:30"}}))
	s.leaves(`failed false.* owner-reminder 30 10 `)(s.EnsureRhythm(ctx, ""))
	s.leaves(`^disabled`)(s.Stop(ctx, owner.Disabled, Watches{}))
	s.leaves(`^disabled; failed false.*;$`)(s.EnsureRhythm(ctx, ""))
}

func TestAnOwnerWhoHasNotAnsweredGetsTheRecommendedRhythm(t *testing.T) {
	s, ctx := newScratch(t), t.Context()
	s.Settings.OwnerChats = []string{"telegram:1"}
	s.leaves(`^awaiting-owner.* 1 open`)(s.Ask(ctx))
	s.leaves(`^configured; failed false.* 0 open.* owner-reminder 0 9 `)(s.EnsureRhythm(ctx, "UTC"))
}
