package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"keeptime/internal/base/text"
)

// commandLine is the program's arguments, sorted by kind. urfave/cli takes a flag only between its own command and the
// first argument, so flags are gathered from everywhere and set on the last command.
type commandLine struct {
	path     []*Command // the program, and each subcommand that was named
	flags    []givenFlag
	args     []string
	verbatim []string // after "--"
	help     bool
	json     bool // is known before any flag is checked, so that a mistake can be printed as JSON too
}

type givenFlag struct {
	name, value string
	hasValue    bool
}

// split sorts the words. It never fails: call finds the mistakes.
func split(program *Command, words []string) commandLine {
	line := commandLine{path: []*Command{program}}
	for i := 0; i < len(words); i++ {
		word := words[i]
		flag, isFlag := asFlag(word)
		switch {
		case word == "--":
			line.verbatim = words[i+1:]
			return line
		case flag.name == "help", flag.name == "h", word == "help" && len(line.args) == 0 && len(line.command().Commands) > 0:
			line.help = true
		case isFlag:
			if !flag.hasValue && !program.takesValue(flag.name) {
				flag.value, flag.hasValue = "true", true
			} else if !flag.hasValue && i+1 < len(words) {
				i++
				flag.value, flag.hasValue = words[i], true
			}
			if flag.name == "json" {
				line.json, _ = strconv.ParseBool(flag.value)
			}
			line.flags = append(line.flags, flag)
		case len(line.args) == 0 && line.command().sub(word) != nil:
			line.path = append(line.path, line.command().sub(word))
		default:
			line.args = append(line.args, word)
		}
	}
	return line
}

// asFlag reads -name, --name and --name=value. A word such as "- buy milk" is text.
func asFlag(word string) (givenFlag, bool) {
	name, value, hasValue := strings.Cut(word, "=")
	if len(name) < 2 || name[0] != '-' || strings.Contains(name, " ") {
		return givenFlag{}, false
	}
	return givenFlag{strings.TrimLeft(name, "-"), value, hasValue}, true
}

// takesValue reports whether a flag is followed by a value. It searches every subcommand, because a flag may come
// before the subcommand that defines it.
func (c *Command) takesValue(name string) bool {
	if flag := findFlag(slices.Concat(c.Flags, commonFlags(false)), name); flag != nil {
		_, isSwitch := flag.(*urfave.BoolFlag)
		return !isSwitch
	}
	return slices.ContainsFunc(c.Commands, func(sub *Command) bool { return sub.takesValue(name) })
}

func (c *Command) sub(name string) *Command {
	if i := slices.IndexFunc(c.Commands, func(sub *Command) bool { return sub.Name == name }); i >= 0 {
		return c.Commands[i]
	}
	return nil
}

func names(commands []*Command) []string {
	var all []string
	for _, command := range commands {
		all = append(all, command.Name)
	}
	return all
}

func (l commandLine) command() *Command { return l.path[len(l.path)-1] }

// fullName returns the words that name the command, such as "remind setup ask".
func (l commandLine) fullName() string { return strings.Join(names(l.path), " ") }

// needs reports whether urfave/cli has to know of a command. Only the help is about more than the named ones.
func (l commandLine) needs(c *Command) bool { return slices.Contains(l.path, c) || l.help && !c.Hidden }

// call checks the flags and arguments. It returns nil and no error if it has shown the help instead.
func (l commandLine) call(on streams) (call *Call, err error) {
	root := l.path[0].define(l.path[0], func(c *urfave.Context) (err error) {
		for _, flag := range l.flags {
			if err := flag.setIn(c); err != nil {
				return err
			}
		}
		call, err = newCall(c, l, on)
		return err
	}, l.needs)
	if l.help {
		shown := root
		for _, command := range l.path[1:] {
			shown = shown.Command(command.Name)
		}
		shown.Description = l.path[0].description(l.fullName())
	}
	app := &urfave.App{
		Name: root.Name, HelpName: root.Name, Usage: root.Usage, Description: root.Description,
		Flags: root.Flags, Commands: root.Subcommands, Action: root.Action,
		HideHelpCommand: true, HideVersion: true, DisableSliceFlagSeparator: true,
		Writer: on.stdout, ExitErrHandler: func(*urfave.Context, error) {},
	}
	words := names(l.path)
	if l.help {
		words = append(words, "--help")
	}
	if err := app.Run(words); err != nil || call == nil || call.Bool("version") {
		return call, err
	}
	return call, l.command().checkArgs(call.Args)
}

func (f givenFlag) setIn(c *urfave.Context) error {
	defined := findFlag(c.Command.Flags, f.name)
	if defined == nil {
		return unknownFlag(f.name, c.Command.Flags)
	}
	name := defined.Names()[0]
	switch {
	case !f.hasValue:
		return fmt.Errorf("--%s needs a value", name)
	case name == "workspace" && f.value == "": // an unset variable in a script must not mean the default
		return errors.New("--workspace is empty")
	case c.Set(name, f.value) != nil:
		return fmt.Errorf("--%s cannot be %q", name, f.value)
	}
	return nil
}

func unknownFlag(name string, flags []Flag) error {
	var known []string
	for _, flag := range flags {
		known = append(known, flag.Names()[0])
	}
	if nearest := text.Nearest(name, known); nearest != "" {
		return fmt.Errorf("unknown flag --%s (did you mean --%s?)", name, nearest)
	}
	return fmt.Errorf("unknown flag --%s", name)
}

func (c *Command) checkArgs(given []string) error {
	expected := strings.Fields(c.Args)
	subs := names(slices.DeleteFunc(slices.Clone(c.Commands), func(sub *Command) bool { return sub.Hidden }))
	switch {
	case len(given) > 0 && len(expected) == 0 && len(subs) > 0:
		return fmt.Errorf("unknown command %q (%s)", given[0], text.Suggest(given[0], subs))
	case c.Action == nil:
		return fmt.Errorf("name a command: %s", strings.Join(subs, ", "))
	case len(given) > len(expected) && !strings.Contains(c.Args, "…"):
		return fmt.Errorf("unexpected argument %q", given[len(expected)])
	case len(given) < len(expected) && !strings.HasPrefix(expected[len(given)], "["):
		return fmt.Errorf("missing %s", expected[len(given)])
	}
	return nil
}
