package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"keeptime/internal/base/text"
)

// commandLine is the arguments sorted by kind. urfave/cli takes a flag only between its own command and the first
// argument, so flags are gathered from everywhere and handed to the last command.
type commandLine struct {
	path     []*Command
	flags    []string
	args     []string
	verbatim []string // after "--"
}

// split sorts the program's arguments into commands, flags and plain arguments.
func split(program *Command, words []string) commandLine {
	line := commandLine{path: []*Command{program}}
	for i := 0; i < len(words); i++ {
		word := words[i]
		switch {
		case word == "--":
			line.verbatim = words[i+1:]
			return line
		case isFlag(word):
			if i+1 < len(words) && takesValue(program, strings.TrimLeft(word, "-")) {
				i++
				word += "=" + words[i]
			}
			line.flags = append(line.flags, word)
		case len(line.args) == 0 && line.command().sub(word) != nil:
			line.path = append(line.path, line.command().sub(word))
		case len(line.args) == 0 && word == "help" && len(line.command().Commands) > 0:
			line.flags = append(line.flags, "--help")
		default:
			line.args = append(line.args, word)
		}
	}
	return line
}

func isFlag(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	return len(name) > 1 && name[0] == '-' && !strings.Contains(name, " ")
}

// takesValue reports whether a flag is followed by a value. It searches every subcommand, because a flag may come
// before the subcommand that defines it.
func takesValue(command *Command, name string) bool {
	if slices.Contains([]string{"workspace", "w", "now", "timeout"}, name) {
		return true
	}
	for _, flag := range command.Flags {
		if _, isSwitch := flag.(*urfave.BoolFlag); slices.Contains(flag.Names(), name) {
			return !isSwitch
		}
	}
	return slices.ContainsFunc(command.Commands, func(sub *Command) bool { return takesValue(sub, name) })
}

func (c *Command) sub(name string) *Command {
	for _, sub := range c.Commands {
		if sub.Name == name {
			return sub
		}
	}
	return nil
}

func (l commandLine) command() *Command { return l.path[len(l.path)-1] }

func (l commandLine) name() string {
	names := make([]string, len(l.path))
	for i, command := range l.path {
		names[i] = command.Name
	}
	return strings.Join(names, " ")
}

// wantsJSON reports whether --json was given. It reads the raw flags, so that a parse error can be printed as JSON
// too.
func (l commandLine) wantsJSON() (wanted bool) {
	for _, flag := range l.flags {
		if name, value, given := strings.Cut(strings.TrimLeft(flag, "-"), "="); name == "json" {
			wanted, _ = strconv.ParseBool(value)
			wanted = wanted || !given
		}
	}
	return wanted
}

// writeManuals is set only in a build with the tag "manuals", whose programs do nothing else.
var writeManuals func(program *Command, folder string) error

// parse checks the flags and arguments, and returns the call. It returns nil and no error if it has shown the help.
func (l commandLine) parse() (call *Call, err error) {
	if writeManuals != nil {
		return nil, writeManuals(l.path[0], l.args[0])
	}
	app := newApp(l.path[0], func(c *urfave.Context) (err error) {
		call, err = newCall(c, l)
		return err
	})
	if err := app.Run(append(strings.Fields(l.name()), l.flags...)); err != nil || call == nil || call.Bool("version") {
		return call, err
	}
	if slices.Contains(l.flags, "-w=") || slices.Contains(l.flags, "--workspace=") { // an unset variable in a script must not mean the default
		return nil, errors.New("--workspace is empty")
	}
	return call, l.checkArgs()
}

func (l commandLine) checkArgs() error {
	command, given := l.command(), slices.Concat(l.args, l.verbatim)
	var subs []string
	for _, sub := range command.Commands {
		subs = append(subs, sub.Name)
	}
	expected := strings.Fields(command.Args)
	switch {
	case len(given) > 0 && len(expected) == 0 && len(subs) > 0:
		return fmt.Errorf("unknown command %q (%s)", given[0], text.Suggest(given[0], subs))
	case command.Action == nil:
		return fmt.Errorf("name a command: %s", strings.Join(subs, ", "))
	case len(given) > len(expected) && !strings.Contains(command.Args, "…"):
		return fmt.Errorf("unexpected argument %q", given[len(expected)])
	case len(given) < len(expected) && !strings.HasPrefix(expected[len(given)], "["):
		return fmt.Errorf("missing %s", expected[len(given)])
	}
	return nil
}

