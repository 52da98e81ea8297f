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

// Add creates an obligation from a sentence, from flags, or from both: then the flags have the last word.
func (w Watcher) Add(ctx context.Context, sentence string, flags func(*Draft)) (cli.Result, error) {
	var draft Draft
	var err error
	if sentence != "" {
		if draft, err = parseSentence(sentence, w.now()); err != nil {
			return cli.Result{}, err
		}
	}
	flags(&draft)
	entry, err := draft.entry(w.now())
	if err != nil {
		return cli.Result{}, err
	}
	return w.add(ctx, yamlfile.Made(entry).Root())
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
	return w.add(ctx, items[0])
}

func (w Watcher) add(ctx context.Context, item yamlfile.Value) (cli.Result, error) {
	if len(w.Stores) != 1 {
		return cli.Result{}, errors.New("an obligation belongs to one project; name it with --project")
	}
	store, now := w.Stores[0], w.now()
	o := reader{now: now, strict: true}.read(item)
	o.created, o.createdBy = cmp.Or(o.created, now), cmp.Or(o.createdBy, "user")
	if err := cmp.Or(o.err, w.place(ctx, o, store), o.checkNew(now)); err != nil {
		return cli.Result{}, err
	}
	wantedID := o.id
	err := store.edit(ctx, now, w.DryRun, func(l *ledger) error {
		// An id that comes with the entry is kept if it is a real one that has never been used.
		taken := wantedID <= l.memory.LastID && dateOfID(wantedID, time.UTC).Equal(dateOfID(l.memory.LastID, time.UTC)) || l.find(wantedID) != nil ||
			slices.ContainsFunc(l.archived, func(a archived) bool { return a.ID == wantedID })
		if o.id = wantedID; taken || dateOfID(wantedID, now.Location()).IsZero() {
			o.id = l.newID()
		}
		l.list().Append(o.node())
		return nil
	})
	if err != nil {
		return cli.Result{}, err
	}
	return w.confirmation(store, o), nil
}

// place records where the obligation was made, since cron will have no useful current folder.
func (w Watcher) place(ctx context.Context, o *obligation, store Store) error {
	if o.err != nil || o.status != active {
		return nil
	}
	var at gh.Checkout
	if folder := currentFolder(); store.isHere(folder) {
		at.Dir = folder
	}
	lost := func(c condition) bool { return c.kind == ghQuery && c.command.NeedsRepo() && c.checkout.Repo == "" }
	if slices.ContainsFunc(o.condition.all(), lost) {
		if at.Repo = os.Getenv("GH_REPO"); at.Repo == "" && at.Dir != "" && gh.TopLevel() != "" {
			at = gh.Inspect(ctx, at.Dir)
		}
		if at.Repo == "" {
			return errors.New("which repository? Run this inside the project's checkout, or give --repo OWNER/NAME")
		}
	}
	o.condition.settle(at)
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
	case repo != "" && !regexp.MustCompile(`^([\w.:-]+/)?[\w.-]+/[\w.-]+$`).MatchString(repo):
		return fmt.Errorf("%q is not a repository; write OWNER/NAME", repo)
	}
	return nil
}

func (o *obligation) node() yamlfile.Node {
	if !o.source.Has("name") {
		words := strings.Split(slug(cmp.Or(o.action.message, o.action.skill, o.condition.query, "reminder")), "-")
		o.name = cmp.Or(strings.Join(words[:min(6, len(words))], "-"), "reminder")
	}
	maxFires := yamlfile.Optional("")
	if o.maxFires != nil {
		maxFires = yamlfile.Int(*o.maxFires)
	}
	o.action.message = cmp.Or(o.action.message, o.name)
	fields := []yamlfile.Field{
		given("id", o.id), given("name", o.name), given("created", stamp(o.created)), given("created_by", o.createdBy),
		yamlfile.Key("condition", o.condition.node(gh.Checkout{})), yamlfile.Key("action", o.action.node()), given("gate", string(o.gate)),
		yamlfile.Key("expiry", yamlfile.Object(given("type", string(o.expiry.kind)), yamlfile.Key("value", o.expiryValue()))),
		given("cooldown", text.Duration(o.cooldown)), yamlfile.Key("max_fires", maxFires), yamlfile.Key("fired_count", yamlfile.Int(o.firedCount)),
		yamlfile.Key("last_fired", yamlfile.Optional(stamp(o.lastFired))), given("status", string(o.status)), yamlfile.Key("dedup_key", yamlfile.Optional(o.dedupKey)),
	}
	for key, value := range o.source.All {
		if !slices.ContainsFunc(fields, func(f yamlfile.Field) bool { return f.Key == key }) {
			fields = append(fields, yamlfile.Key(key, value.Copy()))
		}
	}
	return yamlfile.Object(fields...)
}

