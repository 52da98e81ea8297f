package owner

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/workspace"
)

// EditProfile changes the profile under its lock, keeping unknown keys, and brings the contract in line with it.
// change gets values that have not been judged, so that it can mend them, and may run more than once.
func EditProfile(ctx context.Context, config *workspace.Config, dryRun bool, change func(*Profile) error) (p Profile, err error) {
	dir := config.Dir
	edit := func(old []byte) ([]byte, error) {
		file, reminder, before, err := parseProfile(dir, old)
		if err != nil {
			return nil, err
		}
		if p = before; !reminder.IsMapping() {
			p.Key = config.Prefix() + workspace.ReminderName
		}
		if err := change(&p); err != nil || p == before && old != nil {
			return old, err
		}
		writeProfile(file.Root().Mapping(), before, p)
		return file.Bytes()
	}
	if dryRun {
		old, err := safefile.ReadOptional(profilePath(dir), safefile.StoreLimit)
		if err == nil {
			_, err = edit(old)
		}
		return p, err
	}
	unlock, err := safefile.Lock(ctx, dir.State("managed-scheduling.lock"), safefile.LockWait)
	if err != nil {
		return p, err
	}
	defer unlock()
	if err := safefile.Edit(profilePath(dir), safefile.StoreLimit, edit); err != nil {
		return p, err
	}
	return p, writeContract(dir, p)
}

func writeProfile(root yamlfile.Mapping, before, p Profile) {
	reminder := root.Own("owner_reminder", yamlfile.Object()).Mapping()
	reminder.Set("setup_status", yamlfile.String(string(p.Status)))
	reminder.Set("configured", yamlfile.Bool(p.Configured))
	reminder.Set("requires_owner_confirmation", yamlfile.Bool(p.RequiresConfirmation))
	for i, field := range p.textFields() {
		if *field.value != *before.textFields()[i].value || !reminder.Has(field.key) {
			reminder.Set(field.key, yamlfile.Optional(*field.value))
		}
	}
	if p.Blocked != before.Blocked {
		status := "blocked"
		if p.Blocked == "" {
			status = "ok"
		}
		scheduling := root.Own("scheduling", yamlfile.Object()).Mapping()
		scheduling.Set("status", yamlfile.String(status))
		scheduling.Set("missing_capability", yamlfile.Optional(p.Blocked))
	}
}

// HasProfile reports whether the workspace has a profile at all.
func HasProfile(dir workspace.Dir) bool { return safefile.Exists(profilePath(dir)) }

// SetBlocked records what the host lacks for the reminder, in the profile and as one request. "" clears both.
func SetBlocked(ctx context.Context, config *workspace.Config, lacks string, now time.Time) error {
	lacks = text.OneLine(lacks)
	err := Requests(config.Dir).Update(ctx, func(book *RequestBook) error {
		open := book.About(TopicScheduling)
		switch {
		case lacks == "" && open != nil:
			open.Close(Answered, now)
		case lacks != "":
			if open == nil {
				open = book.Add(Request{Kind: Setup, Topic: TopicScheduling, Blocks: "the owner reminder"}, now)
			}
			open.Prompt, open.Recommendation = "The reminder cannot be scheduled: "+lacks, "Mend that, then run `reconcile apply`."
			open.Consequence = "Until then, no reminder arrives."
		}
		return nil
	})
	if err == nil {
		_, err = EditProfile(ctx, config, false, func(p *Profile) error { p.Blocked = lacks; return nil })
	}
	return err
}

const (
	contractBegin = "<!-- keeptime:begin (format 1). Keeptime rewrites this part; write your own notes outside it. -->\n"
	contractEnd   = "<!-- keeptime:end -->\n"
)

// Terms is the rhythm as the contract states it. It leaves out the destination, so that the contract is fit for git.
func (p Profile) Terms() []string {
	terms := []string{"Heartbeat: every 2 hours, silent, with no delivery target", "Setup status: " + string(p.Status)}
	if !p.Confirmed() {
		return append(terms, "Reminder: none, until the owner confirms a rhythm (`remind setup`)")
	}
	when := "on a custom schedule"
	if r := p.Rhythm(); r.Cadence == Weekly {
		when = fmt.Sprintf("weekly on %s at %s", r.Day, r.At)
	} else if r.Cadence != Custom {
		when = fmt.Sprintf("%s at %s", r.Cadence, r.At)
	}
	terms = append(terms, fmt.Sprintf("Reminder: %s (`%s`), %s", when, p.Cron, p.Zone), "Channel: "+p.Channel, "Quiet window: "+p.Quiet,
		"Language: "+p.Language, "Declaration key: "+p.Key, "Confirmed: "+p.ConfirmedAt)
	if p.Blocked != "" {
		terms = append(terms, "Scheduling: blocked: "+p.Blocked)
	}
	return terms
}

func writeContract(dir workspace.Dir, p Profile) error {
	p.Judge(func(string, error) {}) // for the usual spellings
	ours := contractBegin + text.Prefix("- ", strings.ReplaceAll(strings.Join(p.Terms(), "\n"), "<!--", "")) + "\n" + contractEnd
	return safefile.Edit(dir.ContractFile(), safefile.StoreLimit, func(old []byte) ([]byte, error) {
		content, encoding, err := text.Decode(old)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", dir.ContractFile(), err)
		}
		content = strings.TrimSuffix(cmp.Or(content, "# Interaction contract"), "\n") + "\n"
		if begin := strings.LastIndex(content, contractBegin); begin >= 0 {
			if _, tail, closed := strings.Cut(content[begin:], contractEnd); closed {
				return encoding.Encode(content[:begin] + ours + tail), nil
			}
		}
		if strings.Contains(content, "<!-- keeptime:begin (format ") && !strings.Contains(content, contractBegin) {
			return nil, fmt.Errorf("%s has a format that this release does not know; upgrade Keeptime", dir.ContractFile())
		}
		return encoding.Encode(content + "\n" + ours), nil
	})
}
