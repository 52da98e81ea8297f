package sender

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/child"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/config"
	"keeptime/internal/workspace"
)

// downCodes are the exit codes that blame the channel, and not the message: those of sysexits.h for a service that is
// unavailable, a passing failure, no permission and a wrong configuration, and the shell's for a program it cannot run.
var downCodes = []int{69, 75, 77, 78, 126, 127}

// command gives each message to a program, on its standard input.
type command struct {
	Command []string `json:"command,omitempty"`

	config *config.Config
}

func (c *command) read(dir workspace.Dir, m yamlfile.Mapping) []string {
	config.RequireOne(m, "command")
	c.Command = config.ReadCommand(dir, m.Get("command"))
	return []string{"command"}
}

func (c *command) prepare(cfg *config.Config) error {
	c.config = cfg
	if len(c.Command) == 0 {
		return errors.New("it has no command")
	}
	if program := c.missingProgram(); program != "" {
		return fmt.Errorf("%s: %w", program, exec.ErrNotFound)
	}
	return nil
}

// plainLine matches a shell line that cannot succeed without the program that it starts with.
var plainLine = text.Pattern(`^([\w./~][\w./+-]*)(?:[ \t][^;&|(\n]*)?(?:&&[^;&|\n]+)*\s*$`)

// missingProgram returns the program that the command starts with, if this machine lacks it.
func (c *command) missingProgram() string {
	if !child.Exists(c.Command[0], string(c.config.Dir), c.config.SearchPath()) {
		return c.Command[0]
	}
	line := c.Command[len(c.Command)-1]
	match := plainLine().FindStringSubmatch(line)
	if match == nil || runtime.GOOS == "windows" || !slices.Equal(c.Command, child.Shell(line)) {
		return ""
	}
	// Only the shell knows which commands are its own.
	if result, _ := child.Run(context.Background(), c.child(child.Shell("command -v "+match[1]))); result.ExitCode > 0 {
		return match[1]
	}
	return ""
}

func (c *command) child(argv []string) child.Command {
	path := strings.Join(append(c.config.SearchPath(), os.Getenv("PATH")), string(filepath.ListSeparator))
	return child.Command{Argv: argv, Dir: string(c.config.Dir), Env: append(os.Environ(), "PATH="+path)}
}

// format ends the text with a newline, which counts towards max_length.
func (*command) format() format {
	return format{escape: func(text string) string { return text + "\n" }}
}

func (c *command) send(ctx context.Context, to adapters.Delivery, part Part) error {
	program := c.child(c.Command)
	program.Stdin = strings.NewReader(part.Text)
	program.Env = append(program.Env, "KEEPTIME_TO="+to.To, "KEEPTIME_ACCOUNT="+to.Account)
	result, err := child.Run(ctx, program)
	switch {
	case result.ExitCode > 0 && !slices.Contains(downCodes, result.ExitCode):
		return RefusedError{Cause: result.Explain(err)}
	case err != nil:
		return result.Explain(err)
	}
	return nil
}
