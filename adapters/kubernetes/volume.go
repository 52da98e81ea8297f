package kubernetes

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/config"
	"keeptime/internal/workspace"
)

// dataOffTheVolume says why a runner's Pod would not see the files that the owner's commands use, or is "". A Pod mounts
// only the workspace. A machine that lacks that workspace, as in CI, cannot tell.
func (c *cluster) dataOffTheVolume(job adapters.Job) string {
	dir, declared := workspace.Dir(job.Workspace), config.Job{Job: job}
	switch {
	case c.volume == "" || job.Disabled || !safefile.Exists(job.Workspace):
	case declared.Starts(workspace.Obligations) && !sharesTasks(dir):
		return "a Pod cannot see the reminders in ~/.claude/tasks; put that folder on the volume with `" + shareTasksCommand(dir) + "`"
	case declared.Starts(workspace.Pulse) && !holdsPulse(dir):
		return "a Pod sees only the workspace, so Pulse's folders have to be in it; " +
			"set pulse.onedrive, or pulse.home and pulse.teammates, to paths relative to the workspace"
	}
	return ""
}

// sharesTasks reports whether this process keeps obligations where the workspace's Pods do.
func sharesTasks(dir workspace.Dir) bool {
	own, err := workspace.TasksFolder()
	return err == nil && safefile.Same(own, dir.Tasks())
}

// shareTasksCommand works whether or not the owner has the folder yet. It stops if the volume has obligations too.
func shareTasksCommand(dir workspace.Dir) string {
	return fmt.Sprintf("mkdir -p ~/.claude/tasks %[1]s && mv ~/.claude/tasks %[1]s/ && ln -s %[1]s/tasks ~/.claude/", shellescape.Quote(filepath.Dir(dir.Tasks())))
}

// holdsPulse reports whether keeptime.yaml gives Pulse a home, and no folder outside the workspace.
func holdsPulse(dir workspace.Dir) bool {
	file, err := config.Open(dir)
	if err != nil {
		return false
	}
	settings := file.Section("pulse").Mapping()
	folders := []string{config.ReadPathText(settings.Get("onedrive")), config.ReadPathText(settings.Get("home"))}
	if cmp.Or(folders...) == "" {
		return false
	}
	for _, folder := range settings.Get("teammates").Mapping().All {
		folders = append(folders, config.ReadPathText(folder))
	}
	for _, folder := range folders {
		inside := strings.TrimPrefix(filepath.Clean(folder), string(dir)+string(filepath.Separator))
		if !filepath.IsLocal(inside) || strings.HasPrefix(inside, "~") { // a Pod has another home folder
			return false
		}
	}
	return true
}
