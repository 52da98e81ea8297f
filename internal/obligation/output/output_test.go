package output

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"keeptime/internal/cli"
	"keeptime/internal/obligation"
	"keeptime/internal/obligation/command"
	"keeptime/internal/obligation/store"
)

func TestAListSuitsItsReader(t *testing.T) {
	listing := command.Listing{Obligations: []command.Listed{{Index: 1, ID: "ob-1"}, {ID: "ob-2", State: "sent"}}, Unscheduled: "no job"}
	for atTerminal, hint := range map[bool]string{true: "show|done|snooze|edit|cancel NUMBER", false: "-> check = Evaluate all obligations now"} {
		got := Style{AtTerminal: atTerminal}.Listed(listing, nil)
		if !strings.Contains(got.Text, hint+"\n\nClosed obligations (1):") || strings.Contains(got.Text, "no job") != atTerminal || got.Summary != "1 active obligation." {
			t.Errorf("at a terminal: %t; got %q", atTerminal, got.Text)
		}
	}
}

func TestBrokenNeverReadsAsQuiet(t *testing.T) {
	var s Style
	broken := errors.New("broken")
	for i, result := range []cli.Result{
		s.Listed(command.Listing{}, broken), s.Listed(command.Listing{Lost: true}, nil), s.Cancelled(command.Ended{}, broken),
		s.Checked(obligation.Report{}, nil, broken), s.Checked(obligation.Report{Lost: true}, nil, nil),
	} {
		if strings.Contains(result.Summary+result.Text, noneActive) {
			t.Errorf("case %d: %+v", i, result)
		}
	}
	if got := s.Checked(obligation.Report{Checked: 2, Failed: 1}, nil, nil); !got.Warned || got.Summary != "Checked 2 obligations: 0 fired, 1 failed." {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyObstaclesAreExcused(t *testing.T) {
	d := command.Detail{ID: "a", Entry: &store.Obligation{}, Warnings: []string{"stray"}, Obstacles: []string{"no job"}}
	got := Style{DryRun: true}.Added(d, nil)
	if !strings.HasPrefix(got.Text, "Would create") || len(got.Warnings) != 2 || !slices.Equal(got.Excused, d.Obstacles) {
		t.Errorf("got %+v", got)
	}
}

func TestTheLinesOfOneObligation(t *testing.T) {
	now := time.Date(2026, 4, 13, 9, 0, 0, 0, time.UTC)
	once := []time.Time{now}
	for want, d := range map[string]command.Detail{
		"When: \n  Expires: never\n  Cooldown: 1h, at most 1 fire": {Entry: &store.Obligation{Expiry: store.Expiry{Kind: store.Never}, Cooldown: time.Hour, MaxFires: new(1)}, NextFirings: once},
		"Next: Monday 13 April at 09:00; Monday":                   {Entry: &store.Obligation{}, NextFirings: []time.Time{now, now}},
		"Next check: none is scheduled":                            {Entry: &store.Obligation{}, NextFirings: once},
		"Next check: 2026-04-13 09:00 UTC":                         {Entry: &store.Obligation{}, NextFirings: once, NextCheck: now},
		"Next check: none, superseded by b":                        {Entry: &store.Obligation{Newer: &store.Obligation{ID: "b"}}, NextFirings: once},
		"Waiting for: approve it":                                  {Entry: &store.Obligation{}, Obligation: command.Listed{Pending: true}, Approve: "approve it"},
	} {
		d.Now, d.OwnerZone = now, time.UTC
		if got := (Style{}).Shown(d, nil).Text; !strings.Contains(got, want) {
			t.Errorf("want %q in\n%s", want, got)
		}
	}
}
