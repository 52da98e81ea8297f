package sender

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/child"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/workspace"
)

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

func (*command) maxLength() int { return 0 }

func (c *command) send(ctx context.Context, to adapters.Delivery, message string) error {
	path := strings.Join(append(c.config.SearchPath(), os.Getenv("PATH")), string(filepath.ListSeparator))
	result, err := child.Run(ctx, child.Command{
		Argv: c.Command, Dir: string(c.config.Dir), Stdin: strings.NewReader(message + "\n"),
		Env: append(os.Environ(), "PATH="+path, "KEEPTIME_TO="+to.To, "KEEPTIME_ACCOUNT="+to.Account),
	})
	switch {
	case result.ExitCode > 0:
		return RefusedError{error: result.Explain(err)}
	case err != nil:
		return result.Explain(err)
	}
	return nil
}
