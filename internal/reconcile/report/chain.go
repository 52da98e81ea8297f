package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/cli"
	"keeptime/internal/reconcile/control"
)

type stepData struct {
	Job        string        `json:"job"`
	Run        *adapters.Run `json:"run,omitempty"`
	WaitingFor []string      `json:"waiting_for,omitempty"`
}

// Chain is Run for a job together with the steps that follow it.
func Chain(job control.Found, run *adapters.Run, steps []control.Step) (cli.Result, error) {
	result, failure := Run(job, run)
	if len(steps) == 0 {
		return result, failure
	}
	if run == nil {
		var names []string
		for _, step := range steps {
			names = append(names, step.Name)
		}
		result.Summary = fmt.Sprintf("Would run %s, and then, if they are ready, %s.", job.Name, strings.Join(names, ", "))
		return result, failure
	}
	// add puts a job's output into the details, followed by how it ended.
	add := func(name string, one cli.Result) {
		result.Details = slices.Concat(result.Details, one.Details, []string{cmp.Or(one.Summary, name+" failed.")})
	}
	add(job.Name, cli.Result{Summary: result.Summary})
	var chain []stepData
	ran := 1
	for _, step := range steps {
		chain = append(chain, stepData{step.Name, step.Ran, step.WaitingFor})
		next, err := stepResult(step)
		add(step.Name, next)
		if step.Ran != nil {
			ran++
		}
		for _, warning := range next.Warnings {
			result.Warnings = append(result.Warnings, step.Name+": "+warning)
		}
		failure = errors.Join(failure, err)
	}
	result.Summary = fmt.Sprintf("Ran %d of the %d jobs in this chain.", ran, len(steps)+1)
	result.Data = struct {
		Run   *adapters.Run `json:"run"`
		Chain []stepData    `json:"chain"`
	}{run, chain}
	return result, failure
}

func stepResult(step control.Step) (cli.Result, error) {
	switch {
	case step.Ran != nil:
		return Run(step.Found, step.Ran)
	case len(step.WaitingFor) > 0:
		return cli.Result{Summary: step.Name + " is " + waitingFor(step.WaitingFor) + "."}, nil
	case step.Held:
		return cli.Result{Summary: step.Name + " is paused or disabled, and did not run."}, nil
	}
	return cli.Result{Summary: step.Name + " is left to its host; see `reconcile status`."}, nil
}
