package tick

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/child"
	"keeptime/internal/base/text"
)

// unmet says how a command that has succeeded falls short of what is expected of it, or is "".
func unmet(expect adapters.Expect, took time.Duration, streams ...string) string {
	switch {
	case took < expect.MinDuration:
		return "it ended too soon: `expect.min_duration` is " + text.Duration(expect.MinDuration)
	case expect.MaxDuration > 0 && took > expect.MaxDuration:
		return "it took too long: `expect.max_duration` is " + text.Duration(expect.MaxDuration)
	case expect.Output == "":
		return ""
	}
	pattern, err := regexp.Compile("(?m)" + expect.Output)
	if err != nil {
		return "`expect.output` is not valid: " + err.Error()
	}
	if !slices.ContainsFunc(streams, func(printed string) bool { return printed != "" && pattern.MatchString(printed) }) {
		return "it printed nothing that matches `expect.output`: " + text.Shorten(text.OneLine(expect.Output), 100)
	}
	return ""
}

// withPipefail returns a shell's command line with the option by which a pipeline fails if any part of it does. Where
// sh lacks that, as dash did for long, bash stands in, and is told to behave like sh.
func withPipefail(ctx context.Context, argv []string, dir string, env []string) ([]string, error) {
	shells := [][]string{{argv[0], "-o", "pipefail"}}
	if name := filepath.Base(argv[0]); name == "sh" || name == "dash" {
		for _, bash := range []string{"bash", "/bin/bash"} {
			shells = append(shells, []string{bash, "--posix", "-O", "xpg_echo", "-o", "pipefail"})
		}
	}
	for _, shell := range shells {
		if _, err := child.Run(ctx, child.Command{Argv: slices.Concat(shell, []string{"-c", ":"}), Dir: dir, Env: env}); err == nil {
			return slices.Concat(shell, argv[1:]), nil
		}
	}
	return nil, fmt.Errorf("could not start %s with `pipefail`; install bash, or set `shell` to one that has that option", argv[0])
}
