package reconcile

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"keeptime/adapters"
	"keeptime/internal/base/secret"
	"keeptime/internal/base/text"
	"keeptime/internal/schedule"
)

// Diff returns the changes that turn installed into desired, sorted by key. Both hold only our own jobs, normalised
// by their host. Of several jobs with one key it keeps the closest, and removes the others first, since a host may
// refuse to write a key that is there twice.
func Diff(desired []adapters.Job, installed []adapters.Installed) []adapters.Change {
	byKey := make(map[string][]*adapters.Installed, len(installed))
	for i, job := range installed {
		byKey[job.Key] = append(byKey[job.Key], &installed[i])
	}
	changes := make([]adapters.Change, 0, max(0, len(desired)-len(installed)))
	for _, job := range desired {
		copies := byKey[job.Key]
		if len(copies) == 0 {
			changes = append(changes, adapters.Change{Action: adapters.Create, Key: job.Key, New: job, Fields: differences(adapters.Installed{}, job)})
			continue
		}
		slices.SortStableFunc(copies, func(a, b *adapters.Installed) int { return len(differences(*a, job)) - len(differences(*b, job)) })
		if fields := differences(*copies[0], job); len(fields) > 0 {
			changes = append(changes, adapters.Change{Action: adapters.Update, Key: job.Key, Old: *copies[0], New: job, Fields: fields})
		}
		byKey[job.Key] = copies[1:]
	}
	for key, surplus := range byKey {
		for _, job := range surplus {
			changes = append(changes, adapters.Change{Action: adapters.Remove, Key: key, Old: *job})
		}
	}
	slices.SortStableFunc(changes, func(a, b adapters.Change) int {
		return cmp.Or(strings.Compare(a.Key, b.Key), strings.Compare(string(a.Action), string(b.Action)))
	})
	return changes
}

func differences(installed adapters.Installed, job adapters.Job) []adapters.Difference {
	var fields []adapters.Difference
	compare := func(field, before, after string) {
		if before != after {
			fields = append(fields, adapters.Difference{Field: field, Old: before, New: after})
		}
	}
	comparePrivate := func(field, before, after string) {
		if before != after {
			compare(field, keyword(before != "", "(hidden)"), keyword(after != "", "(hidden, new)"))
		}
	}
	compareDestination := func(field string, before, after adapters.Delivery) {
		compare(field, channel(before), channel(after))
		comparePrivate(field+".to", before.To, after.To)
		compare(field+".account", before.Account, after.Account)
	}
	old := installed.Job
	compare("enabled", strconv.FormatBool(!old.Disabled), strconv.FormatBool(!job.Disabled))
	compare("cron", schedule.Capitalize(old.Cron), schedule.Capitalize(job.Cron))
	compare("timezone", old.Zone, job.Zone)
	if !slices.Equal(old.Command, job.Command) {
		before, after := shellescape.QuoteCommand(secret.HideLikelyArgs(old.Command)), shellescape.QuoteCommand(secret.HideLikelyArgs(job.Command))
		compare("command", before, after+keyword(before == after, " (with a new secret)"))
	}
	compare("prompt", old.Prompt, job.Prompt)
	compare("model", old.Model, job.Model)
	compare("dir", old.Dir, job.Dir)
	if !maps.Equal(old.Env, job.Env) {
		names := slices.AppendSeq(slices.Collect(maps.Keys(old.Env)), maps.Keys(job.Env))
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			show := compare
			if secret.Likely(name, old.Env[name]) || secret.Likely(name, job.Env[name]) {
				show = comparePrivate
			}
			show("env."+name, variable(old.Env, name), variable(job.Env, name))
		}
	}
	compare("env_file", strings.Join(old.EnvFiles, ", "), strings.Join(job.EnvFiles, ", "))
	compare("stdin", old.Stdin, job.Stdin)
	compare("timeout", cmp.Or(keyword(old.Unlimited, "none"), duration(old.Timeout)), cmp.Or(keyword(job.Unlimited, "none"), duration(job.Timeout)))
	compare("kill_after", duration(old.KillAfter), duration(job.KillAfter))
	compare("ok_exit", schedule.List(old.OKExit), schedule.List(job.OKExit))
	compare("mail", keyword(old.MailOutput, "output"), keyword(job.MailOutput, "output"))
	compare("jitter", duration(old.Jitter), duration(job.Jitter))
	compare("offset", duration(old.Offset), duration(job.Offset))
	compare("catch_up", duration(old.CatchUp), duration(job.CatchUp))
	compareDestination("deliver", old.Delivery, job.Delivery)
	if old.NoAlert == job.NoAlert {
		compareDestination("alert", old.Alert, job.Alert)
	} else {
		compare("alert", alertOf(old), alertOf(job))
	}
	compare("alert_after", count(old.AlertAfter), count(job.AlertAfter))
	compare("retries", count(old.Retries), count(job.Retries))
	compare("retry_wait", duration(old.RetryWait), duration(job.RetryWait))
	comparePrivate("ping_url", old.PingURL, job.PingURL)
	compare("ping_url_file", old.PingURLFile, job.PingURLFile)
	compare("background", cmp.Or(keyword(old.KeepBackground, "keep"), "stop"), cmp.Or(keyword(job.KeepBackground, "keep"), "stop"))
	compareNative(compare, old.Native, job.Native)
	oldContainer := old.Container.Settings()
	for i, setting := range job.Container.Settings() {
		compare(setting.Key, oldContainer[i].Value, setting.Value)
	}
	compare("description", old.Description, job.Description)
	compare("workspace", old.Workspace, job.Workspace)
	return append(fields, installed.Deviations...)
}

func variable(env map[string]string, name string) string {
	if value, ok := env[name]; ok {
		return shellescape.Quote(value)
	}
	return ""
}

func duration(d time.Duration) string {
	if d == 0 {
		return ""
	}
	return text.Duration(d)
}

func channel(d adapters.Delivery) string {
	switch {
	case d.Owner:
		return strings.TrimSpace("owner " + d.Channel)
	case d.Channel != "":
		return "channel " + d.Channel
	}
	return ""
}

func alertOf(job adapters.Job) string {
	return cmp.Or(channel(job.Alert), keyword(job.NoAlert, "none"), "the default")
}

func count(n int) string { return keyword(n != 0, strconv.Itoa(n)) }

// keyword returns the word for a setting that is on, and "" for one that is off.
func keyword(on bool, word string) string {
	if on {
		return word
	}
	return ""
}
