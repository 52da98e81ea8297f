package obligation

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"keeptime/internal/language"
	"keeptime/internal/obligation/condition"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/obligation/store"
)

// Check makes one pass over every active obligation, or over the one that which names.
//
// A pass has three steps, so that no lock is held while it waits: read the stores; run the queries; then, for each store
// that has something to record, read it again under its lock and decide on what is there now.
func (c Checker) Check(ctx context.Context, which string) (Report, error) {
	var total Report
	var only string
	files, err := c.Read(c.Stores...)
	if which != "" {
		found, findErr := c.Find(which)
		if findErr != nil {
			return total, findErr
		}
		if found.Entry == nil || found.Entry.Status != store.Active {
			return Report{Inactive: which}, err
		}
		files, only = []*store.File{found.File}, found.Entry.ID
	}
	for _, p := range c.observe(ctx, files, only) {
		err = errors.Join(err, p.apply(ctx, &total))
	}
	c.TrackAll(ctx, files, &total)
	return total, errors.Join(err, c.Announcer.Warn(ctx, total.forOwner...))
}

// pass is the check of one store.
type pass struct {
	Checker
	language language.Language  // of what it tells
	first    *store.File        // the store as read before the queries ran
	only     string             // the one id to look at, or ""
	here     func() gh.Checkout // finds the current checkout; nil unless that is this store's
	// seen is keyed by the condition, so an answer is never used for one that has been edited since.
	seen map[string]condition.Observation
}

// observe runs the queries of all the stores side by side, and returns a pass for each store with its answers.
func (c Checker) observe(ctx context.Context, files []*store.File, only string) (passes []*pass) {
	top, spoken := gh.TopLevel(), c.Announcer.Language()
	here := sync.OnceValue(func() gh.Checkout { return gh.Inspect(ctx, top) })
	seen := map[string]condition.Observation{}
	var watches []*store.Obligation
	var conditions []condition.Condition
	for _, f := range files {
		p := &pass{Checker: c, language: spoken, first: f, only: only, seen: seen}
		if f.IsFor(top) {
			p.here = here
		}
		passes = append(passes, p)
		for _, o := range p.covered(f) {
			if needsAnswer(o, f.Now) {
				p.findCheckout(o)
				watches, conditions = append(watches, o), append(conditions, o.Condition)
			}
		}
	}
	if len(watches) > 0 {
		for i, observation := range c.Observer(watches...).Observe(ctx, files[0].Now, conditions...) {
			seen[conditions[i].Key()] = observation
		}
	}
	return passes
}

// needsAnswer reports whether a check has to run an obligation's queries.
func needsAnswer(o *store.Obligation, now time.Time) bool {
	switch {
	case o.Err != nil || !o.Condition.HasQuery():
		return false
	case o.IsOver(now):
		return owesLastCheck(o, now)
	}
	// An expiry condition is checked even while the obligation may not fire.
	return o.Expiry.Until != nil || o.Hold(now) == store.NotHeld
}

// covered returns the active obligations that this pass is to look at.
func (p *pass) covered(f *store.File) []*store.Obligation {
	return slices.DeleteFunc(f.Active(), func(o *store.Obligation) bool { return p.only != "" && o.ID != p.only })
}

// findCheckout gives a hand-written watch its repository, if the command runs inside its checkout.
func (p *pass) findCheckout(o *store.Obligation) {
	isUnplaced := func(c condition.Condition) bool { return c.NeedsRepo() && c.Checkout == gh.Checkout{} }
	if p.here != nil && o.Condition.Has(isUnplaced) {
		o.SetCheckout(p.here())
	}
}

// apply records what the observations mean for the store, and then runs or asks about the actions that are due.
// It first decides on the reading that it has, so that a pass that changes nothing takes no lock.
func (p *pass) apply(ctx context.Context, total *Report) (err error) {
	d := &decision{pass: p, file: p.first}
	d.decideAll()
	if p.DryRun {
		total.add(d.Report)
		return nil
	}
	if p.first.Changed() {
		if d, err = p.commit(ctx, func(d *decision) error { d.decideAll(); return nil }); err != nil {
			return err
		}
	}
	total.add(d.Report)
	err = p.perform(ctx, d.toRun, false, total)
	for _, q := range d.toAsk {
		if p.Confirm != nil {
			err = errors.Join(err, p.askNow(ctx, q, total))
		}
	}
	return err
}

// commit makes a decision under the store's lock, and saves it. What the owner should hear of it is queued first,
// because a later check would not find it again.
func (p *pass) commit(ctx context.Context, decide func(*decision) error) (*decision, error) {
	d := &decision{}
	err := p.first.Update(ctx, func(f *store.File) error {
		d = &decision{pass: p, file: f}
		if err := decide(d); err != nil {
			return err
		}
		if err := p.Announcer.Tell(ctx, append(d.notices, d.outageNotices()...)...); err != nil {
			return err
		}
		return p.Announcer.Warn(ctx, d.forOwner...)
	})
	return d, err
}
