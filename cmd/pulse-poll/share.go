package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"keeptime/internal/base/shell"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/pulse"
	"keeptime/internal/pulse/shared"
)

func shareCommand() *cli.Command {
	return &cli.Command{
		Name: "share", Usage: "agree to the lines that teammates get when they ask about a project", Args: "[SLUG]",
		Description: "At a terminal, it shows a draft, which you accept, edit or replace. Elsewhere it prints the draft, and on its\n" +
			"last line the command that accepts exactly that.",
		Writes: true, Timeout: cli.Unlimited, Action: withPulse(share), Flags: []cli.Flag{
			cli.Switch("all", "go through every project that is not marked private"),
			cli.String("accept", "agree to the draft that was printed with this `DIGEST`"),
			cli.String("text", "share these `LINES` of your own, and no draft"),
			cli.Switch("always", "open the project: answer from its file as it is at the time, without showing you first"),
		},
	}
}

func unshareCommand() *cli.Command {
	return &cli.Command{
		Name: "unshare", Usage: "stop answering from a project", Args: "[SLUG]", Writes: true, Flags: []cli.Flag{cli.Switch("all", "every project")},
		Action: withPulse(func(ctx context.Context, call *cli.Call, p *pulse.Pulse) (cli.Result, error) {
			if err := requireSlugOrAll(call); err != nil {
				return cli.Result{}, err
			}
			return p.Unshare(ctx, call.Arg(0))
		}),
	}
}

func requireSlugOrAll(call *cli.Call) error {
	if hasSlug := strings.TrimSpace(call.Arg(0)) != ""; hasSlug == call.Bool("all") {
		return errors.New("give either a project's SLUG or --all")
	}
	return nil
}

func share(ctx context.Context, call *cli.Call, p *pulse.Pulse) (cli.Result, error) {
	options := pulse.ShareOptions{Slug: call.Arg(0), Always: call.Bool("always"), Accept: call.String("accept"), Lines: call.String("text")}
	hasText, hasDigest := call.IsSet("text"), call.IsSet("accept")
	switch err := requireSlugOrAll(call); {
	case err != nil:
		return cli.Result{}, err
	case options.Always && (hasText || hasDigest) || hasText && hasDigest:
		return cli.Result{}, errors.New("give only one of --accept, --text and --always")
	case hasText && (options.Slug == "" || options.Lines == ""):
		return cli.Result{}, errors.New("--text needs some lines, and one project")
	}
	if call.Interactive() {
		options.Review = func(draft shared.Text) (shared.Text, bool, error) { return review(call, p.Show, draft) }
	}
	return p.Share(ctx, options)
}

// review asks until the person has decided. An edited draft is shown again, since leaving an editor is no yes.
func review(call *cli.Call, show func(shared.Text) string, draft shared.Text) (shared.Text, bool, error) {
	call.Progress("\n" + show(draft))
	for {
		answer, err := call.Ask("Share this? (y)es, (e)dit, (r)eplace, (n)o", "n")
		if err != nil {
			return draft, false, err
		}
		var changed shared.Text
		switch choice, _ := text.Choose(answer, "y", "yes", "e", "edit", "r", "replace", "n", "no"); choice {
		case "y", "yes":
			return draft, true, nil
		case "n", "no":
			return draft, false, nil
		case "e", "edit":
			changed, err = edit(draft)
		case "r", "replace":
			changed, err = typeLines(call, draft)
		default:
			continue
		}
		if err != nil {
			call.Progress("The draft is unchanged: " + err.Error())
			continue
		}
		draft = changed
		call.Progress("\n" + show(draft))
	}
}

func typeLines(call *cli.Call, draft shared.Text) (shared.Text, error) {
	var lines []string
	for {
		line, err := call.Ask(fmt.Sprintf("Line %d, or nothing to end", len(lines)+1), "")
		if err != nil {
			return draft, err
		}
		if line == "" {
			return shared.Text{Slug: draft.Slug, Name: draft.Name}.WithLines(strings.Join(lines, "\n"))
		}
		lines = append(lines, line)
	}
}

// edit opens the draft in the person's editor, which needs the terminal for itself.
func edit(draft shared.Text) (shared.Text, error) {
	fallback := "vi"
	if runtime.GOOS == "windows" {
		fallback = "notepad"
	}
	editor, err := shell.Words(cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), fallback))
	if err != nil {
		return draft, fmt.Errorf("$VISUAL or $EDITOR: %w", err)
	}
	file, err := os.CreateTemp("", "pulse-*.txt")
	if err != nil {
		return draft, err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.WriteString(draft.Form())
	if err := errors.Join(err, file.Close()); err != nil {
		return draft, err
	}
	command := exec.Command(editor[0], append(editor[1:], file.Name())...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := command.Run(); err != nil {
		return draft, err
	}
	data, err := os.ReadFile(file.Name())
	if err != nil {
		return draft, err
	}
	form, _, err := text.Decode(data)
	if err != nil {
		return draft, err
	}
	return draft.Edited(form)
}
