package command

// Field is one of the Fields that hold a text, as a flag or a tool offers it.
type Field struct {
	Flag  string
	Value **string
	Usage string // with its placeholder in backquotes
}

// The usage of the field Repo, and of Args, which is not in the Table.
const (
	RepoUsage = "the `OWNER/NAME` of the repository (default: this checkout's)"
	ArgsUsage = "an `ARGUMENT` for the skill; repeat it for more"
)

// Table lists the fields in the order of the help.
func (f *Fields) Table() []Field {
	return []Field{
		{"pr", &f.PR, "watch the pull request `NUMBER` or URL; 1,2 is both, and '1 or 2' either"},
		{"issue", &f.Issue, "watch the GitHub issue `NUMBER` or URL"},
		{"repo", &f.Repo, RepoUsage},
		{"whenever", &f.Whenever, "tell you each time that it enters `STATE`"},
		{"until", &f.Until, "keep reminding you until it is in `STATE`"},
		{"when", &f.When, "tell you when it is in `STATE`: reviewed, approved, changes-requested, merged, closed, checks-passing, checks-failing, conflicts, ready-for-review, assigned, commented, changed… or several, as in 'approved and checks-passing' or 'merged or closed'"},
		{"reviewer", &f.Reviewer, "count only the review of this `LOGIN`, for reviewed, approved and changes-requested"},
		{"base", &f.Base, "count only a merge into this `BRANCH`, or conflicts with it"},
		{"text", &f.Text, "your own `WORDS`, which come before what a watch has found"},
		{"jira", &f.Jira, "watch the Jira ticket `KEY`, such as PROJ-1234, or with 'sprint' your tickets in the open sprints"},
		{"status", &f.Status, "tell you when the ticket has this `STATUS`"},
		{"gh", &f.GH, "watch the result of a read-only gh `COMMAND`"},
		{"jql", &f.JQL, "watch the result of a Jira `QUERY`"},
		{"predicate", &f.Predicate, "fire when the result of --gh or --jql meets this `CONDITION` (default: result_count > 0)"},
		{"at", &f.At, "fire once, at `TIME`, such as 2027-06-03T06:30; with --rrule or --every, start then"},
		{"rrule", &f.RRule, "repeat by a `RULE` of RFC 5545, such as 'FREQ=MONTHLY;BYDAY=2TU'; what it leaves open comes from --at"},
		{"after", &f.After, "do not fire before `TIME`"},
		{"every", &f.Every, "repeat by a `PATTERN`, such as 'monday at 9', 2h or a cron expression; it has no end unless you give one"},
		{"timezone", &f.Timezone, "the `ZONE` of its times and its pattern (default: the one given to remind setup)"},
		{"name", &f.Name, "a `NAME` for the obligation"},
		{"message", &f.Message, "the `TEXT` to show; {count} stands for the number of results, and {field} for that field's value"},
		{"action", &f.Action, "the `TYPE` of action: notify, invoke_skill or approve_then_invoke"},
		{"skill", &f.Skill, "the `SKILL` that an AI agent should run when it fires; by default you are asked first"},
		{"gate", &f.Gate, "the `GATE` on the skill: notify (only tell you), approve (ask first) or autonomous (just run it)"},
		{"cooldown", &f.Cooldown, "wait at least this `DURATION` before firing again (default: 24h)"},
		{"max-fires", &f.MaxFires, "fire at most `N` times, or unlimited (default: 1 for a time, 3 for a watch, and unlimited for what repeats)"},
		{"expires", &f.Expires, "expire at `TIME`, or never (default: +3d, and never for what repeats)"},
		{"expires-if", &f.ExpiresIf, "end when the query's result meets this `CONDITION`"},
		{"expires-after-fires", &f.ExpiresAfterFires, "end after firing `N` times, however long that takes"},
		{"dedup-key", &f.DedupKey, "if several obligations have this `KEY`, only the newest fires"},
		{"created-by", &f.CreatedBy, "`WHO` made it: user, policy or briefing"},
	}
}
