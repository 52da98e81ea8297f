package cli

import (
	"slices"

	urfave "github.com/urfave/cli/v2"
)

// Flag is an option of a command.
type Flag = urfave.Flag

// Int defines a flag whose value is a whole number.
func Int(name string, fallback int, usage string) Flag {
	return &urfave.IntFlag{Name: name, Value: fallback, Usage: usage}
}

// Hidden defines a flag with a value that the help does not show.
func Hidden(name string) Flag { return &urfave.StringFlag{Name: name, Hidden: true} }

// String defines a flag with a value, whose placeholder stands in backquotes in the usage.
func String(name, usage string) Flag { return &urfave.StringFlag{Name: name, Usage: usage} }

// Strings defines a flag that may be repeated.
func Strings(name, usage string) Flag {
	return &urfave.StringSliceFlag{Name: name, Usage: usage, KeepSpace: true}
}

// Switch defines a flag without a value.
func Switch(name, usage string) Flag {
	return &urfave.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

// commonFlags returns new copies of the flags that every command has. Commands cannot share them: urfave/cli writes an
// environment variable's value into the flag, and another command's help would then show it as the default.
func commonFlags(writes bool) []Flag {
	return []Flag{
		&urfave.StringFlag{Name: "workspace", Aliases: []string{"w"}, EnvVars: []string{"KEEPTIME_WORKSPACE"}, Usage: "the `FOLDER` that holds keeptime.yaml (default: ~/.keeptime)"},
		&urfave.BoolFlag{Name: "dry-run", Hidden: !writes, DisableDefaultText: true, Usage: "show what would happen, and write nothing"},
		Switch("json", "print one JSON object on one line"),
		Switch("strict", "exit 2 on any warning"),
		&urfave.StringFlag{Name: "now", EnvVars: []string{"KEEPTIME_NOW"}, Usage: "act as if it were `TIME`, such as 2026-04-13T09:00:00Z"},
		String("timeout", "give up after `DURATION`, such as 30s or 10m; 0 is no limit"),
		Switch("version", "print the version"),
	}
}

func findFlag(flags []Flag, name string) Flag {
	for _, flag := range flags {
		if slices.Contains(flag.Names(), name) {
			return flag
		}
	}
	return nil
}

// define converts a command, and those of its subcommands that are wanted, to urfave/cli's form. It adds the program's
// flags and the common ones.
func (c *Command) define(program *Command, action urfave.ActionFunc, wanted func(*Command) bool) *urfave.Command {
	defined := &urfave.Command{
		Name: c.Name, Usage: c.Usage, ArgsUsage: c.Args, Args: c.Args != "",
		Flags: slices.Clone(c.Flags), Action: action, HideHelpCommand: true,
	}
	if c != program {
		defined.Flags = append(defined.Flags, program.Flags...)
	}
	defined.Flags = append(defined.Flags, commonFlags(c.Writes)...)
	for _, sub := range c.Commands {
		if wanted(sub) {
			defined.Subcommands = append(defined.Subcommands, sub.define(program, action, wanted))
		}
	}
	return defined
}
