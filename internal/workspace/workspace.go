// Package workspace locates the folder that Keeptime works on. Package config reads the keeptime.yaml in it, which
// people write, and package state keeps the records under agent-state, which Keeptime writes.
package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"keeptime/internal/base/safefile"
)

// The variables that every scheduled command finds in its environment.
const (
	EnvWorkspace = "KEEPTIME_WORKSPACE"
	EnvJob       = "KEEPTIME_JOB"
)

// InJob reports whether a job, and not a person, has started this process.
func InJob() bool { return os.Getenv(EnvJob) != "" }

// EnvRoute holds the Fingerprint of the destination to which the host will send a runner's output, or "none". It is
// unset if the destination is looked up at the time of sending.
const EnvRoute = "KEEPTIME_ROUTE"

// EnvRelay names the channel to which Keeptime passes on what a job prints, from the records of a host that delivers
// nothing for it.
const EnvRelay = "KEEPTIME_RELAY"

// EnvDeliversTo holds the digest of the destination that gets what `reconcile exec` prints.
const EnvDeliversTo = "KEEPTIME_DELIVERS_TO"

// EnvStderrKept holds the key of a job whose stderr goes into the record of its run, and to no one as a message.
const EnvStderrKept = "KEEPTIME_STDERR_KEPT"

// EnvAlertsOwner is set for a job whose failure will be reported to the owner by an alert.
const EnvAlertsOwner = "KEEPTIME_ALERTS_OWNER"

// EnvVolume is set in a container. It holds the path of the workspace, which is the only folder that outlives the run.
const EnvVolume = "KEEPTIME_VOLUME"

// ErrMissing means that the workspace, or its keeptime.yaml, is not there.
var ErrMissing = errors.New("does not exist; run `reconcile init`, or name another workspace with --workspace")

const configName = "keeptime.yaml"

// Dir is the absolute path of a workspace, which need not exist.
type Dir string

// Locate turns the value of --workspace, a folder or its keeptime.yaml, into a Dir. The current folder is never a
// default, because keeptime.yaml names commands to run.
//
// Symlinks stay in the path, so that jobs follow one that is pointed at a new release.
func Locate(path string) (Dir, error) {
	if path == "" {
		path = "~/.keeptime"
	}
	path, err := Resolve(".", path)
	if err != nil {
		return "", fmt.Errorf("cannot find the workspace: %w, or give --workspace", err)
	}
	if filepath.Base(path) == configName {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			path = filepath.Dir(path)
		}
	}
	return Dir(path), nil
}

// Resolve makes a path absolute, expanding a leading ~ and taking any other relative path from base.
func Resolve(base, path string) (string, error) {
	if rest, ok := strings.CutPrefix(path, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", errors.New("there is no home folder; set HOME")
		}
		return filepath.Abs(filepath.Join(home, rest))
	}
	// ".." is the real folder's parent, whichever link led to that folder.
	if filepath.IsAbs(base) && strings.HasPrefix(filepath.Clean(path), "..") {
		base = RealPath(base)
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	return filepath.Abs(path)
}

// RealPath follows every symlink in path. It leaves a path that does not exist as it is.
func RealPath(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// ConfigFile is the path of keeptime.yaml.
func (d Dir) ConfigFile() string { return filepath.Join(string(d), configName) }

// ContractFile is the path of the owner's rhythm, as people read it.
func (d Dir) ContractFile() string { return filepath.Join(string(d), "INTERACTION_CONTRACT.md") }

// Require fails if the workspace does not exist.
func (d Dir) Require() error {
	info, err := os.Stat(string(d))
	if err != nil {
		return fmt.Errorf("the workspace %s %w", d, ErrMissing)
	}
	if !info.IsDir() {
		return fmt.Errorf("the workspace %s is not a folder", d)
	}
	return nil
}

// State is the path of a file that Keeptime keeps for itself.
func (d Dir) State(parts ...string) string {
	return filepath.Join(string(d), "agent-state", filepath.Join(parts...))
}

// TasksInHome is the folder for obligations, relative to the home folder.
const TasksInHome = ".claude/tasks"

// TasksFolder is where this process keeps obligations.
func TasksFolder() (string, error) {
	if volume := os.Getenv(EnvVolume); volume != "" {
		return Dir(volume).Tasks(), nil
	}
	return Resolve(".", "~/"+TasksInHome)
}

// Tasks is where containers keep obligations. The owner's ~/.claude/tasks has to be a link to it.
func (d Dir) Tasks() string { return d.State(TasksInHome) }

// IsMain reports whether this workspace answers for what lies in the home folder and belongs to none, such as Pulse's
// files. That is the default workspace or, if there is none, any.
func (d Dir) IsMain() bool {
	usual, err := Locate("")
	return err != nil || !safefile.Exists(usual.ConfigFile()) || safefile.Same(string(usual), string(d))
}
