package output

import (
	"errors"
	"slices"
	"strings"
	"testing"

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
