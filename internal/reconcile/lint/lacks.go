package lint

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/envfile"
	"keeptime/internal/monitor"
	"keeptime/internal/workspace"
)

// lacks returns what the job needs and this machine does not have. Each text follows the job's name.
func lacks(job adapters.Job) (sure, doubtful []string) {
	env := map[string]string{}
	// What the host will give the job is not known. The variables of this process stand in for that.
	given := append(os.Environ(), workspace.EnvWorkspace+"="+job.Workspace, workspace.EnvJob+"="+job.Key)
	for _, file := range job.EnvFiles {
		variables, err := envfile.Read(file, slices.Concat(given, assignments(env), assignments(job.Env)))
		if err != nil {
			sure = append(sure, err.Error())
		}
		maps.Copy(env, variables)
	}
	maps.Copy(env, job.Env)
	if err := (monitor.Monitor{URLFile: job.PingURLFile}).Check(); err != nil {
		sure = append(sure, "cannot use its ping_url_file: "+err.Error())
	}

	userHome, _ := os.UserHomeDir() // without one, paths that start there are not checked
	// A job with no PATH or folder of its own gets those of its host.
	r := needsReader{isSure: true, knowsPath: job.Env["PATH"] != "" && env["BASH_ENV"] == ""}
	if home := cmp.Or(env["HOME"], userHome); filepath.IsAbs(home) {
		r.home = home
	}
	if filepath.IsAbs(job.Dir) {
		r.changeFolder(job.Dir)
	}
	var search []string
	for _, entry := range filepath.SplitList(job.Env["PATH"]) {
		r.knowsPath = r.knowsPath && filepath.Clean(entry) != "." // that folder changes with each cd
		search = append(search, r.locate(entry))
		if rest, ok := strings.CutPrefix(entry, "~/"); ok { // bash fills that in
			search = append(search, filepath.Join(r.home, rest))
		}
	}
	r.readProgram(job.Command)

	var missingFolders []string // what lies in one is no further news
	for _, n := range r.needs {
		isInside := slices.ContainsFunc(missingFolders, func(dir string) bool { return strings.HasPrefix(n.path, dir+string(filepath.Separator)) })
		switch lack := n.lack(search); {
		case lack == "" || isInside || slices.Contains(sure, lack) || slices.Contains(doubtful, lack):
		case !n.isSure:
			doubtful = append(doubtful, lack)
		case n.kind == folder:
			sure, missingFolders = append(sure, lack), append(missingFolders, n.path)
		default:
			sure = append(sure, lack)
		}
	}
	return sure, doubtful
}

func assignments(variables map[string]string) (list []string) {
	for name, value := range variables {
		list = append(list, name+"="+value)
	}
	return list
}

// lack says how the need is not met, or returns "". search has the folders of the PATH.
func (n need) lack(search []string) string {
	isOnPath := func(has func(path string) bool) bool {
		return filepath.Base(n.name) == n.name && slices.ContainsFunc(search, func(dir string) bool { return has(filepath.Join(dir, n.name)) })
	}
	switch {
	case n.kind == folder && !exists(n.path):
		return "works in the folder " + n.name + ", which is missing on this machine"
	case n.kind == outputFolder && !exists(n.path):
		return "writes into the folder " + n.name + ", which is missing on this machine"
	case n.kind == scriptFile && !exists(n.path) && !isOnPath(exists): // bash looks there too
		return "needs the script " + n.name + ", which is missing on this machine"
	case n.kind == program && n.path == "" && !isOnPath(isExecutable):
		return "runs " + n.name + ", which is not on its PATH on this machine; install it, or add its folder to `path`, or to PATH under its `env` if it has one"
	case n.kind == program && n.path != "" && !isExecutable(n.path):
		return "runs " + n.name + ", which is missing or not executable on this machine"
	}
	return ""
}

// exists is false only if the file is known to be absent.
func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func isExecutable(path string) bool {
	_, err := exec.LookPath(path)
	return err == nil
}
