package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"keeptime/internal/cli"
	"keeptime/internal/obligation"
	"keeptime/internal/obligation/command"
)

// interpret reads a sentence. If that is in doubt and a person is there, it asks until they have chosen one reading.
func interpret(ctx context.Context, call *cli.Call, c obligation.Checker, request command.SentenceRequest) (command.Interpretation, error) {
	meaning, err := command.Interpret(ctx, c, request)
	for err == nil && meaning.Doubt != "" && call.Interactive() && (len(meaning.Readings) > 0 || meaning.Text != "") {
		answer, _ := call.Ask(question(meaning), "") // Ctrl-C and the end of the input are no answer
		// A number is never read as an hour, since it may be a slip for one of the choices.
		switch n, notNumber := strconv.Atoi(answer); {
		case answer == "":
			err = errors.New("nothing was added")
		case notNumber == nil && n >= 1 && n <= len(meaning.Readings):
			meaning = command.Interpretation{Readings: meaning.Readings[n-1 : n]}
		case notNumber == nil || meaning.Text == "":
			meaning.Doubt = fmt.Sprintf("%q is not one of the choices", answer)
		default:
			hadReadings := len(meaning.Readings) > 0
			request.Sentence = answer
			meaning, err = command.InterpretTime(c, request, meaning.Text)
			if hadReadings {
				meaning.Doubt = cmp.Or(meaning.Doubt, fmt.Sprintf("%q takes the place of the whole time", answer))
			}
		}
	}
	return meaning, err
}

func question(meaning command.Interpretation) string {
	lines := []string{strings.ToUpper(meaning.Doubt[:1]) + meaning.Doubt[1:] + "."}
	for i, reading := range meaning.Readings {
		lines = append(lines, fmt.Sprintf("  %d. %s", i+1, reading.Says))
	}
	prompt := "Type a number, or another time"
	switch {
	case len(meaning.Readings) == 0:
		prompt = "When should it be"
	case meaning.Text == "":
		prompt = "Type a number"
	}
	return strings.Join(append(lines, prompt+" (Enter adds nothing)"), "\n")
}

// offerCommands refuses a sentence in doubt, with the command that stores each of its readings.
func offerCommands(meaning command.Interpretation, start []string) (cli.Result, error) {
	type offer struct {
		Says    string   `json:"says"`
		Command string   `json:"command"`
		Argv    []string `json:"argv"`
	}
	var result cli.Result
	offers := []offer{}
	for _, reading := range meaning.Readings {
		argv := commandLine(start, reading.Fields)
		offers = append(offers, offer{reading.Says, shellescape.QuoteCommand(argv), argv})
		result.Details = append(result.Details, reading.Says, "  "+shellescape.QuoteCommand(argv))
	}
	result.Data = struct {
		Readings []offer `json:"readings"`
	}{offers}
	var advice []string
	if len(offers) > 0 {
		advice = append(advice, "Run a command only if it says what you mean")
	}
	if meaning.Text != "" {
		advice = append(advice, "To choose the time yourself, use "+shellescape.QuoteCommand(commandLine([]string{"--at", "TIME"}, command.Fields{Message: &meaning.Message})))
	}
	return result, errors.New(strings.Join(append([]string{"nothing was added: " + meaning.Doubt}, advice...), ". "))
}

// commandStart is `obligations-check add`, with the flags of this call that say where to store.
func commandStart(call *cli.Call) []string {
	argv := []string{"obligations-check", "add"}
	for _, name := range []string{"workspace", "project", "file"} {
		if call.IsSet(name) {
			argv = append(argv, "--"+name, call.String(name))
		}
	}
	if call.DryRun {
		argv = append(argv, "--dry-run")
	}
	return argv
}

// commandLine writes flags as readFlags reads them.
func commandLine(start []string, flags command.Fields) []string {
	argv := append([]string{}, start...)
	for _, field := range flags.Table() {
		if *field.Value != nil {
			argv = append(argv, "--"+field.Flag, **field.Value)
		}
	}
	for _, arg := range flags.Args {
		argv = append(argv, "--args", arg)
	}
	return argv
}
