package main

import (
	"context"
	"errors"
	"strings"

	"keeptime/internal/cli"
	"keeptime/internal/pulse"
	"keeptime/internal/pulse/shared"
)

func shareCommand() *cli.Command {
	return &cli.Command{
		Name: "share", Usage: "agree to the lines that teammates get when they ask about a project", Args: "[SLUG]",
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
			return p.Renderer().Unshare(p.Unshare(ctx, call.Arg(0)))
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
		options.Review = func(draft shared.Text) (shared.Text, bool, error) { return p.Renderer().Review(call, draft) }
	}
	return p.Renderer().Share(p.Share(ctx, options))
}
