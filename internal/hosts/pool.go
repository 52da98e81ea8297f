package hosts

import (
	"context"
	"io"

	"keeptime/adapters"
	"keeptime/internal/config"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// Target is a scheduler that has been opened.
type Target struct {
	// Host is nil if the place names an unknown host, or one that could not be opened at all. Then Err says so.
	Host     adapters.Host
	Executor adapters.Executor
	// Label tells this scheduler from others of its kind, for people.
	Label string
	// OnlyWakes is true of a host that just starts `reconcile tick`. Keeptime then runs the job, keeps its history, and
	// sends its output through the channels in keeptime.yaml.
	OnlyWakes bool
	// GlobalIDs and Containers are those of the host's adapters.Kind.
	GlobalIDs, Containers bool
	// TokenDigest is "" for a host that takes no token.
	TokenDigest string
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
	return t.Host.List(ctx, prefix)
}

// CanKeepBackground reports whether Keeptime is sure to be able to let what a job starts live on. Nothing outlives a
// container, and a scheduler on another machine may have no reconcile to do it.
func (t Target) CanKeepBackground() bool {
	remote, isRemote := t.Host.(adapters.Remote)
	return !t.Containers && (!isRemote || !remote.MayBeElsewhere())
}

// Pool opens each of a workspace's places once.
type Pool struct {
	Config *config.Config
	// Ticker is the Executor of every host that has none of its own.
	Ticker   adapters.Executor
	ReadOnly bool
	Progress func(string)

	opened []opened
}

type opened struct {
	place  state.Place
	target Target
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
	kind, err := Find(place.Host)
	if err != nil {
		return Target{Label: place.Host, Err: err}
	}
	program, programErr := p.Config.Find(workspace.Reconcile)
	host, err := kind.Open(adapters.Setup{
		Settings: place.Settings, Prefix: place.Prefix, StateDir: p.Config.Dir.State(), Path: p.Config.Path,
		Reconcile: program, ReadOnly: p.ReadOnly, Progress: p.Progress, Ticker: p.Ticker,
	})
	if host == nil {
		return Target{Label: place.Host, Err: err}
	}
	target := Target{Host: host, Label: host.Name(), GlobalIDs: kind.GlobalIDs, Containers: kind.Containers, Err: err}
	if server := address(kind, place); server != "" {
		target.Label += " at " + server
	}
	if executor, ok := host.(adapters.Executor); ok {
		target.Executor = executor
	} else if remote, ok := host.(adapters.RemoteWaker); ok {
		target.Executor, target.OnlyWakes = remote.Executor(p.Ticker), true
	} else {
		target.Executor, target.OnlyWakes, target.ProgramErr = p.Ticker, true, programErr
	}
	if holder, ok := host.(adapters.TokenHolder); ok {
		target.TokenDigest = holder.TokenDigest()
	}
	return target
}

// Close releases the connections of the hosts that were opened.
func (p *Pool) Close() {
	for _, o := range p.opened {
		if closer, ok := o.target.Host.(io.Closer); ok {
			_ = closer.Close() // every answer has already arrived
		}
	}
}
