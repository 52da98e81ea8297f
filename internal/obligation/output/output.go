// Package output renders the results of the check and of the commands for a terminal, a chat or a script.
package output

import (
	"fmt"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/obligation"
	"keeptime/internal/obligation/calendar"
	"keeptime/internal/obligation/command"
)

const (
	noneActive = "No active obligations."
	someLost   = "Obligations are missing."
)

// Style says for whom, and of what kind of call, a result is rendered.
type Style struct {
	DryRun       bool
	AtTerminal   bool
	ManyProjects bool
}

func (s Style) verb(done, dryRun string) string {
	if s.DryRun {
		return dryRun
	}
	return done
}

// Checked renders a check. others are the projects to point at, for a person who may be in the wrong folder.
func (s Style) Checked(r obligation.Report, others []command.OtherProject, err error) cli.Result {
	if r.Inactive != "" {
		return cli.Result{Summary: r.Inactive + " is no longer active; nothing to check."}
	}
	r.Events = cli.List(r.Events)
	result := cli.Result{Warnings: r.Warnings, BareWarnings: true, Warned: r.Failed > 0, Data: r}
	for _, e := range r.Events {
		result.Details = append(result.Details, e.String())
	}
	result.Details = append(result.Details, otherProjects(others)...)
	counts := fmt.Sprint(r.Fired, " fired")
	if r.Failed > 0 {
		counts += fmt.Sprintf(", %d failed", r.Failed)
	}
	if r.Archived > 0 {
		counts += fmt.Sprintf(", %d archived", r.Archived)
	}
	switch {
	case r.Checked+r.Archived > 0:
		result.Summary = fmt.Sprintf("Checked %s: %s.", text.Count(r.Checked, "obligation"), counts)
	case r.Lost:
		result.Summary = someLost
	case err == nil:
		result.Summary = noneActive
	}
	if s.DryRun && result.Summary != "" {
		result.Summary += " Nothing was written or run."
	}
	return result
}

// Answered renders what came of approving or declining an action.
func (s Style) Answered(r obligation.Report, err error) cli.Result {
	result := s.Checked(r, nil, err)
	if err == nil {
		result.Summary, result.Details = strings.Join(result.Details, "\n"), nil
	}
	return result
}

// Finished renders the result of command.Finish.
func (s Style) Finished(e command.Ended, err error) cli.Result {
	ids, result := ended(s.verb("Finished", "Would finish"), e, err)
	result.Data = struct {
		Done []string `json:"done"`
	}{ids}
	return result
}

// Cancelled renders the result of command.Cancel.
func (s Style) Cancelled(e command.Ended, err error) cli.Result {
	ids, result := ended(s.verb("Cancelled", "Would cancel"), e, err)
	result.Data = struct {
		Cancelled []string `json:"cancelled"`
	}{ids}
	return result
}

func ended(verb string, e command.Ended, err error) (ids []string, result cli.Result) {
	var lines []string
	for _, o := range e.Obligations {
		ids = append(ids, o.ID)
		lines = append(lines, text.Inert(fmt.Sprintf("%s obligation %s (%s).", verb, o.ID, o.Name)))
		for _, name := range o.Waiting {
			lines = append(lines, fmt.Sprintf("A message from it is already waiting, and can still be sent; to drop it, run `remind discard %s`.", name))
		}
	}
	if len(lines) == 0 && err == nil {
		lines = []string{noneActive}
	}
	return cli.List(ids), cli.Result{Summary: strings.Join(lines, "\n"), Warnings: e.Warnings}
}

// Calendar prints the file as it is, and any warnings on stderr.
func (Style) Calendar(file calendar.File, err error) cli.Result {
	if err != nil {
		return cli.Result{}
	}
	result := cli.Result{Summary: text.Count(file.Events, "event") + ".", Warnings: file.Warnings, File: file.Content, Data: file}
	if len(file.Warnings) > 0 {
		result.Stderr = new(strings.Join(file.Warnings, "\n") + "\n")
	}
	return result
}
