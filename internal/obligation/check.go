package obligation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"keeptime/internal/base/clock"
	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/delivery"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/workspace"
)

// Watcher is the commands on a set of stores.
type Watcher struct {
	Stores    []Store
	Config    *workspace.Config
	Settings  Settings
	Clock     clock.Clock
	DryRun    bool
	Announcer delivery.Announcer
	// Confirm asks the person at the terminal, and is nil if there is none.
	Confirm func(question string) (bool, error)
}

func (w Watcher) now() time.Time { return w.Clock.Now().In(w.Config.Local()).Truncate(time.Second) }

// Check makes one pass over every active obligation, or over the one with the given id.
//
// A pass has three steps, so that no lock is held while it waits: read the stores; ask the world; then, for each store
// that has something to record, read it again under its lock and decide on what is there now.
func (w Watcher) Check(ctx context.Context, id string) (cli.Result, error) {
	ledgers, err := w.load()
	if id != "" {
		l, o, findErr := findOne(ledgers, id)
		if findErr != nil {
			return cli.Result{}, errors.Join(err, findErr)
		}
		if o == nil || o.status != active {
			return cli.Result{Summary: id + " is no longer active; nothing to check."}, err
		}
		ledgers, id = []*ledger{l}, o.id
	}
	var total report
	for _, p := range w.observe(ctx, ledgers, id) {
		err = errors.Join(err, p.settle(ctx, &total))
	}
	return total.result(w.DryRun, err), err
}

// load returns the stores that can be read, and what is wrong with the others.
func (w Watcher) load() (ledgers []*ledger, err error) {
	for _, store := range w.Stores {
		if l, loadErr := store.load(w.now()); loadErr != nil {
			err = errors.Join(err, loadErr)
		} else {
			ledgers = append(ledgers, l)
		}
	}
	return ledgers, err
}

// findOne returns no obligation, and no error, for one that has been archived.
func findOne(ledgers []*ledger, id string) (*ledger, *obligation, error) {
	holders := slices.DeleteFunc(slices.Clone(ledgers), func(l *ledger) bool {
		return l.find(id) == nil && !slices.ContainsFunc(l.archived, func(a archived) bool { return a.ID == id })
	})
	switch len(holders) {
	case 0:
		return nil, nil, fmt.Errorf("there is no obligation %q here; see `obligations-check list --all-projects`", id)
	case 1:
		return holders[0], holders[0].find(id), nil
	}
	return nil, nil, fmt.Errorf("several projects have an obligation %s; name one with --project", id)
}

// pass is one store's share of a check.
type pass struct {
	Watcher
	first *ledger // as read before the world was asked
	only  string  // the one id to look at, or ""
	here  func() gh.Checkout
	// seen is keyed by the condition, so an answer is never used for one that has been edited since.
	seen map[string]observation
}

func (w Watcher) observe(ctx context.Context, ledgers []*ledger, only string) []*pass {
	top := sync.OnceValue(gh.TopLevel)
	here := sync.OnceValue(func() gh.Checkout { return gh.Inspect(ctx, top()) })
	var passes, askers []*pass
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
			if o.err == nil && o.condition.hasQuery() && !lapsed(o, l.now) && (o.expiry.until != nil || resting(o, newest, l.now) == "") {
				p.locate(o)
				askers, watches = append(askers, p), append(watches, o)
			}
		}
	}
	if len(watches) > 0 {
		observer := newObserver(w.Config.Dir, w.Settings.Jira, watches)
		for i, seen := range each(len(watches), func(i int) observation { return observer.observe(ctx, watches[i].condition, askers[i].first.now) }) {
			askers[i].seen[watches[i].condition.key()] = seen
		}
	}
	return passes
}

func (p *pass) covered(l *ledger) []*obligation {
	return slices.DeleteFunc(l.open(), func(o *obligation) bool { return p.only != "" && o.id != p.only })
}

// locate teaches a hand-written watch its repository, if we are inside its checkout.
func (p *pass) locate(o *obligation) {
	lost := func(c condition) bool {
		return c.kind == ghQuery && c.command.NeedsRepo() && c.checkout == gh.Checkout{}
	}
	if slices.ContainsFunc(o.condition.all(), lost) && p.here() != (gh.Checkout{}) {
		o.condition.settle(p.here())
		o.learned = true
	}
}

