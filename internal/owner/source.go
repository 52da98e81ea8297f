package owner

import (
	"context"
	"fmt"
	"os"
	"strings"

	"keeptime/internal/base/child"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// Source is the program under requests.command, which prints open requests that are kept somewhere else.
// The zero value prints none.
type Source struct {
	config.RequestSource
	config *config.Config // for the folder and the PATH
	err    error          // why the program is not known
}

var requestsKey = text.Pattern(`(?m)^\s*["']?requests["']?\s*:`)

// FindSource returns the workspace's source. cfg is nil if keeptime.yaml is not valid. A half-edited file must not hide
// the requests, so then the source is what can still be read from the file, or else that of the last apply.
func FindSource(dir workspace.Dir, cfg *config.Config) Source {
	if cfg != nil && (cfg.ListsJobs || !cfg.Requests.IsZero()) {
		return Source{RequestSource: cfg.Requests, config: cfg}
	}
	record := state.LastApply(dir)
	source := Source{RequestSource: record.Requests, config: &config.Config{Dir: dir, Path: record.Path}}
	file, err := config.Open(dir)
	if err == nil {
		written := file.RequestSource()
		err = file.Err()
		if err == nil && !written.IsZero() {
			source.RequestSource = written
		}
	}
	if err != nil && source.IsZero() {
		if data, _ := safefile.Read(dir.ConfigFile(), safefile.StoreLimit); requestsKey().Match(data) {
			source.err = err
		}
	}
	return source
}

// Read runs the program, and returns the open requests that it prints. Those that could be read come with an error too.
func (s Source) Read(ctx context.Context) ([]Request, error) {
	if s.err != nil {
		return nil, fmt.Errorf("requests.command cannot be read: %w", s.err)
	}
	if s.IsZero() {
		return nil, nil
	}
	dir := string(s.config.Dir)
	// The PATH is that of a job, so that a run by hand and a scheduled one start the same program.
	env := append(os.Environ(), "PATH="+strings.Join(s.config.SearchPath(), string(os.PathListSeparator)), workspace.EnvWorkspace+"="+dir)
	out, err := child.Output(ctx, child.Command{Argv: s.Command, Dir: dir, Env: env, Timeout: s.Timeout})
	if err != nil {
		return nil, fmt.Errorf("requests.command failed: %w", err)
	}
	requests, err := parseExternal(out)
	if err != nil {
		return requests, fmt.Errorf("requests.command printed something other than requests: %w", err)
	}
	return requests, nil
}
