package config

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"keeptime/adapters"
	"keeptime/internal/base/secret"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/workspace"
)

// defaultShell runs a job's command that is a string.
const defaultShell = "/bin/sh"

var runner = value{
	schema: oneOf(runners...),
	read:   func(in input, job *Job) { job.Run = yamlfile.Choose(in.Value, "", runners...) },
}

var runners = []workspace.Program{workspace.Heartbeat, workspace.Obligations, workspace.Pulse}

// command is a list of exact arguments, or a string for the job's shell.
var command = value{
	schema: ref("command"),
	read: func(in input, job *Job) {
		shell := ReadProgram(in.config.Dir, in.job.Get("shell"))
		if in.IsList() || in.Text() == "" {
			job.Command = ReadCommand(in.config.Dir, in.Value)
		} else {
			job.Command = []string{cmp.Or(shell, defaultShell), "-c", withoutNUL(in.Value, in.Text())}
		}
	},
	compare: func(old, job *Job) []adapters.Difference {
		if slices.Equal(old.Command, job.Command) {
			return nil
		}
		before, after := shellescape.QuoteCommand(secret.HideLikelyArgs(old.Command)), shellescape.QuoteCommand(secret.HideLikelyArgs(job.Command))
		return []adapters.Difference{{Field: "command", Old: before, New: after + when(before == after, " (with a new secret)")}}
	},
	yaml: func(_ *Config, job *Job) yamlfile.Node {
		if _, line, ok := shellLine(job.Command); ok || len(job.Command) == 0 {
			return plainOrNil(line)
		}
		return flowList(job.Command)
	},
}

// jobShell is read together with the command.
var jobShell = value{
	schema: ref("path"),
	read:   func(input, *Job) {},
	yaml: func(_ *Config, job *Job) yamlfile.Node {
		program, _, _ := shellLine(job.Command)
		return plainOrNil(when(program != defaultShell, program))
	},
}

// shellLine takes apart a command that can be written as a string. A string is trimmed when it is read, so a line with
// space at either end cannot.
func shellLine(argv []string) (shell, line string, ok bool) {
	if len(argv) == 3 && filepath.IsAbs(argv[0]) && argv[1] == "-c" && argv[2] != "" && strings.TrimSpace(argv[2]) == argv[2] {
		return argv[0], argv[2], true
	}
	return "", "", false
}

// folder is where a command starts: by default in the workspace, or with `inherit` wherever its host starts it.
var folder = func() value {
	v := asPath(quoted).described(ref("folder")).readBy(func(in input) string {
		return cmp.Or(ReadFolder(in.config.Dir, in.Value), when(!inherits(in), string(in.config.Dir)))
	}).at(func(j *Job) *string { return &j.Dir })
	v.arguments = func(job *Job) []string {
		if job.Dir == job.Workspace || job.Dir == "" {
			return nil
		}
		return []string{job.Dir}
	}
	v.yaml = func(c *Config, job *Job) yamlfile.Node {
		isDefault := job.Dir == string(c.Dir) && !job.Native.Inherit && !c.defaults.Has("dir")
		if len(job.Command) == 0 || job.Dir == "" || isDefault {
			return nil
		}
		return yamlfile.String(c.abbreviate(job.Dir))
	}
	return v
}()

// checkJobShell refuses a string that Windows has no shell for. Here cmd.exe is no help: the host starts a job from a
// list of arguments, and quotes them in a way that cmd.exe misreads.
func checkJobShell(m yamlfile.Mapping, job Job) {
	command, shell := m.Get("command"), m.Get("shell")
	hostname, _ := machineName() // addJob reports a failure
	if runtime.GOOS != "windows" || command.IsList() || len(job.Command) == 0 || !job.isFor(hostname) {
		return
	}
	switch strings.ToLower(filepath.Base(shell.Text())) {
	case ".": // none is named
		command.Failf("Windows has no %s to run a string; write the command as a list, or add `shell: powershell`", defaultShell)
	case "cmd", "cmd.exe":
		shell.Failf("cmd.exe does not take a line with -c; write the command as a list, or use `shell: powershell`")
	}
}

// checkShellLine refuses a string of which cmd.exe would silently run only the first line.
func checkShellLine(v yamlfile.Value, line string) {
	if runtime.GOOS == "windows" && strings.ContainsAny(line, "\r\n") {
		v.Failf("on Windows a string goes to cmd.exe, which takes one line; join the lines with &&, or name a script")
	}
}
