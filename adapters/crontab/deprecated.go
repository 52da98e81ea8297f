package crontab

import (
	"context"

	"keeptime/adapters"
	"keeptime/internal/tick/args"
)

// Ahead has no effect: the crontab is listed when List is called.
//
// Deprecated: Leave Options.Ahead nil.
type Ahead struct{}

// Begin does nothing.
//
// Deprecated: Call List when the listing is needed.
func (*Ahead) Begin(context.Context) {}

// ParseTick reads a job from the arguments of `reconcile tick`: its key and settings, and what followed "--".
//
// Deprecated: Read jobs with Host.List.
func ParseTick(settings, command []string) (adapters.Job, error) {
	return args.Parse(settings, command)
}
