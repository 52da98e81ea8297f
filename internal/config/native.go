package config

import (
	"cmp"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
)

// nativeKeys are the keys of a job that only an agent's own scheduler understands.
var nativeKeys = []string{
	"event", "script", "tool_budget", "inherit", "agent", "session", "session_key", "wake", "display_name",
	"tools", "fallbacks", "thinking", "light_context", "unsafe_content", "output_limit", "no_output_timeout",
	"trigger", "pacing", "delete_after_run", "failure_alert",
}

// actionKeys say what a job does. It has exactly one of them.
var actionKeys = []string{"run", "command", "prompt", "event", "script"}

// misfits returns the keys that mean nothing for this sort of job, beyond those that no `prompt` job has.
func misfits(m yamlfile.Mapping) []string {
	has := func(key string) bool { return !m.Get(key).Missing() }
	var keys []string
	if !has("prompt") {
		keys = append(keys, "fallbacks", "thinking", "light_context", "unsafe_content")
	}
	if !has("script") {
		keys = append(keys, "tool_budget")
	}
	if !has("run") && !has("command") {
		keys = append(keys, "output_limit", "no_output_timeout")
	}
	if has("event") || has("script") {
		keys = append(keys, commandKeys...)
	}
	if has("event") {
		keys = append(keys, "timeout")
	}
	return keys
}

// misfitDefaults returns the keys that this sort of job does not take from `defaults:`.
func misfitDefaults(m yamlfile.Mapping) []string {
	keys := misfits(m)
	if !m.Get("event").Missing() {
		keys = append(keys, "deliver", "session")
	}
	if m.Get("prompt").Missing() && m.Get("script").Missing() && m.Get("trigger").Missing() {
		keys = append(keys, "tools")
	}
	return keys
}

// checkNative records a problem for each key that does not fit the job.
func checkNative(m yamlfile.Mapping, job Job) {
	action := slices.IndexFunc(actionKeys, func(key string) bool { return !m.Get(key).Missing() })
	for _, key := range misfits(m) {
		if action >= 0 && !m.Get(key).Missing() {
			m.Get(key).Failf("means nothing beside `%s`; remove it", actionKeys[action])
		}
	}
	// A runner counts a message as delivered only by a destination that it knows.
	if n := job.Native; job.Run != "" && (n.Webhook != "" || n.Thread != "" || n.LastChat) {
		m.Get("deliver").Failf("a `run` job cannot deliver to a webhook, a thread or the last chat")
	}
}

// readNative returns the native settings, and the destination in `deliver`, which holds some of them.
func readNative(m yamlfile.Mapping) (adapters.Native, adapters.Delivery) {
	pacing := m.Get("pacing").Mapping("min", "max")
	pacing.Get("min").Duration(0) // checked here, and passed on as written
	pacing.Get("max").Duration(0)
	n := adapters.Native{
		Inherit:         m.Get("inherit").Bool(false),
		Event:           m.Get("event").Text(),
		Script:          m.Get("script").Text(),
		ToolBudget:      m.Get("tool_budget").Int(0),
		Agent:           m.Get("agent").Text(),
		Session:         m.Get("session").Text(),
		SessionKey:      m.Get("session_key").Text(),
		Wake:            yamlfile.Choose(m.Get("wake"), "now", "now", "next-heartbeat"),
		DisplayName:     m.Get("display_name").Text(),
		Tools:           readNames(m.Get("tools")),
		Fallbacks:       readNames(m.Get("fallbacks")),
		Thinking:        m.Get("thinking").Text(),
		LightContext:    m.Get("light_context").Bool(false),
		UnsafeContent:   m.Get("unsafe_content").Bool(false),
		OutputLimit:     m.Get("output_limit").Int(0),
		NoOutputTimeout: m.Get("no_output_timeout").Duration(0),
		Trigger:         m.Get("trigger").Text(),
		PacingMin:       pacing.Get("min").Text(),
		PacingMax:       pacing.Get("max").Text(),
		DeleteAfterRun:  m.Get("delete_after_run").Bool(false),
		FailureAlert:    readFailureAlert(m.Get("failure_alert")),
	}
	if n.Wake == "now" {
		n.Wake = ""
	}
	named := strings.HasPrefix(n.Session, "session:") && n.Session != "session:"
	if !named && !slices.Contains([]string{"", "main", "isolated", "current"}, n.Session) {
		m.Get("session").Failf("must be main, isolated, current or session:ID")
	}
	to := readDeliver(m.Get("deliver"), &n)
	return n, to
}

// readNames tells an empty list from a missing one, which is nil.
func readNames(v yamlfile.Value) []string {
	if v.Missing() {
		return nil
	}
	names := []string{}
	for _, item := range v.List() {
		if item.Text() == "" || strings.Contains(item.Text(), ",") {
			item.Failf("must be one name; write several as a list, such as [read, exec]")
		}
		names = append(names, item.Text())
	}
	return names
}

