package obligation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/cli"
	"keeptime/internal/obligation/gh"
)

// Add creates an obligation from flags.
func (w Watcher) Add(ctx context.Context, flags Flags) (cli.Result, error) {
	now, err := flags.inZone(w.now())
	if err != nil {
		return cli.Result{}, err
	}
	w.ownerZone = now.Location()
	return w.addDraft(ctx, draft{}, flags)
}

// Handoff creates the watch on a handed-off task's branch.
func (w Watcher) Handoff(ctx context.Context, taskKey, repo string) (cli.Result, error) {
	d, err := draftOfHandoff(taskKey, repo, w.now())
	if err != nil {
		return cli.Result{}, err
	}
	return w.addDraft(ctx, d, Flags{})
}

func (w Watcher) addDraft(ctx context.Context, d draft, flags Flags) (cli.Result, error) {
	o, err := build(d, flags, w.now())
	if err != nil {
		return cli.Result{}, err
	}
	return w.add(ctx, o)
}

// AddEntry creates an obligation from one YAML or JSON entry.
func (w Watcher) AddEntry(ctx context.Context, data []byte) (cli.Result, error) {
	file, err := yamlfile.Parse("stdin", data)
	if err != nil {
		return cli.Result{}, err
	}
	items := file.Root().List()
	if len(items) != 1 {
		return cli.Result{}, errors.New("give a sentence, flags, or exactly one entry on stdin; see `obligations-check add --help`")
	}
	o := reader{now: w.now(), strict: true}.read(items[0])
	if !o.source.Has("name") {
		o.name = o.defaultName()
	}
	return w.add(ctx, o)
}

// add validates a new obligation, gives it an id and stores it.
func (w Watcher) add(ctx context.Context, o *obligation) (cli.Result, error) {
	if len(w.Stores) != 1 {
		return cli.Result{}, errors.New("an obligation belongs to one project; name it with --project")
	}
	if o.err != nil {
		return cli.Result{}, o.err
	}
	store, now := w.Stores[0], w.now()
	o.created = cmp.Or(o.created, now)
	o.createdBy = cmp.Or(o.createdBy, "user")
	o.condition.startBaselines(now)
	o.action.message = cmp.Or(o.action.message, o.name)
	if err := o.recordCheckout(ctx, store); err != nil {
		return cli.Result{}, err
	}
	if err := o.checkNew(now); err != nil {
		return cli.Result{}, err
	}
	var r report
	w.track(ctx, store, false, &r) // the new entry would hide a loss
	store.claim = w.claimOf(store)
	o.belongs = store.claim.belonging
	unlock, err := store.lockIDs(ctx, w.DryRun)
	if err != nil {
		return cli.Result{}, err
	}
	defer unlock()
	wantedID := o.id
	err = store.edit(ctx, now, w.DryRun, func(l *ledger) error {
		o.id = wantedID
		if !l.isFreeID(wantedID) {
			o.id = l.newID()
		}
		l.list().Append(o.node())
		return nil
	})
	if err != nil {
		return cli.Result{Warnings: r.warnings}, err
	}
	w.track(ctx, store, true, &r)
	return w.confirmation(store, o, r.warnings), nil
}

// defaultName is made of the first six words of the message, or else of the skill or the query.
func (o *obligation) defaultName() string {
	words := strings.Split(slug(cmp.Or(o.action.message, o.action.skill, o.condition.query, "reminder")), "-")
	return cmp.Or(strings.Join(words[:min(6, len(words))], "-"), "reminder")
}

// recordCheckout notes the current folder and repository in the condition, because a scheduled check runs elsewhere.
func (o *obligation) recordCheckout(ctx context.Context, store Store) error {
	var at gh.Checkout
	if folder := currentFolder(); store.isHere(folder) {
		at.Dir = folder
	}
	needsRepo := func(c condition) bool { return c.kind == ghQuery && c.command.NeedsRepo() && c.checkout.Repo == "" }
	if slices.ContainsFunc(o.condition.all(), needsRepo) {
		at.Repo = os.Getenv("GH_REPO")
		if at.Repo == "" && at.Dir != "" && gh.TopLevel() != "" {
			at = gh.Inspect(ctx, at.Dir)
		}
		if at.Repo == "" {
			return errors.New("which repository? Run this inside the project's checkout, or give --repo OWNER/NAME")
		}
	}
	o.condition.fillCheckout(at)
	return nil
}