func newApp(program *Command, action urfave.ActionFunc) *urfave.App {
	root := program.define(program, action)
	return &urfave.App{
		Name: root.Name, HelpName: root.Name, Usage: root.Usage, Description: root.Description,
		Flags: root.Flags, Commands: root.Subcommands, Action: action, OnUsageError: usageError,
		HideHelpCommand: true, HideVersion: true, DisableSliceFlagSeparator: true,
		Writer: os.Stdout, ExitErrHandler: func(*urfave.Context, error) {},
	}
}

// define converts a command and its subcommands to urfave/cli's form, adding the program's flags and the common ones.
func (c *Command) define(program *Command, action urfave.ActionFunc) *urfave.Command {
	defined := &urfave.Command{
		Name: c.Name, Usage: c.Usage, Description: c.Description, ArgsUsage: c.Args, Args: c.Args != "",
		Flags: slices.Clone(c.Flags), Action: action, OnUsageError: usageError, HideHelpCommand: true,
	}
	if c != program {
		defined.Flags = append(defined.Flags, program.Flags...)
	}
	defined.Flags = append(defined.Flags, commonFlags(c.Writes)...)
	for _, sub := range c.Commands {
		defined.Subcommands = append(defined.Subcommands, sub.define(program, action))
	}
	return defined
}

// commonFlags returns new copies of the flags that every command has. Commands cannot share them: urfave/cli writes an
// environment variable's value into the flag, and another command's help would then show it as the default.
func commonFlags(writes bool) []urfave.Flag {
	return []urfave.Flag{
		&urfave.StringFlag{Name: "workspace", Aliases: []string{"w"}, EnvVars: []string{"KEEPTIME_WORKSPACE"}, Usage: "the `FOLDER` that holds keeptime.yaml (default: ~/.keeptime)"},
		&urfave.BoolFlag{Name: "dry-run", Hidden: !writes, DisableDefaultText: true, Usage: "show what would happen, and write nothing"},
		Switch("json", "print one JSON object on one line"),
		Switch("strict", "exit 2 on any warning"),
		&urfave.StringFlag{Name: "now", EnvVars: []string{"KEEPTIME_NOW"}, Usage: "act as if it were `TIME`, such as 2026-04-13T09:00:00Z"},
		String("timeout", "give up after `DURATION`, such as 30s or 10m; 0 is no limit"),
		Switch("version", "print the version"),
	}
}

// Flag is an option of a command.
type Flag = urfave.Flag

// Int defines a flag whose value is a whole number.
func Int(name string, fallback int, usage string) Flag {
	return &urfave.IntFlag{Name: name, Value: fallback, Usage: usage}
}

// Hidden defines a flag with a value that the help does not show.
func Hidden(name string) Flag { return &urfave.StringFlag{Name: name, Hidden: true} }

// String defines a flag with a value, whose placeholder stands in backquotes in the usage.
func String(name, usage string) urfave.Flag { return &urfave.StringFlag{Name: name, Usage: usage} }

// Strings defines a flag that may be repeated.
func Strings(name, usage string) urfave.Flag {
	return &urfave.StringSliceFlag{Name: name, Usage: usage, KeepSpace: true}
}

// Switch defines a flag without a value.
func Switch(name, usage string) urfave.Flag {
	return &urfave.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

// usageError rewords a flag error from urfave/cli, and suggests the nearest flag for an unknown one.
func usageError(c *urfave.Context, err error, _ bool) error {
	name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !unknown {
		return errors.New(strings.Replace(err.Error(), "argument: -", "argument: --", 1))
	}
	var known []string
	for _, flag := range c.Command.Flags {
		known = append(known, flag.Names()[0])
	}
	if nearest := text.Nearest(name, known); nearest != "" {
		return fmt.Errorf("unknown flag --%s (did you mean --%s?)", name, nearest)
	}
	return fmt.Errorf("unknown flag --%s", name)
}
