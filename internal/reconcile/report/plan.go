// Package report turns what package reconcile returns into text and JSON.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/reconcile"
)

// Plan shows what an apply would change.
func Plan(plan *reconcile.Plan, scope reconcile.Scope) cli.Result {
	result := changes(plan, "drift", "Plan for %s: %d to create, %d to update, %d to remove.")
	if scope.RemoveAll && plan.Pending() == 0 {
		result.Summary = nothingToRemove(plan)
	}
	return result
}

// Check is Plan for scripts: drift gives exit 2.
func Check(plan *reconcile.Plan) cli.Result {
	result := changes(plan, "drift", "Drift in %s: %d to create, %d to update, %d to remove.")
	result.Found = plan.Pending() > 0
	if plan.Origin != "" {
		result.Details = append(result.Details, "Compared as a clone of "+plan.Origin+", without the reminder and the owner's address.")
	}
	if plan.EarlierForm > 0 {
		result.Details = append(result.Details, fmt.Sprintf("`reconcile apply` would spell out today's defaults for %s, which they follow already.", text.Count(plan.EarlierForm, "job")))
	}
	return result
}

// Applied shows what an apply did, before it failed if it did.
func Applied(done *reconcile.Plan, scope reconcile.Scope, failed bool) cli.Result {
	result := changes(done, "applied", "Applied to %s: %d created, %d updated, %d removed.")
	switch {
	case done.Pending() > 0:
	case failed:
		result.Summary = "Nothing was changed."
	case scope.RemoveAll:
		result.Summary = nothingToRemove(done)
	case len(scope.Names) > 0:
		result.Summary = fmt.Sprintf("In sync: %s in %s.", strings.Join(scope.Names, ", "), done.Host)
	}
	return result
}

func nothingToRemove(plan *reconcile.Plan) string {
	return fmt.Sprintf("Nothing to remove: %s holds no job of this workspace.", plan.Host)
}

type planData struct {
	Host     string              `json:"host"`
	Jobs     int                 `json:"jobs"`
	Create   int                 `json:"create"`
	Update   int                 `json:"update"`
	Remove   int                 `json:"remove"`
	Changes  []adapters.Change   `json:"changes"`
	Blockers []reconcile.Blocker `json:"blockers"`
	Renames  []reconcile.Rename  `json:"renames,omitempty"`
}

// changes lists a plan's changes. If there are any, the result has the given status, and a summary in the given format.
func changes(plan *reconcile.Plan, status, summary string) cli.Result {
	result := cli.Result{Status: status, Warnings: slices.Concat(plan.Advice, plan.Warnings)}
	data := planData{Host: plan.Host, Jobs: len(plan.Desired), Changes: make([]adapters.Change, 0, plan.Pending()), Blockers: cli.List(plan.Blockers)}
	count := map[adapters.Action]*int{adapters.Create: &data.Create, adapters.Update: &data.Update, adapters.Remove: &data.Remove}
	add := func(change adapters.Change, note string) {
		*count[change.Action]++
		data.Changes = append(data.Changes, change)
		result.Details = append(result.Details, describe(change, note)...)
	}
	declared := map[string]bool{}
	for _, job := range plan.Desired {
		declared[job.Key] = true
	}
	for _, change := range plan.Changes {
		switch from := plan.RenamedFrom(change.Key); {
		case change.Action == adapters.Remove && declared[change.Key]:
			add(change, " (a duplicate)")
		case plan.Successors[change.Key] != "":
			add(change, " (renamed to "+plan.Successors[change.Key]+")")
		case from != "":
			data.Renames = append(data.Renames, reconcile.Rename{From: from, To: change.Key})
			add(change, " (renamed from "+from+")")
		default:
			add(change, "")
		}
	}
	for _, old := range plan.OldHosts {
		for _, change := range old.Changes {
			add(change, " (from the old host, "+old.Label+")")
		}
	}
	result.Data, result.Summary = data, fmt.Sprintf(summary, plan.Host, data.Create, data.Update, data.Remove)
	switch {
	case plan.Pending() > 0:
	case plan.Err() != nil:
		result.Summary = "No change can be made in " + plan.Host + "."
	default:
		result.Status, result.Summary = "ok", fmt.Sprintf("In sync: %s in %s.", text.Count(len(plan.Desired), "job"), plan.Host)
	}
	return result
}

func describe(change adapters.Change, note string) []string {
	mark := map[adapters.Action]string{adapters.Create: "+", adapters.Update: "~", adapters.Remove: "-"}[change.Action]
	lines := []string{mark + " " + string(change.Action) + " " + change.Key + note}
	for _, field := range change.Fields {
		switch {
		case change.Action == adapters.Update && (field.Field == "prompt" || field.Field == "stdin"):
			lines = append(lines, "    "+field.Field+":")
			lines = append(lines, lineDiff(field.Old, field.New)...)
		case change.Action == adapters.Update:
			lines = append(lines, "    "+field.Field+": "+onOneLine(field.Old)+" → "+onOneLine(field.New))
		case showOnCreate(field, change.New):
			lines = append(lines, "    "+field.Field+": "+onOneLine(field.New))
		}
	}
	return lines
}

// lineDiff shows the lines that changed, with a few around them.
func lineDiff(before, after string) (lines []string) {
	ended := func(s string) string {
		if s == "" {
			return ""
		}
		return s + "\n"
	}
	inHunk := false // the two lines before the first name the files
	for line := range strings.Lines(udiff.Unified("", "", ended(before), ended(after))) {
		switch {
		case strings.HasPrefix(line, "@@") && inHunk:
			lines = append(lines, "      …")
		case strings.HasPrefix(line, "@@"):
			inHunk = true
		case inHunk:
			lines = append(lines, "      "+line[:1]+" "+strings.TrimRight(line[1:], "\r\n"))
		}
	}
	return lines
}

// showOnCreate reports whether a new job's plan lists this field. It leaves out what every job has.
func showOnCreate(field adapters.Difference, job adapters.Job) bool {
	switch field.Field {
	case "workspace", "env.PATH", "background":
		return false
	case "timeout":
		return !job.Unlimited
	case "dir":
		return job.Dir != job.Workspace
	}
	return !strings.HasPrefix(field.Field, "env.KEEPTIME_")
}

func onOneLine(value string) string {
	return cmp.Or(strings.ReplaceAll(text.Printable(value), "\n", `\n`), "(none)")
}
