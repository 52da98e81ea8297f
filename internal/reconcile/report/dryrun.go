package report

import (
	"strings"

	"keeptime/internal/base/errs"
	"keeptime/internal/cli"
	"keeptime/internal/reconcile/control"
)

// dryRun shows what a run would start. It names the variables, and shows no value.
func dryRun(job control.Found) cli.Result {
	variables, err := job.VariableNames()
	rows := actionRows(job.Job)
	if len(job.Command) > 0 {
		rows = append(rows, []string{"Variables:", strings.Join(variables, " ")})
	}
	return cli.Result{
		Details:  cli.Table(append(rows, []string{"Time limit:", timeLimit(job.Job)})),
		Warnings: append(job.Warnings, errs.Messages(err)...),
		Summary:  "Would run " + job.Name + ".",
		Data: struct {
			Command   []string `json:"command,omitempty"`
			Prompt    string   `json:"prompt,omitempty"`
			Dir       string   `json:"dir,omitempty"`
			TimeoutMS int64    `json:"timeout_ms"`
			Variables []string `json:"variables"`
		}{job.Command, job.Prompt, job.Dir, job.Timeout.Milliseconds(), cli.List(variables)},
	}
}
