package cli

import (
	"cmp"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"
)

// Topic describes one command. `--help --json` prints it, and the man pages, the completions and the reference are
// made from that.
type Topic struct {
	Name        string   `json:"name"`
	Path        string   `json:"path"` // "remind setup ask"
	Args        string   `json:"args,omitempty"`
	Usage       string   `json:"usage"`
	Description string   `json:"description,omitempty"`
	Options     []Option `json:"options"`
	Commands    []Topic  `json:"commands,omitempty"`
}

// Option describes one flag.
type Option struct {
	Spellings []string `json:"spellings"`       // with their dashes
	Value     string   `json:"value,omitempty"` // what stands for its value, if it takes one
	Usage     string   `json:"usage"`
	Env       string   `json:"env,omitempty"`
	Common    bool     `json:"common,omitempty"` // every program has it
}

// description returns the section of the program's Help that has the command's path as its heading.
func (c *Command) description(path string) string {
	_, rest, _ := strings.Cut("\n"+c.Help, "\n# "+path+"\n")
	section, _, _ := strings.Cut(rest, "\n# ")
	return strings.TrimSpace(section)
}

// topic describes a command of the program, which has this path, and those beneath it.
func (c *Command) topic(program *Command, path string) Topic {
	t := Topic{Name: c.Name, Path: path, Args: c.Args, Usage: c.Usage, Description: program.description(path)}
	own := c.Flags
	if c != program {
		own = slices.Concat(own, program.Flags)
	}
	for i, flag := range slices.Concat(own, commonFlags(c.Writes), []Flag{Switch("help", "show the help")}) {
		if flag.(urfave.VisibleFlag).IsVisible() {
			t.Options = append(t.Options, newOption(flag.(urfave.DocGenerationFlag), i >= len(own)))
		}
	}
	for _, sub := range c.Commands {
		if !sub.Hidden {
			t.Commands = append(t.Commands, sub.topic(program, path+" "+sub.Name))
		}
	}
	return t
}

func newOption(flag urfave.DocGenerationFlag, common bool) Option {
	o := Option{Usage: strings.ReplaceAll(flag.GetUsage(), "`", ""), Env: strings.Join(flag.GetEnvVars(), ", "), Common: common}
	for _, name := range flag.Names() {
		o.Spellings = append(o.Spellings, "--"[:min(len(name), 2)]+name)
	}
	if flag.TakesValue() {
		_, rest, _ := strings.Cut(flag.GetUsage(), "`")
		placeholder, _, _ := strings.Cut(rest, "`")
		o.Value = cmp.Or(placeholder, "VALUE")
	}
	return o
}
