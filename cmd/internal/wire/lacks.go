package wire

import (
	"maps"
	"os"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/errs"
	"keeptime/internal/config"
	"keeptime/internal/pulse"
	"keeptime/internal/reconcile/lint"
	"keeptime/internal/workspace"
)

// Lacks names the programs, scripts and folders that these jobs need, and that this machine does not have. It also checks
// the commands and folders in the settings, such as jira.command.
func (w Workspace) Lacks(jobs []adapters.Job) []string {
	commands := map[string][]string{
		"jira.command": w.Settings.Obligations.Jira.Command, "obligations.skill_command": w.Settings.Obligations.SkillCommand,
		"pulse.answer_command": w.Settings.Pulse.AnswerCommand, "requests.command": w.Config.Requests.Command,
	}
	jobs, env := slices.Clone(jobs), map[string]string{"PATH": strings.Join(w.Config.SearchPath(), string(os.PathListSeparator))}
	for _, key := range slices.Sorted(maps.Keys(commands)) {
		jobs = append(jobs, adapters.Job{Key: key, Command: commands[key], Dir: string(w.Config.Dir), Env: env})
	}
	found := lint.Check(jobs)
	lacks := slices.Concat(found.Missing, found.MayMiss)
	if slices.ContainsFunc(w.Config.Jobs, func(job config.Job) bool { return job.Run == workspace.Pulse && !job.Disabled }) {
		lacks = append(lacks, errs.Messages((&pulse.Pulse{Config: w.Config, Settings: w.Settings.Pulse}).CheckFolders())...)
	}
	return lacks
}
