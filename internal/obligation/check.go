package obligation

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"keeptime/internal/base/clock"
	"keeptime/internal/cli"
	"keeptime/internal/config"
	"keeptime/internal/delivery"
	"keeptime/internal/obligation/gh"
)

// Watcher runs the commands of obligations-check on a set of stores.
type Watcher struct {
	Stores []Store
	// AllProjects means that Stores are all the projects' stores that exist.
	AllProjects bool
	// IsGuessed means that no store was named, and Stores is that of the current folder.
	IsGuessed bool
	Config    *config.Config
	Settings  Settings
	Clock     clock.Clock
	DryRun    bool
	Announcer delivery.Announcer
	// Env is the environment for asking GitHub and Jira. With nil, it is that of this process.
	Env []string
	// Confirm asks the person at the terminal, and is nil if there is none.
	Confirm func(question string) (bool, error)

	ownerZone *time.Location // see InOwnerZone
}

func (w Watcher) now() time.Time {
	return w.Clock.Now().In(cmp.Or(w.ownerZone, w.Config.Local())).Truncate(time.Second)
}

// Check makes one pass over every active obligation, or over the one with the given id.
//
// A pass has three steps, so that no lock is held while it waits: read the stores; run the queries; then, for each store
// that has something to record, read it again under its lock and decide on what is there now.
func (w Watcher) Check(ctx context.Context, id string, atTerminal bool) (cli.Result, error) {
	ledgers, err := w.load()
	if id != "" {
		l, o, findErr := w.findFrom(ledgers, err, id)
		if findErr != nil {
			return cli.Result{}, findErr
		}
		if o == nil || o.status != active {
			return cli.Result{Summary: id + " is no longer active; nothing to check."}, err
		}
		ledgers = []*ledger{l}
		id = o.id
	}
	var total report
	for _, p := range w.observe(ctx, ledgers, id) {
		err = errors.Join(err, p.apply(ctx, &total))
	}
	w.trackAll(ctx, ledgers, &total)
	result := total.result(w.DryRun, err)
	if atTerminal && total.Checked == 0 { // perhaps the person is in the wrong folder
		if others, line := w.otherProjects(); len(others) > 0 {
			result.Details = append(result.Details, line)
		}
	}
	return result, err
}

// announce stores a report's notices and warnings for the owner. It comes before the commit that the report describes,
// because a later run would not find them again.
func (w Watcher) announce(ctx context.Context, r report) error {
	if err := w.Announcer.Tell(ctx, r.notices...); err != nil {
		return err
	}
	return w.Announcer.Warn(ctx, r.warnings...)
}

// load returns the stores that can be read, and what is wrong with the others.
func (w Watcher) load() (ledgers []*ledger, err error) {
	spoken := w.Announcer.Language()
	for _, store := range w.Stores {
		store.language = spoken
		if l, loadErr := w.read(store); loadErr != nil {
			err = errors.Join(err, loadErr)
		} else {
			ledgers = append(ledgers, l)
		}
	}
	return ledgers, err
}

// pass is the check of one store.
type pass struct {
	Watcher
	first *ledger            // the store as read before the queries ran
	only  string             // the one id to look at, or ""
	here  func() gh.Checkout // the current checkout, if it is this store's
	// seen is keyed by the condition, so an answer is never used for one that has been edited since.
	seen map[string]observation
}

// observe runs the queries of all the stores side by side, and returns a pass for each store with its answers.
func (w Watcher) observe(ctx context.Context, ledgers []*ledger, only string) []*pass {
	top := sync.OnceValue(gh.TopLevel)
	here := sync.OnceValue(func() gh.Checkout { return gh.Inspect(ctx, top()) })
	var passes []*pass
	var passOf []*pass // for each of the watches
	var watches []*obligation
	for _, l := range ledgers {
		p := &pass{Watcher: w, first: l, only: only, seen: map[string]observation{}, here: func() gh.Checkout {
			if !l.isHere(top()) {
				return gh.Checkout{}
			}
			return here()
		}}
		passes = append(passes, p)
		newest := l.newest()
		for _, o := range p.covered(l) {
			if needsAnswer(l, o, newest) {
				p.findCheckout(o)
				passOf = append(passOf, p)
				watches = append(watches, o)
			}
		}
	}
	if len(watches) > 0 {
		observer := w.newObserver(watches)
		observations := inParallel(len(watches), func(i int) observation {
			return observer.observe(ctx, watches[i].condition, passOf[i].first.now)
		})
		for i, seen := range observations {
			passOf[i].seen[watches[i].condition.key()] = seen
		}
	}
	return passes
}

// needsAnswer reports whether a check has to run an obligation's queries.
func needsAnswer(l *ledger, o *obligation, newest map[string]*obligation) bool {
	switch {
	case o.err != nil || !o.condition.hasQuery():
		return false
	case isExpired(o, l.now):
		return owesLastCheck(l, o, newest)
	}
	// An expiry condition is checked even while the obligation may not fire.
	return o.expiry.until != nil || whyNotNow(o, newest, l.now) == ""
}

// covered returns the active obligations that this pass is to look at.
func (p *pass) covered(l *ledger) []*obligation {
	return slices.DeleteFunc(l.open(), func(o *obligation) bool { return p.only != "" && o.id != p.only })
}

// findCheckout gives a hand-written watch its repository, if the command runs inside its checkout.
func (p *pass) findCheckout(o *obligation) {
	needsCheckout := func(c condition) bool {
		return c.kind == ghQuery && c.command.NeedsRepo() && c.checkout == gh.Checkout{}
	}
	if slices.ContainsFunc(o.condition.all(), needsCheckout) && p.here() != (gh.Checkout{}) {
		o.condition.fillCheckout(p.here())
		o.checkoutFound = true
	}
}

// apply records what the observations mean for the store, and then runs or asks about the actions that are due.
// It first decides without the lock, so that a pass that changes nothing takes none.
func (p *pass) apply(ctx context.Context, total *report) error {
	r := p.decide(p.first)
	if !p.DryRun && p.first.changed() {
		err := p.first.edit(ctx, p.first.now, false, func(l *ledger) error {
			r = p.decide(l)
			return p.announce(ctx, r)
		})
		if err != nil {
			return err
		}
	}
	total.add(r)
	if p.DryRun {
		return nil
	}
	failures := []error{p.performAll(ctx, r.toRun, false, total)}
	for _, question := range r.toAsk {
		if p.Confirm != nil {
			failures = append(failures, p.askNow(ctx, question, total))
		}
	}
	return errors.Join(failures...)
}