func (o *obligation) expiryValue() yamlfile.Node {
	switch {
	case o.expiry.kind == byDate:
		return yamlfile.String(stamp(o.expiry.date))
	case o.expiry.kind == byCondition:
		return yamlfile.String(o.expiry.until.Source)
	case o.maxFires == nil:
		return yamlfile.Optional("")
	}
	return yamlfile.Int(*o.maxFires)
}

// node leaves out a checkout that it has from the condition around it.
func (c condition) node(outer gh.Checkout) yamlfile.Node {
	fields := []yamlfile.Field{given("type", string(c.kind)), given("query", c.query)}
	if c.predicate != nil {
		fields = append(fields, given("predicate", c.predicate.Source))
	}
	if fields = append(fields, given("after", stamp(c.after))); c.checkout != outer {
		fields = append(fields, given("repo", c.checkout.Repo), given("dir", c.checkout.Dir))
	}
	if c.kind == compound {
		var parts []yamlfile.Node
		for _, part := range c.parts {
			parts = append(parts, part.node(c.checkout))
		}
		fields = append(fields, yamlfile.Key("conditions", yamlfile.Items(parts...)))
	}
	return yamlfile.Object(fields...)
}

func (a action) node() yamlfile.Node {
	var args []yamlfile.Node
	for _, arg := range a.args {
		args = append(args, yamlfile.String(arg))
	}
	fields := []yamlfile.Field{given("type", string(a.kind)), given("message", a.message), given("skill", a.skill)}
	if len(args) > 0 {
		fields = append(fields, yamlfile.Key("args", yamlfile.Items(args...)))
	}
	return yamlfile.Object(fields...)
}

// confirmation shows what was understood.
func (w Watcher) confirmation(store Store, o *obligation) cli.Result {
	result := cli.Result{Summary: fmt.Sprintf("Created obligation %s (%s).", o.id, o.name), Data: struct {
		ID         string `json:"id"`
		File       string `json:"file"`
		Obligation listed `json:"obligation"`
	}{o.id, store.Path, describe(&ledger{Store: store}, o)}}
	if w.DryRun {
		result.Summary = fmt.Sprintf("Would create obligation %s (%s).", o.id, o.name)
	}
	expires, limit := "after its last fire", "with no limit on fires"
	switch o.expiry.kind {
	case byDate:
		expires = o.expiry.date.In(w.Config.Local()).Format(shownTime)
	case byCondition:
		expires = "when " + o.expiry.until.Source
	}
	if o.maxFires != nil {
		limit = "at most " + text.Count(*o.maxFires, "fire")
	}
	lines := []string{result.Summary, "  Condition: " + o.condition.String(), "  Message: " + text.OneLine(o.action.message)}
	if o.action.kind != notify {
		lines = append(lines, fmt.Sprintf("  Action: %s, %s (gate: %s)", o.action.kind, o.action, o.gate))
	}
	lines = append(lines, "  Expires: "+expires, fmt.Sprintf("  Cooldown: %s, %s", text.Duration(o.cooldown), limit))
	if o.action.kind != notify && len(w.Settings.SkillCommand) == 0 {
		result.Warnings = []string{"its action cannot run: " + errNoSkillCommand.Error()}
		lines = append(lines, "warning: "+result.Warnings[0])
	}
	result.Text = text.Inert(strings.Join(lines, "\n"))
	return result
}
