// Package wire puts together the parts that a command needs in order to work on a host.
package wire

import (
	"context"
	"errors"
	"runtime"
	"runtime/debug"
	"sync"

	"keeptime/internal/cli"
	"keeptime/internal/delivery"
	"keeptime/internal/hosts"
	"keeptime/internal/reconcile"
	"keeptime/internal/remind"
	"keeptime/internal/tick"
	"keeptime/internal/workspace"
)

// CrontabFileFlag names a file to use in place of the user's crontab.
var CrontabFileFlag = cli.String("crontab-file", "work on the crontab in `FILE`, and leave your own alone")

// CrontabFile is the absolute value of that flag, or "".
func CrontabFile(call *cli.Call) (string, error) {
	if !call.IsSet("crontab-file") {
		return "", nil
	}
	if call.String("crontab-file") == "" { // an unset variable in a script must not mean the real crontab
		return "", errors.New("--crontab-file is empty")
	}
	return workspace.Resolve(".", call.String("crontab-file"))
}

// Workspace is a valid keeptime.yaml, and a reconciler for it.
type Workspace struct {
	*reconcile.Reconciler
	Settings *Settings
}

// postponeCollection puts off Go's first garbage collection from a heap of 4 MB to one of 16 MB, which a command on a few
// hundred jobs never reaches. That first collection frees the throwaway array, whose clean-up restores the usual setting.
var postponeCollection = sync.OnceFunc(func() {
	usual := debug.SetGCPercent(400)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
})

// Open loads the workspace. It contacts no host yet, but the caller has to close the Hosts.
func Open(call *cli.Call, dir workspace.Dir, readOnly bool) (Workspace, error) {
	postponeCollection()
	settings, err := LoadSettings(dir)
	if err != nil {
		return Workspace{}, err
	}
	file, err := CrontabFile(call)
	if err != nil {
		return Workspace{}, err
	}
	place, err := hosts.WithCrontabFile(dir, settings.Place, file)
	if err != nil {
		return Workspace{}, err
	}
	pool := &hosts.Pool{Config: settings.Config, Ticker: Ticker(call), ReadOnly: readOnly, Progress: call.Progress}
	r := &reconcile.Reconciler{Config: settings.Config, Channels: settings.Channels, Place: place, Hosts: pool, Queue: Queue(call, dir), Clock: call.Clock}
	return Workspace{r, settings}, nil
}

// Ticker runs jobs for the hosts that only wake them.
func Ticker(call *cli.Call) *tick.Ticker {
	queue := func(dir workspace.Dir) delivery.Queue { return Queue(call, dir) }
	return &tick.Ticker{Clock: call.Clock, Policy: remind.TickPolicy{}, Queue: queue}
}

// WithWorkspace makes an action out of work that needs the workspace and its host.
func WithWorkspace(work func(context.Context, *cli.Call, Workspace) (cli.Result, error)) cli.Action {
	return func(ctx context.Context, call *cli.Call) (cli.Result, error) {
		dir, err := workspace.Locate(call.String("workspace"))
		if err != nil {
			return cli.Result{}, err
		}
		w, err := Open(call, dir, !call.MayWrite)
		if err != nil {
			return cli.Result{}, err
		}
		defer w.Hosts.Close()
		return work(ctx, call, w)
	}
}
