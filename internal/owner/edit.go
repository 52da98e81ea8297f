package owner

import (
	"context"
	"time"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/config"
	"keeptime/internal/workspace"
)

// EditProfile changes the profile under its lock, keeping unknown keys, and brings the contract in line with it.
// change gets the values unvalidated, so that it can fix them. It may run more than once.
// A lost profile may only be confirmed or disabled. Any other edit fails with ErrLost, and writes nothing.
func EditProfile(ctx context.Context, cfg *config.Config, dryRun bool, change func(*Profile) error) (p Profile, err error) {
	dir := cfg.Dir
	edit := func(old []byte) ([]byte, error) {
		file, reminder, before, err := parseProfile(dir, old)
		if err != nil {
			return nil, err
		}
		p = before
		if !reminder.IsMapping() {
			p.Key = cfg.Prefix() + config.ReminderName
		}
		if err := change(&p); err != nil || p == before && old != nil {
			return old, err
		}
		if !reminder.IsMapping() && p.Status != Configured && p.Status != Disabled {
			if err := checkMissing(dir); err != nil {
				return nil, err
			}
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
	unlock, err := lockProfile(ctx, dir)
	if err != nil {
		return p, err
	}
	defer unlock()
	if err := safefile.Edit(profilePath(dir), safefile.StoreLimit, edit); err != nil {
		return p, err
	}
	return p, writeContract(cfg, p)
}

func lockProfile(ctx context.Context, dir workspace.Dir) (unlock func(), err error) {
	return safefile.Lock(ctx, dir.State("managed-scheduling.lock"), safefile.LockWait)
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
func SetBlocked(ctx context.Context, cfg *config.Config, lacks string, now time.Time) error {
	lacks = text.OneLine(lacks)
	err := Requests(cfg.Dir).Update(ctx, func(list *RequestList) error {
		open := list.About(TopicScheduling)
		switch {
		case lacks == "" && open != nil:
			open.Close(Answered, now)
		case lacks != "":
			if open == nil {
				open = list.Add(Request{Kind: Setup, Topic: TopicScheduling, Blocks: "the owner reminder"}, now)
			}
			open.Prompt, open.Recommendation = "The reminder cannot be scheduled: "+lacks, "Fix that, then run `reconcile apply`."
			open.Consequence = "Until then, no reminder arrives."
		}
		return nil
	})
	if err == nil {
		_, err = EditProfile(ctx, cfg, false, func(p *Profile) error { p.Blocked = lacks; return nil })
	}
	return err
}
