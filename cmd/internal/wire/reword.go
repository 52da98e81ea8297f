package wire

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"keeptime/internal/base/child"
	"keeptime/internal/base/clock"
	"keeptime/internal/delivery"
	"keeptime/internal/workspace"
)

// RewordCommand is the hidden command of obligations-check that reads a Nudge from stdin, and prints it as it should
// be now. The other programs call it, so that they need not link what it takes to ask GitHub.
const RewordCommand = "reword"

// Nudge is a message that was held overnight. Its Text is "" once its cause has gone.
type Nudge struct {
	Cause delivery.Cause `json:"cause"`
	Text  string         `json:"text"`
}

// rewordNudge returns what a held nudge should say now. If anything fails, that is its old text, so it is still sent.
func rewordNudge(ctx context.Context, dir workspace.Dir, now clock.Clock, cause delivery.Cause, old string) string {
	cfg := ValidConfig(dir)
	if cfg == nil {
		return old
	}
	program, err := cfg.Find(workspace.Obligations)
	if err != nil {
		return old
	}
	argv := []string{program, RewordCommand, "--json", "--workspace", string(dir)}
	if !now.Fixed.IsZero() {
		argv = append(argv, "--now", now.Fixed.Format(time.RFC3339))
	}
	nudge := Nudge{cause, old}
	input, _ := json.Marshal(nudge) // it holds only strings
	output, err := child.Output(ctx, child.Command{Argv: argv, Stdin: bytes.NewReader(input)})
	if err != nil || json.Unmarshal(output, &nudge) != nil {
		return old
	}
	return nudge.Text
}
