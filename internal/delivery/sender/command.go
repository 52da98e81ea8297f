package sender

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/child"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/workspace"
)

// downCodes are the exit codes that blame the channel, and not the message: those of sysexits.h for a service that is
// unavailable, a passing failure, no permission and a wrong configuration, and the shell's for a program it cannot run.
var downCodes = []int{69, 75, 77, 78, 126, 127}

// command gives each message to a program, on its standard input.
type command struct {
	Command []string `json:"command,omitempty"`

	config *workspace.Config
}

func (c *command) read(dir workspace.Dir, m yamlfile.Mapping) []string {
	workspace.RequireOne(m, "command")
	c.Command = dir.ReadCommand(m.Get("command"))
	return []string{"command"}
}

func (c *command) prepare(config *workspace.Config) error {
	c.config = config
	if len(c.Command) == 0 {
		return errors.New("it has no command")
	}
	if program := c.Command[0]; !child.Exists(program, string(config.Dir), config.SearchPath()) {
		return fmt.Errorf("%s: %w", program, exec.ErrNotFound)
	}
	return nil
}

// format ends the text with a newline, which counts towards max_length.
func (*command) format() format {
	return format{escape: func(text string) string { return text + "\n" }}
}

func (c *command) send(ctx context.Context, to adapters.Delivery, message string) error {
	path := strings.Join(append(c.config.SearchPath(), os.Getenv("PATH")), string(filepath.ListSeparator))
	result, err := child.Run(ctx, child.Command{
		Argv: c.Command, Dir: string(c.config.Dir), Stdin: strings.NewReader(message),
		Env: append(os.Environ(), "PATH="+path, "KEEPTIME_TO="+to.To, "KEEPTIME_ACCOUNT="+to.Account),
	})
	switch {
	case result.ExitCode > 0 && !slices.Contains(downCodes, result.ExitCode):
		return RefusedError{error: result.Explain(err)}
	case err != nil:
		return result.Explain(err)
	}
	return nil
}
