package main

import (
	"context"
	"strings"

	"keeptime/internal/cli"
	"keeptime/internal/obligation"
	"keeptime/internal/obligation/command"
)

var repoFlag = cli.String("repo", "the `OWNER/NAME` of the repository (default: this checkout's)")

// addFlag pairs a flag of `add` with the field that receives it.
type addFlag struct {
	cli.Flag
	field **string
}

func addFlags(f *command.Fields) []addFlag {
	return []addFlag{
		{cli.String("pr", "watch the pull request `NUMBER` or URL; 1,2 is both, and '1 or 2' either"), &f.PR},
		{cli.String("issue", "watch the GitHub issue `NUMBER` or URL"), &f.Issue},
		{repoFlag, &f.Repo},
		{cli.String("whenever", "tell you each time that it enters `STATE`"), &f.Whenever},
		{cli.String("until", "keep reminding you until it is in `STATE`"), &f.Until},
		{cli.String("when", "tell you when it is in `STATE`: reviewed, approved, changes-requested, merged, closed, checks-passing, checks-failing, conflicts, ready-for-review, assigned, commented, changed… or several, as in 'approved and checks-passing' or 'merged or closed'"), &f.When},
		{cli.String("reviewer", "count only the review of this `LOGIN`, for reviewed, approved and changes-requested"), &f.Reviewer},
		{cli.String("base", "count only a merge into this `BRANCH`, or conflicts with it"), &f.Base},
		{cli.String("text", "your own `WORDS`, which come before what a watch has found"), &f.Text},
		{cli.String("jira", "watch the Jira ticket `KEY`, such as PROJ-1234, or with 'sprint' your tickets in the open sprints"), &f.Jira},
		{cli.String("status", "tell you when the ticket has this `STATUS`"), &f.Status},
		{cli.String("gh", "watch the result of a read-only gh `COMMAND`"), &f.GH},
		{cli.String("jql", "watch the result of a Jira `QUERY`"), &f.JQL},
		{cli.String("predicate", "fire when the result of --gh or --jql meets this `CONDITION` (default: result_count > 0)"), &f.Predicate},
		{cli.String("at", "fire once, at `TIME`, such as 2027-06-03T06:30; with --rrule or --every, start then"), &f.At},
		{cli.String("rrule", "repeat by a `RULE` of RFC 5545, such as 'FREQ=MONTHLY;BYDAY=2TU'; what it leaves open comes from --at"), &f.RRule},
		{cli.String("after", "do not fire before `TIME`"), &f.After},
		{cli.String("every", "repeat by a `PATTERN`, such as 'monday at 9', 2h or a cron expression; it has no end unless you give one"), &f.Every},
		{cli.String("timezone", "the `ZONE` of its times and its pattern (default: the one given to remind setup)"), &f.Timezone},
		{cli.String("name", "a `NAME` for the obligation"), &f.Name},
		{cli.String("message", "the `TEXT` to show; {count} stands for the number of results, and {field} for that field's value"), &f.Message},
		{cli.String("action", "the `TYPE` of action: notify, invoke_skill or approve_then_invoke"), &f.Action},
		{cli.String("skill", "the `SKILL` that an AI agent should run when it fires; by default you are asked first"), &f.Skill},
		{cli.String("gate", "the `GATE` on the skill: notify (only tell you), approve (ask first) or autonomous (just run it)"), &f.Gate},
		{cli.String("cooldown", "wait at least this `DURATION` before firing again (default: 24h)"), &f.Cooldown},
		{cli.String("max-fires", "fire at most `N` times, or unlimited (default: 1 for a time, 3 for a watch, and unlimited for what repeats)"), &f.MaxFires},
		{cli.String("expires", "expire at `TIME`, or never (default: +3d, and never for what repeats)"), &f.Expires},
		{cli.String("expires-if", "end when the query's result meets this `CONDITION`"), &f.ExpiresIf},
		{cli.String("expires-after-fires", "end after firing `N` times, however long that takes"), &f.ExpiresAfterFires},
		{cli.String("dedup-key", "if several obligations have this `KEY`, only the newest fires"), &f.DedupKey},
		{cli.String("created-by", "`WHO` made it: user, policy or briefing"), &f.CreatedBy},
	}
}

func addCommand() *cli.Command {
	return &cli.Command{
		Name: "add", Usage: "create an obligation from a sentence, from flags, or from a YAML or JSON entry on stdin", Args: "[SENTENCE…]", Writes: true,
		Flags: entryFlags(), Action: withChecker(add),
		Description: "An obligation fires when its condition holds: it tells you, or runs a skill.\n" +
			`For example: obligations-check add "Remind me every Monday at 9 to plan the week"` + "\n" +
			`         or: obligations-check add "Watch PROJ-1234 and tell me when it's Done"`,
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
	for _, flag := range addFlags(&command.Fields{}) {
		flags = append(flags, flag.Flag)
	}
	return append(flags, cli.Strings("args", "an `ARGUMENT` for the skill; repeat it for more"))
}

func readFlags(call *cli.Call) command.Fields {
	var flags command.Fields
	if call.IsSet("args") {
		flags.Args = call.StringSlice("args")
	}
	for _, flag := range addFlags(&flags) {
		if name := flag.Names()[0]; call.IsSet(name) {
			*flag.field = new(call.String(name))
		}
	}
	return flags
}
