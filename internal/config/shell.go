package config

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"keeptime/internal/base/yamlfile"
)

// defaultShell runs a job's command that is a string.
const defaultShell = "/bin/sh"

// readJobCommand is ReadCommand for a job, which may name its own shell.
func (c *Config) readJobCommand(m yamlfile.Mapping) []string {
	command, shell := m.Get("command"), ReadProgram(c.Dir, m.Get("shell"))
	if command.IsList() || command.Text() == "" {
		return ReadCommand(c.Dir, command)
	}
	return []string{cmp.Or(shell, defaultShell), "-c", withoutNUL(command, command.Text())}
}

// checkJobShell refuses a string that Windows has no shell for. Here cmd.exe is no help: the host starts a job from a
// list of arguments, and quotes them in a way that cmd.exe misreads.
func checkJobShell(m yamlfile.Mapping, job Job) {
	command, shell := m.Get("command"), m.Get("shell")
	hostname, _ := os.Hostname() // addJob reports a failure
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