// readDeliver reads a destination, and puts into n what only an agent's scheduler can do with one.
func readDeliver(v yamlfile.Value, n *adapters.Native) adapters.Delivery {
	if !v.IsMapping() {
		word := yamlfile.Choose(v, "none", "owner", "none", adapters.LastChannel)
		if word == adapters.LastChannel {
			n.LastChat = true
			return adapters.Delivery{Channel: word}
		}
		return adapters.Delivery{Owner: word == "owner"}
	}
	m := v.Mapping("channel", "to", "account", "thread", "webhook", "last_chat", "best_effort")
	n.Webhook = ReadURL(m.Get("webhook"), "https", "http")
	n.Thread = m.Get("thread").Text()
	n.LastChat = m.Get("last_chat").Bool(false)
	n.BestEffort = m.Get("best_effort").Bool(false)
	to := readAddress(m)
	if n.LastChat {
		to.Channel = cmp.Or(to.Channel, adapters.LastChannel)
	}
	onlyWebhook := !m.Get("webhook").Missing() && to == adapters.Delivery{} && n.Thread == ""
	if m.Get("channel").Missing() && !n.LastChat && !onlyWebhook {
		v.Failf("needs a channel")
	}
	return to
}

func readFailureAlert(v yamlfile.Value) adapters.FailureAlert {
	if !v.IsMapping() {
		return adapters.FailureAlert{Default: yamlfile.Choose(v, "none", "none", "default") == "default"}
	}
	m := v.Mapping("after", "cooldown", "include_skipped", "mode", "channel", "to", "account")
	to := readAddress(m)
	alert := adapters.FailureAlert{
		Custom: true, After: m.Get("after").Int(0), Mode: yamlfile.Choose(m.Get("mode"), "", "announce", "webhook"),
		Channel: to.Channel, To: to.To, Account: to.Account,
	}
	if cooldown := m.Get("cooldown"); !cooldown.Missing() {
		alert.Cooldown = new(cooldown.Duration(0))
	}
	if skipped := m.Get("include_skipped"); !skipped.Missing() {
		alert.IncludeSkipped = new(skipped.Bool(false))
	}
	return alert
}

// writeNative is the inverse of readNative.
func writeNative(w *jobWriter, job adapters.Job) {
	n := job.Native
	w.lines("event", n.Event)
	w.lines("script", n.Script)
	w.count("tool_budget", n.ToolBudget)
	w.lines("trigger", n.Trigger)
	writeDeliver(w, job.Delivery, n)
	w.word("agent", n.Agent)
	w.word("session", n.Session)
	w.text("session_key", n.SessionKey)
	w.word("wake", n.Wake)
	w.text("display_name", n.DisplayName)
	if n.Tools != nil {
		w.list("tools", n.Tools)
	}
	if n.Fallbacks != nil {
		w.list("fallbacks", n.Fallbacks)
	}
	w.word("thinking", n.Thinking)
	w.flag("light_context", n.LightContext)
	w.flag("unsafe_content", n.UnsafeContent)
	w.count("output_limit", n.OutputLimit)
	w.duration("no_output_timeout", n.NoOutputTimeout)
	if n.PacingMin != "" || n.PacingMax != "" {
		pacing := &jobWriter{}
		pacing.word("min", n.PacingMin)
		pacing.word("max", n.PacingMax)
		w.add("pacing", pacing.flow())
	}
	w.flag("delete_after_run", n.DeleteAfterRun)
	writeFailureAlert(w, n.FailureAlert)
	w.flag("inherit", n.Inherit)
}

func writeDeliver(w *jobWriter, to adapters.Delivery, n adapters.Native) {
	keys := &jobWriter{}
	if to.Channel != adapters.LastChannel {
		keys.word("channel", to.Channel)
	}
	keys.text("to", to.To)
	keys.text("account", to.Account)
	keys.text("thread", n.Thread)
	keys.text("webhook", n.Webhook)
	keys.flag("last_chat", n.LastChat)
	keys.flag("best_effort", n.BestEffort)
	if n.LastChat && len(keys.fields) == 1 {
		w.word("deliver", adapters.LastChannel)
	} else if len(keys.fields) > 0 {
		w.add("deliver", keys.flow())
	}
}

func writeFailureAlert(w *jobWriter, alert adapters.FailureAlert) {
	if alert.Default {
		w.word("failure_alert", "default")
	}
	if !alert.Custom {
		return
	}
	keys := &jobWriter{}
	keys.count("after", alert.After)
	if alert.Cooldown != nil {
		keys.word("cooldown", text.Duration(*alert.Cooldown))
	}
	if alert.IncludeSkipped != nil {
		keys.add("include_skipped", yamlfile.Bool(*alert.IncludeSkipped))
	}
	keys.word("mode", alert.Mode)
	keys.word("channel", alert.Channel)
	keys.text("to", alert.To)
	keys.text("account", alert.Account)
	w.add("failure_alert", keys.flow())
}

func (w *jobWriter) lines(key, value string) {
	if value != "" {
		w.add(key, yamlfile.Lines(value))
	}
}

func (w *jobWriter) count(key string, n int) {
	if n != 0 {
		w.add(key, yamlfile.Int(n))
	}
}

// flow returns the keys as a mapping on one line.
func (w *jobWriter) flow() yamlfile.Node { return yamlfile.Flow(yamlfile.Object(w.fields...)) }