// checkNew refuses what could never fire.
func (o *obligation) checkNew(now time.Time) error {
	repo := o.condition.checkout.Repo
	switch {
	case o.status != active:
		return errors.New("a new obligation is active; leave `status` out")
	case o.exhausted():
		return errors.New("max_fires leaves it no fire; for no limit use null")
	case o.expiry.kind == byDate && (o.expiry.date.Before(now) || o.expiry.date.Before(o.condition.begins())):
		return fmt.Errorf("it would expire at %s, before it could fire", o.expiry.date.Format(shownTime))
	case o.repeat != nil && o.nextFiring(now).IsZero():
		return errors.New("it would end before its first slot")
	case repo != "" && !regexp.MustCompile(`^([\w.:-]+/)?[\w.-]+/[\w.-]+$`).MatchString(repo):
		return fmt.Errorf("%q is not a repository; write OWNER/NAME", repo)
	}
	return nil
}

// confirmation shows what was understood.
func (w Watcher) confirmation(store Store, o *obligation, warnings []string) cli.Result {
	check, _ := w.nextCheck(store, o.nextFiring(w.now()))
	result := cli.Result{Summary: fmt.Sprintf("Created obligation %s (%s).", o.id, o.name), Warnings: warnings, Data: struct {
		ID          string      `json:"id"`
		File        string      `json:"file"`
		Obligation  listed      `json:"obligation"`
		When        string      `json:"when"`
		NextFirings []time.Time `json:"next_firings"`
		NextCheck   time.Time   `json:"next_check,omitzero"`
	}{o.id, store.Path, describe(&ledger{Store: store}, o), o.timingInWords(w.now()), cli.List(o.nextFirings(w.now(), shownFirings)), check}}
	if w.DryRun {
		result.Summary = fmt.Sprintf("Would create obligation %s (%s).", o.id, o.name)
	}
	result.Details = append(w.terms(o), w.lateCheck(store, o)...)
	result.Warnings = append(result.Warnings, o.strayKeys()...)
	if o.action.kind != notify && len(w.Settings.SkillCommand) == 0 {
		result.Warnings = append(result.Warnings, "its action cannot run: "+errNoSkillCommand.Error())
	}
	result.Excused = w.silences(store, o) // the entry itself is sound
	result.Warnings = append(result.Warnings, result.Excused...)
	return withHeading(result.Summary, result)
}

// terms are the lines that say what an obligation watches, what it does, and when.
func (w Watcher) terms(o *obligation) []string {
	expires, limit := "after its last fire", "with no limit on fires"
	switch o.expiry.kind {
	case byDate:
		expires = o.expiry.date.In(w.now().Location()).Format(shownTime)
	case noExpiry:
		expires = "never"
	case byCondition:
		expires = "when " + o.expiry.until.Source
	}
	if o.maxFires != nil {
		limit = "at most " + text.Count(*o.maxFires, "fire")
	}
	lines := []string{"  Condition: " + o.condition.String(), "  Message: " + text.OneLine(o.preview())}
	if o.action.kind != notify {
		lines = append(lines, fmt.Sprintf("  Action: %s, %s (gate: %s)", o.action.kind, o.action, o.gate))
	}
	lines = slices.Concat(lines, []string{"  When: " + o.timingInWords(w.now())}, w.nextInWords(o), []string{"  Expires: " + expires})
	if o.repeat == nil {
		lines = append(lines, fmt.Sprintf("  Cooldown: %s, %s", text.Duration(o.cooldown), limit))
	} else if o.maxFires != nil {
		lines = append(lines, "  Limit: "+limit)
	}
	return lines
}
