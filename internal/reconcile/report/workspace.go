package report

import (
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/setup"
)

// Init says what `reconcile init` did.
func Init(done setup.Initialized, dryRun bool) cli.Result {
	var result cli.Result
	switch {
	case done.Existed:
		result.Summary = done.File + " is already there, and was left as it is."
	case dryRun:
		return cli.Result{Details: []string{done.Draft}, Summary: "Would write this to " + done.File + "."}
	default:
		result.Details = []string{"To be told when a job fails, run `reconcile alerts CHANNEL`."}
		result.Summary = fmt.Sprintf("Wrote %s (host %s, zone %s). Declare your jobs there, then run `reconcile plan`.", done.File, done.Host, done.Zone)
	}
	if done.RunsAgents && !done.Existed {
		result.Details = []string{"To give the agent its routine and its tools, and be told when a job fails, run `reconcile onboard`."}
	}
	if done.ZoneUnknown {
		result.Warnings = append(result.Warnings, "this machine does not name its time zone, so it is UTC; set `timezone:` if that is wrong")
	}
	if len(done.IgnoredFlags) > 0 {
		result.Warnings = append(result.Warnings, "keeptime.yaml says otherwise than "+strings.Join(done.IgnoredFlags, ", ")+", and was not changed; edit the file to change it")
	}
	result.Warnings = append(result.Warnings, errs.Messages(done.ProfileLeft)...)
	return result
}

// Validated says what `reconcile validate` found, apart from the blockers, which are its error. missing is what
// the jobs need and this machine lacks.
func Validated(file string, found reconcile.Validation, isValid bool) cli.Result {
	lacks := slices.Concat(found.Missing, found.MayMiss)
	result := cli.Result{Warnings: slices.Concat(found.Advice, found.Mistakes, lacks)}
	if found.FreshClone { // it may be on a machine that only checks the files
		result.Excused = slices.Concat(lacks, found.Unsent)
	}
	if !isValid {
		return result
	}
	if len(found.Suggestions) > 0 {
		result.Details = []string{text.Prefix("Tip: ", strings.Join(found.Suggestions, "\n"))}
		result.Data = struct {
			Suggestions []string `json:"suggestions"`
		}{found.Suggestions}
	}
	if found.ProfileIsLost() { // not a warning, because this is how every fresh clone looks
		result.Details = append(result.Details, "The reminder was not checked, because "+found.ProfileErr.Error()+".")
	}
	jobs := text.Count(len(found.Jobs), "job")
	if found.Elsewhere > 0 {
		jobs += fmt.Sprintf(", and %d for other machines", found.Elsewhere)
	}
	result.Summary = fmt.Sprintf("%s is valid: %s.", file, jobs)
	return result
}
