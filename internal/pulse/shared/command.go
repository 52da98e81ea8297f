package shared

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"keeptime/internal/base/child"
)

const (
	commandTimeout = 2 * time.Minute
	longestOutput  = 1 << 20
)

// Command is pulse.answer_command.
type Command struct {
	Argv []string
	Dir  string
	// DryRun keeps it from being run.
	DryRun bool
}

// commandInput is what the command reads.
type commandInput struct {
	Request Request         `json:"request"`
	Context json.RawMessage `json:"context"`
	// Candidates stand in for Context when no one project is certain.
	Candidates []json.RawMessage `json:"candidates,omitempty"`
}

// contextOf is the fields of an open project, and of any other its approved lines as a summary.
func (r Responder) contextOf(t Text) json.RawMessage {
	grant := r.store.Grants[t.Slug]
	if grant.Fields != nil {
		return grant.Fields
	}
	lines := grant.Lines
	if !grant.IsOpen {
		lines = grant.Dated(grant.Day)
	}
	encoded, _ := json.Marshal(map[string]string{"slug": t.Slug, "project": t.Slug, "summary": Join(lines)}) // it holds only text
	return encoded
}

func (r Responder) askCommand(ctx context.Context, request Request, about []Found, candidates []Text) (a Answer, err error) {
	if r.command.DryRun {
		return Answer{Status: Answered, Result: "(from pulse.answer_command)"}, nil
	}
	if len(about) > 0 {
		candidates = nil
	}
	given := commandInput{Request: request}
	for _, t := range candidates {
		given.Candidates = append(given.Candidates, r.contextOf(t))
	}
	for _, found := range about {
		given.Candidates = append(given.Candidates, r.contextOf(found.Text))
	}
	if len(about) == 1 {
		given.Context, given.Candidates = given.Candidates[0], nil
	}
	input, err := json.Marshal(given)
	if err != nil {
		return a, err
	}
	out, err := child.Output(ctx, child.Command{Argv: r.command.Argv, Dir: r.command.Dir, Stdin: bytes.NewReader(input), Timeout: commandTimeout, Limit: longestOutput})
	if err == nil {
		err = json.Unmarshal(out, &a)
	}
	if err == nil {
		err = a.complete()
	}
	if err != nil {
		return a, fmt.Errorf("pulse.answer_command: %w", err)
	}
	return a, nil
}
