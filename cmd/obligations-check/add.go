package main

import (
	"context"
	"strings"

	"keeptime/internal/cli"
	"keeptime/internal/obligation"
	"keeptime/internal/obligation/command"
)

var repoFlag = cli.String("repo", command.RepoUsage)

func addCommand() *cli.Command {
	return &cli.Command{
		Name: "add", Usage: "create an obligation from a sentence, from flags, or from a YAML or JSON entry on stdin", Args: "[SENTENCE…]", Writes: true,
		Flags: entryFlags(), Action: withChecker(add),
	}
}

func add(ctx context.Context, call *cli.Call, c obligation.Checker) (cli.Result, error) {
	fields := readFlags(call)
	if typed := strings.Join(call.Args, " "); typed != "" && typed != "-" {
		meaning, err := interpret(ctx, call, c, command.SentenceRequest{Sentence: typed, Fields: fields})
		if err != nil {
			return cli.Result{}, err
		}
		if meaning.Doubt != "" {
			return offerCommands(meaning, commandStart(call))
		}
		fields = meaning.Readings[0].Fields
	}
	if !fields.IsZero() {
		added, err := command.Add(ctx, c, fields)
		return style(call, c).Added(added, err), err
	}
	entry, err := call.Input()
	if err != nil {
		return cli.Result{}, err
	}
	added, err := command.AddEntry(ctx, c, entry)
	return style(call, c).Added(added, err), err
}

// entryFlags are the flags of `add` and `edit`.
func entryFlags() []cli.Flag {
	var flags []cli.Flag
	for _, field := range new(command.Fields).Table() {
		flags = append(flags, cli.String(field.Flag, field.Usage))
	}
	return append(flags, cli.Strings("args", command.ArgsUsage))
}

func readFlags(call *cli.Call) command.Fields {
	var flags command.Fields
	if call.IsSet("args") {
		flags.Args = call.StringSlice("args")
	}
	for _, field := range flags.Table() {
		if call.IsSet(field.Flag) {
			*field.Value = new(call.String(field.Flag))
		}
	}
	return flags
}
