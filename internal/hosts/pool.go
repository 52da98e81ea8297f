package hosts

import (
	"context"
	"fmt"
	"io"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// Target is a host that has been opened.
type Target struct {
	// Scheduler is nil if the place names an unknown host, or one that could not be opened at all. Then Err says so.
	Scheduler
	// Gateway, Importer and Waker are the same host, if it is one of those, and otherwise nil.
	Gateway  adapters.Gateway
	Importer adapters.Importer
	Waker    adapters.Waker
	Kind     adapters.Kind
	// Label tells this host from others of its kind, for people.
	Label string
	// Err is set when the host cannot be contacted from here.
	Err error
	// ProgramErr is set when the host would have to name a reconcile that has no permanent path, as under go run.
	// Jobs can then be listed and removed, but not installed.
	ProgramErr error
}

// List lists the host, if it can be contacted.
func (t Target) List(ctx context.Context, prefix string) (adapters.Listing, error) {
	if t.Err != nil {
		return adapters.Listing{}, t.Err
	}
	return t.Scheduler.List(ctx, prefix)
}

// Pool opens each of a workspace's places once.
type Pool struct {
	Config   *config.Config
	Ticker   Ticker
	ReadOnly bool
	Progress func(string)
	// Saved is set by UseSaved.
	Saved []byte
	// Find looks a kind of host up by name. If it is nil, the list in this package serves.
	Find func(name string) (adapters.Kind, error)

	opened  []opened
	closers []io.Closer
}

type opened struct {
	place  state.Place
	target Target
}

// UseSaved makes the host at a place give the listing that a file holds, and contact nothing. It comes before Open.
func (p *Pool) UseSaved(place state.Place, file string) error {
	const limit = 64 << 20
	if kind, _ := Find(place.Host); !kind.ReadsSaved {
		return fmt.Errorf("the host %s has no saved form; for a crontab, there is --crontab-file", place.Host)
	}
	data, err := safefile.Read(file, limit)
	if err != nil {
		return err
	}
	content, _, err := text.Decode(data)
	p.Saved = append([]byte{}, content...)
	return err
}

// Open returns the scheduler at a place, without contacting it.
func (p *Pool) Open(place state.Place) Target {
	for _, o := range p.opened {
		if o.place.Equal(place) {
			return o.target
		}
	}
	target := p.open(place)
	p.opened = append(p.opened, opened{place, target})
	return target
}

func (p *Pool) open(place state.Place) Target {
	find := p.Find
	if find == nil {
		find = Find
	}
	kind, err := find(place.Host)
	if err != nil {
		return Target{Label: place.Host, Err: err}
	}
	program, programErr := p.Config.Find(workspace.Reconcile)
	host, err := kind.Open(adapters.Setup{
		Settings: place.Settings, Prefix: place.Prefix, StateDir: p.Config.Dir.State(), Path: p.Config.Path,
		Reconcile: program, ReadOnly: p.ReadOnly, Progress: p.Progress, Ticker: p.Ticker, Saved: p.Saved,
	})
	if host == nil {
		return Target{Label: place.Host, Err: err}
	}
	target := Target{Scheduler: wrap(host, p.Ticker), Kind: kind, Label: host.Info().Name, Err: err}
	target.Gateway, _ = host.(adapters.Gateway)
	target.Importer, _ = host.(adapters.Importer)
	target.Waker, _ = host.(adapters.Waker)
	if server := address(kind, place); server != "" {
		target.Label += " at " + server
	}
	if _, runsJobsItself := host.(adapters.Executor); !runsJobsItself {
		target.ProgramErr = programErr
	}
	if closer, ok := host.(io.Closer); ok {
		p.closers = append(p.closers, closer)
	}
	return target
}

// Close releases the connections of the hosts that were opened.
func (p *Pool) Close() {
	for _, closer := range p.closers {
		_ = closer.Close() // every answer has already arrived
	}
}
