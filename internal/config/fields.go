package config

import (
	"time"

	"keeptime/adapters"
)

// Fields is the one list of a job's settings. Reading keeptime.yaml, writing an imported job, comparing two jobs,
// `reconcile status NAME` and the arguments of `reconcile tick` all follow it, in this order.
//
// To add a key, give adapters.Job a place for the value, add one entry here, and use the value where the job runs.
var Fields = []Field{
	{Key: "description", value: quoted.at(func(j *Job) *string { return &j.Description })},
	{Key: "enabled", value: enabled},
	{Key: "cron", Argument: "cron", value: timing},
	{Key: "every", value: partOfTiming("every")},
	{Key: "from", value: partOfTiming("from")},
	{Key: "at", value: partOfTiming("at")},
	{Key: "timezone", Argument: "zone", value: zone},
	{Key: "jitter", value: duration.at(func(j *Job) *time.Duration { return &j.Jitter })},
	{Key: "offset", Argument: "offset", value: duration.at(func(j *Job) *time.Duration { return &j.Offset }).derived()},

	// What the job does.
	{Key: "run", value: runner},
	{Key: "command", value: command},
	{Key: "shell", For: commands, value: shell},
	{Key: "prompt", value: lines.at(func(j *Job) *string { return &j.Prompt })},
	{Key: "model", For: prompts, value: quoted.at(func(j *Job) *string { return &j.Model })},
	{Key: "stdin", For: commands, Argument: "stdin", Label: "Input", value: verbatim.at(func(j *Job) *string { return &j.Stdin })},
	{Key: "dir", For: commands, Argument: "dir", value: folder},
	{Key: "env", For: commands, Argument: "env", value: environment},
	{Key: "env_file", For: commands, Needs: Tick, Label: "Env files", value: envFiles},

	// What happens around a run.
	{Key: "mail", For: commands, Needs: Tick, JSON: "mail_output", value: either("failure", "output").at(func(j *Job) *bool { return &j.MailOutput })},
	{Key: "timeout", For: commands | prompts | scripts, Argument: "timeout", value: timeout},
	{Key: "kill_after", For: commands, Needs: Tick, value: gracePeriod.at(func(j *Job) *time.Duration { return &j.KillAfter })},
	{Key: "ok_exit", For: commands, Needs: Tick, value: exitCodes.at(func(j *Job) *[]int { return &j.OKExit })},
	{Key: "catch_up", Argument: "catch_up", value: durationUpToDays(366).at(func(j *Job) *time.Duration { return &j.CatchUp })},
	{Key: "deliver", Argument: "deliver", value: deliver, Parts: []Field{
		{Key: "channel", Argument: "channel", value: channel(func(j *Job) *adapters.Delivery { return &j.Delivery })},
		{Key: "to", Argument: "to", Private: always, value: quoted.at(func(j *Job) *string { return &j.Delivery.To })},
		{Key: "account", Argument: "account", value: quoted.at(func(j *Job) *string { return &j.Delivery.Account })},
		{Key: "thread", Needs: Agent, Private: always, value: quoted.at(func(j *Job) *string { return &j.Native.Thread })},
		{Key: "webhook", Needs: Agent, Private: always, value: webAddress.at(func(j *Job) *string { return &j.Native.Webhook })},
		{Key: "last_chat", Needs: Agent, value: flag.at(func(j *Job) *bool { return &j.Native.LastChat })},
		{Key: "best_effort", Needs: Agent, value: flag.at(func(j *Job) *bool { return &j.Native.BestEffort })},
	}},
	{Key: "alert", Needs: Tick, value: alert, Parts: []Field{
		{Key: "channel", Needs: Tick, value: channel(func(j *Job) *adapters.Delivery { return &j.Alert })},
		{Key: "to", Needs: Tick, Private: always, value: quoted.at(func(j *Job) *string { return &j.Alert.To })},
		{Key: "account", Needs: Tick, value: quoted.at(func(j *Job) *string { return &j.Alert.Account })},
	}},
	{Key: "alert_after", Needs: Tick, value: alertAfter},
	{Key: "retries", For: commands, Needs: Tick, value: countUpTo(20).at(func(j *Job) *int { return &j.Retries })},
	{Key: "retry_wait", For: commands, Needs: Tick, value: retryWait},
	{Key: "ping_url", For: commands, Needs: Tick, Private: always, value: webAddress.at(func(j *Job) *string { return &j.PingURL })},
	{Key: "ping_url_file", For: commands, Needs: Tick, value: file.at(func(j *Job) *string { return &j.PingURLFile })},
	{Key: "background", For: commands, Needs: Tick, JSON: "keep_background", value: background},

	// What only an agent's own scheduler has.
	{Key: "event", Needs: Agent, value: lines.at(func(j *Job) *string { return &j.Native.Event })},
	{Key: "script", Needs: Agent, value: lines.at(func(j *Job) *string { return &j.Native.Script })},
	{Key: "tool_budget", For: scripts, Needs: Agent, value: count.at(func(j *Job) *int { return &j.Native.ToolBudget })},
	{Key: "trigger", Needs: Agent, value: lines.at(func(j *Job) *string { return &j.Native.Trigger })},
	{Key: "agent", Needs: Agent, value: word.at(func(j *Job) *string { return &j.Native.Agent })},
	{Key: "session", Needs: Agent, Private: isNamedSession, value: session.at(func(j *Job) *string { return &j.Native.Session })},
	{Key: "session_key", Needs: Agent, Private: always, value: quoted.at(func(j *Job) *string { return &j.Native.SessionKey })},
	{Key: "wake", Needs: Agent, value: choice("now", "next-heartbeat").at(func(j *Job) *string { return &j.Native.Wake })},
	{Key: "display_name", Needs: Agent, value: quoted.at(func(j *Job) *string { return &j.Native.DisplayName })},
	{Key: "tools", Needs: Agent, value: names.at(func(j *Job) *[]string { return &j.Native.Tools })},
	{Key: "fallbacks", For: prompts, Needs: Agent, value: names.at(func(j *Job) *[]string { return &j.Native.Fallbacks })},
	{Key: "thinking", For: prompts, Needs: Agent, value: word.at(func(j *Job) *string { return &j.Native.Thinking })},
	{Key: "light_context", For: prompts, Needs: Agent, value: flag.at(func(j *Job) *bool { return &j.Native.LightContext })},
	{Key: "unsafe_content", For: prompts, Needs: Agent, value: flag.at(func(j *Job) *bool { return &j.Native.UnsafeContent })},
	{Key: "output_limit", For: commands, Needs: Agent, value: count.at(func(j *Job) *int { return &j.Native.OutputLimit })},
	{Key: "no_output_timeout", For: commands, Needs: Agent, value: duration.at(func(j *Job) *time.Duration { return &j.Native.NoOutputTimeout })},
	{Key: "pacing", value: group, Parts: []Field{
		{Key: "min", Needs: Agent, value: durationAsWritten.at(func(j *Job) *string { return &j.Native.PacingMin })},
		{Key: "max", Needs: Agent, value: durationAsWritten.at(func(j *Job) *string { return &j.Native.PacingMax })},
	}},
	{Key: "delete_after_run", Needs: Agent, value: flag.at(func(j *Job) *bool { return &j.Native.DeleteAfterRun })},
	{Key: "failure_alert", Needs: Agent, value: failureAlert, Parts: []Field{
		{Key: "after", Needs: Agent, value: count.at(func(j *Job) *int { return &j.Native.FailureAlert.After })},
		{Key: "cooldown", Needs: Agent, value: optional(duration, "0s").at(func(j *Job) **time.Duration { return &j.Native.FailureAlert.Cooldown })},
		{Key: "include_skipped", Needs: Agent, value: optional(flag, "false").at(func(j *Job) **bool { return &j.Native.FailureAlert.IncludeSkipped })},
		{Key: "mode", Needs: Agent, value: choice("", "announce", "webhook").at(func(j *Job) *string { return &j.Native.FailureAlert.Mode })},
		{Key: "channel", Needs: Agent, value: channelName.at(func(j *Job) *string { return &j.Native.FailureAlert.Channel })},
		{Key: "to", Needs: Agent, Private: always, value: quoted.at(func(j *Job) *string { return &j.Native.FailureAlert.To })},
		{Key: "account", Needs: Agent, value: quoted.at(func(j *Job) *string { return &j.Native.FailureAlert.Account })},
	}},
	{Key: "inherit", Needs: Agent, Argument: "inherit", value: inherit},

	// What only a job in a container has. Its host judges the values.
	{Key: "image", Needs: Container, value: word.at(func(j *Job) *string { return &j.Container.Image })},
	{Key: "service_account", Needs: Container, value: word.at(func(j *Job) *string { return &j.Container.ServiceAccount })},
	{Key: "secrets", Needs: Container, value: listOf(word).at(func(j *Job) *[]string { return &j.Container.Secrets })},
	{Key: "resources", value: group, Parts: []Field{
		{Key: "requests", Needs: Container, value: amounts.at(func(j *Job) *map[string]string { return &j.Container.Requests })},
		{Key: "limits", Needs: Container, value: amounts.at(func(j *Job) *map[string]string { return &j.Container.Limits })},
	}},

	// Where the job belongs.
	{Key: "only_on", value: listOf(machinePattern).at(func(j *Job) *[]string { return &j.OnlyOn })},
	{Key: "renamed_from", value: listOf(formerName).at(func(j *Job) *[]string { return &j.RenamedFrom })},
	{Key: "workspace", Argument: "workspace", value: word.at(func(j *Job) *string { return &j.Workspace }).derived()},
}
