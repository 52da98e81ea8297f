package move

import (
	"fmt"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/cli"
)

// Result says what an export wrote, or would write.
func (e *Exported) Result(file string, dryRun bool) cli.Result {
	result := cli.Result{Warnings: e.Warnings, Data: struct {
		File    string   `json:"file"`
		Retired bool     `json:"retired"`
		Files   []string `json:"files"`
		LeftOut []string `json:"secrets_left_out"`
	}{file, e.Retired, e.names(), cli.List(e.LeftOut)}}
	if len(e.Projects) > 0 {
		result.Details = append(result.Details, "Obligations of: "+strings.Join(e.Projects, ", "))
	}
	for _, path := range e.LeftOut {
		result.Details = append(result.Details, "Secret left out: "+path)
	}
	files := text.Count(len(e.files), "file")
	switch {
	case dryRun && e.Retired:
		result.Summary = fmt.Sprintf("Would stop this machine's jobs, and export %s to %s.", files, file)
	case dryRun:
		result.Summary = fmt.Sprintf("Would export %s to %s.", files, file)
	case e.Retired:
		result.Summary = fmt.Sprintf("Exported %s to %s. This machine's jobs are stopped; `reconcile export --undo` starts them again.", files, file)
	default:
		result.Summary = fmt.Sprintf("Exported %s to %s. This machine's jobs go on running; for a move, give --retire.", files, file)
	}
	return result
}

// Result shows the plan of a restore, or with performed what it did.
func (r *Restore) Result(performed bool) cli.Result {
	result := cli.Result{Status: "plan", Details: r.details(), Data: struct {
		From   Folders  `json:"from"`
		To     Folders  `json:"to"`
		Files  []Step   `json:"files"`
		Supply []string `json:"secrets_to_supply"`
	}{r.From, r.To, cli.List(r.Steps), cli.List(r.Supply)}}
	for _, path := range r.Supply {
		result.Warnings = append(result.Warnings, "supply the secret "+path+", which is not in the archive")
	}
	for _, where := range r.Unmapped {
		result.Warnings = append(result.Warnings, where+" still names a folder of the old machine; change that if it means this machine's")
	}
	for _, step := range r.Steps {
		if performed && step.Action == Conflict {
			result.Warnings = append(result.Warnings, fmt.Sprintf("%s was not restored; copy what you need from the archive's %s", step.subject(), step.name))
		}
	}
	if !r.Retired && !r.InUse {
		result.Warnings = append(result.Warnings, "the old machine was not retired. If it still runs, jobs and reminders will come from both; "+
			"for a move, export again with --retire")
	}
	counts := []any{r.To.Workspace, r.Count(Create), r.Count(Replace), r.Count(Remove), r.Count(Same, Conflict)}
	switch {
	case r.InUse && len(r.Steps) == 0:
		result.Status, result.Summary = "ok", fmt.Sprintf("This archive has been restored before, and %s is in use. Nothing was changed.", r.To.Workspace)
	case performed:
		result.Status = "restored"
		result.Summary = fmt.Sprintf("Restored %s: %d created, %d replaced, %d removed, %d left as they were. Next, run `reconcile apply`.", counts...)
		if r.HadAgent && !r.InUse {
			result.Summary += " Then run `reconcile onboard` again, with the same flags: an agent here has none of the tools yet."
		}
	default:
		result.Summary = fmt.Sprintf("Plan for %s: %d to create, %d to replace, %d to remove, %d to leave.", counts...)
	}
	return result
}

// subject names the file or the obligation.
func (s Step) subject() string {
	if s.Obligation == "" {
		return s.Path
	}
	return text.OneLine(fmt.Sprintf("%s %q in %s", s.ID, s.Obligation, s.Path))
}

// details has a line for each file that changes or differs, and two for each setting that is mapped. The changes in one
// folder of agent-state share a line, and so do those in one store that need no explaining.
func (r *Restore) details() (lines []string) {
	if r.From.Home != r.To.Home {
		lines = append(lines, fmt.Sprintf("Home: %s becomes %s", r.From.Home, r.To.Home))
	}
	if r.From.Workspace != r.To.Workspace {
		lines = append(lines, fmt.Sprintf("Workspace: %s becomes %s", r.From.Workspace, r.To.Workspace))
	}
	marks := map[Action]string{Create: "+ create ", Replace: "~ replace ", Remove: "- remove "}
	counts, nouns := map[string]int{}, map[string]string{}
	share := func(line, noun string) {
		if counts[line]++; counts[line] == 1 {
			lines, nouns[line] = append(lines, line), noun
		}
	}
	for _, step := range r.Steps {
		inside, isState := strings.CutPrefix(step.name, inState)
		switch folder, _, hasFolder := strings.Cut(inside, "/"); {
		case step.Action == Same:
		case step.Action == Conflict:
			lines = append(lines, "! keep "+step.subject()+", which differs from the archive's")
		case isState && hasFolder:
			share(marks[step.Action]+r.To.Workspace.State(folder), "file")
		case step.Obligation != "" && step.NewID == "" && step.Mapped == nil:
			share(marks[step.Action]+"in "+step.Path, "obligation")
		default:
			line := marks[step.Action] + step.subject()
			if step.NewID != "" {
				line += ", as " + text.OneLine(step.NewID) + ", since its id is taken"
			}
			lines = append(lines, line)
			for _, m := range step.Mapped {
				lines = append(lines, "    "+text.OneLine(m.Setting), text.Prefix("      was: ", text.Printable(m.Before)), text.Prefix("      now: ", text.Printable(m.After)))
			}
		}
	}
	for i, line := range lines {
		if n := counts[line]; n > 0 {
			lines[i] += " (" + text.Count(n, nouns[line]) + ")"
		}
	}
	return lines
}

// CrontabResult prints the jobs as a crontab, in which all that is said about them is a comment.
func CrontabResult(jobs []CronJob) cli.Result {
	lines := []string{
		"# From `reconcile export --crontab`. Under plain cron every job loses its history, its alerts,",
		"# and the lock that keeps it from overlapping itself.",
	}
	live := 0
	for _, job := range jobs {
		heading, line := "# "+job.Name, job.Line
		if len(job.Loses) > 0 {
			heading += " also loses: " + strings.Join(job.Loses, ", ")
		}
		if job.Off == "" {
			live++
		} else {
			heading, line = "# "+job.Name+" does not run: "+job.Off, "#"+line
		}
		lines = append(lines, "", heading)
		if job.Line != "" {
			lines = append(lines, line)
		}
	}
	return cli.Result{
		File: strings.Join(lines, "\n") + "\n", Summary: fmt.Sprintf("%d of %s can run under plain cron.", live, text.Count(len(jobs), "job")),
		Data: struct {
			Jobs []CronJob `json:"jobs"`
		}{cli.List(jobs)},
	}
}
