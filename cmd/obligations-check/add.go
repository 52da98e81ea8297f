package main

import (
	"context"
	"slices"
	"strings"

	"keeptime/internal/cli"
	"keeptime/internal/obligation"
)

var repoFlag = cli.String("repo", "the `OWNER/NAME` of the repository (default: this checkout's)")

type draftFlag struct {
	cli.Flag
	field *string
}

func draftFlags(d *obligation.Draft) []draftFlag {
	return []draftFlag{
		{cli.String("pr", "watch the pull request `NUMBER` or URL"), &d.PR},
		{repoFlag, &d.Repo},
		{cli.String("until", "nudge while it is not in `STATE`: reviewed, approved, merged, closed or checks-failing"), &d.Until},
		{cli.String("when", "tell when it is in `STATE`"), &d.When},
		{cli.String("jira", "watch the ticket `KEY`"), &d.Jira},
		{cli.String("status", "tell when it has this `STATUS`"), &d.Status},
		{cli.String("gh", "a read-only gh `COMMAND`"), &d.GH},
		{cli.String("jql", "a Jira `QUERY`"), &d.JQL},
		{cli.String("predicate", "the `CONDITION` on the query's result (default: result_count > 0)"), &d.Predicate},
		{cli.String("after", "do not fire before `TIME`"), &d.After},
		{cli.String("name", "its `NAME`"), &d.Name},
		{cli.String("message", "the `TEXT` to show, with {count} and {field}"), &d.Message},
		{cli.String("action", "the `TYPE` of action: notify, invoke_skill or approve_then_invoke"), &d.Action},
		{cli.String("skill", "the `SKILL` to run; the gate then defaults to approve"), &d.Skill},
		{cli.String("gate", "the `GATE`: notify, approve or autonomous"), &d.Gate},
		{cli.String("cooldown", "the `DURATION` between fires (default: 24h)"), &d.Cooldown},
		{cli.String("max-fires", "fire at most `N` times, or unlimited (default: 3)"), &d.MaxFires},
		{cli.String("expires", "expire at `TIME` (default: +3d)"), &d.Expires},
		{cli.String("expires-if", "resolve when this `CONDITION` holds"), &d.ExpiresIf},
		{cli.String("expires-after-fires", "expire after `N` fires, and at no date"), &d.ExpiresAfterFires},
		{cli.String("dedup-key", "of obligations with one `KEY`, only the newest fires"), &d.DedupKey},
		{cli.String("created-by", "`WHO` made it: user, policy or briefing"), &d.CreatedBy},
	}
}

func addCommand() *cli.Command {
	command := &cli.Command{
		Name: "add", Usage: "create an obligation from a sentence, from flags, or from a YAML or JSON entry on stdin", Args: "[SENTENCE…]", Writes: true,
		Description: `For example: obligations-check add "Watch PROJ-1234 and tell me when it's Done"`,
	}
	for _, flag := range draftFlags(&obligation.Draft{}) {
		command.Flags = append(command.Flags, flag.Flag)
	}
	command.Flags = append(command.Flags, cli.Strings("args", "an `ARGUMENT` for the skill; repeat it for more"))
	command.Action = watching(func(ctx context.Context, call *cli.Call, w obligation.Watcher) (cli.Result, error) {
		sentence := strings.Join(call.Args, " ")
		if hasFlags := slices.ContainsFunc(command.Flags, func(f cli.Flag) bool { return call.IsSet(f.Names()[0]) }); hasFlags || sentence != "" && sentence != "-" {
			return w.Add(ctx, sentence, func(d *obligation.Draft) { layFlags(call, d) })
		}
		entry, err := call.Input()
		if err != nil {
			return cli.Result{}, err
		}
		return w.AddEntry(ctx, entry)
	})
	return command
}

func layFlags(call *cli.Call, d *obligation.Draft) {
	if slices.ContainsFunc([]string{"expires", "expires-if", "expires-after-fires"}, call.IsSet) {
		d.Expires, d.ExpiresIf = "", ""
	}
	if call.IsSet("until") || call.IsSet("when") {
		d.Until, d.When = "", ""
	}
	for _, flag := range draftFlags(d) {
		if name := flag.Names()[0]; call.IsSet(name) {
			*flag.field = call.String(name)
		}
	}
	d.Args = call.StringSlice("args")
}