// settle gives the condition and its parts a checkout where they have none.
func (c *condition) settle(at gh.Checkout) {
	c.checkout = gh.Checkout{Repo: cmp.Or(c.checkout.Repo, at.Repo), Dir: cmp.Or(c.checkout.Dir, at.Dir)}
	for i := range c.parts {
		c.parts[i].settle(c.checkout)
	}
}

func (p *pass) settle(ctx context.Context, total *report) error {
	r := p.decide(p.first)
	if !p.DryRun && (p.first.file.Edited() || p.first.noted) {
		err := p.first.edit(ctx, p.first.now, false, func(l *ledger) error {
			r = p.decide(l)
			return p.Announcer.Tell(ctx, r.notices...)
		})
		if err != nil {
			return err
		}
	}
	total.add(r)
	if p.DryRun {
		return nil
	}
	var errs []error
	for _, id := range r.toRun {
		errs = append(errs, p.perform(ctx, id, false, total))
	}
	for _, question := range r.toAsk {
		if p.Confirm != nil {
			errs = append(errs, p.askNow(ctx, question, total))
		}
	}
	return errors.Join(errs...)
}

// noticeID is the same for a fire that is decided again after a crash, since the file has then not been written.
func (l *ledger) noticeID(o *obligation, what string) string {
	if l.written == 0 {
		if info, err := os.Stat(l.Path); err == nil {
			l.written = info.ModTime().UnixNano()
		}
	}
	return fmt.Sprintf("%s/%s/%s/%x", cmp.Or(l.Project, l.Path), o.id, what, l.written)
}

// event is something that happened to an obligation.
type event struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Project string `json:"project,omitempty"`
	Outcome string `json:"outcome"`
	Message string `json:"message"`
}

type question struct{ id, text string }

type report struct {
	Checked  int     `json:"checked"`
	Fired    int     `json:"fired"`
	Failed   int     `json:"failed"`
	Archived int     `json:"archived"`
	Events   []event `json:"events"`

	warnings []string
	notices  []delivery.Notice
	toRun    []string
	toAsk    []question
}

func (r *report) add(other report) {
	r.Checked, r.Fired, r.Failed, r.Archived = r.Checked+other.Checked, r.Fired+other.Fired, r.Failed+other.Failed, r.Archived+other.Archived
	r.Events, r.warnings = append(r.Events, other.Events...), append(r.warnings, other.warnings...)
}

func (r *report) record(l *ledger, o *obligation, outcome, message string) {
	r.Events = append(r.Events, event{o.id, o.name, l.Project, outcome, message})
}

func (e event) String() string { return text.Inert(fmt.Sprintf("[%s] %s", e.ID, e.Message)) }

// tell records an event that the owner should read.
func (r *report) tell(l *ledger, o *obligation, outcome, message string) {
	r.record(l, o, outcome, message)
	r.notices = append(r.notices, delivery.Notice{ID: l.noticeID(o, fmt.Sprint(outcome, o.firedCount)), Text: r.Events[len(r.Events)-1].String()})
}

func (r *report) warn(format string, args ...any) {
	r.warnings = append(r.warnings, text.Inert(text.OneLine(fmt.Sprintf(format, args...))))
}

func (r *report) cannotEvaluate(o *obligation, err error) {
	r.Failed++
	r.warn("Could not evaluate obligation %s: %s", o.label(), strings.Join(errs.Messages(err), "; "))
}

func (r *report) result(dryRun bool, err error) cli.Result {
	result := cli.Result{Warnings: r.warnings, BareWarnings: true}
	for _, e := range r.Events {
		result.Details = append(result.Details, e.String())
	}
	counts := []string{fmt.Sprint(r.Fired, " fired")}
	if r.Failed > 0 {
		counts = append(counts, fmt.Sprint(r.Failed, " failed"))
	}
	if r.Archived > 0 {
		counts = append(counts, fmt.Sprint(r.Archived, " archived"))
	}
	switch {
	case r.Checked+r.Archived > 0:
		result.Summary = fmt.Sprintf("Checked %s: %s.", text.Count(r.Checked, "obligation"), strings.Join(counts, ", "))
	case err == nil:
		result.Summary = noneActive
	}
	if r.Events = cli.List(r.Events); dryRun {
		result.Summary += " Nothing was written or run."
	}
	result.Data = r
	return result
}
