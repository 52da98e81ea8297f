package wire

import (
	"context"
	"errors"
	"sync"

	"keeptime/internal/cli"
	"keeptime/internal/config"
	"keeptime/internal/delivery"
	"keeptime/internal/delivery/sender"
	"keeptime/internal/hosts"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// Queue sends a workspace's messages. It reads keeptime.yaml only when there is something to send. While that file is
// not valid, it uses the channels and the host of the last apply.
func Queue(call *cli.Call, dir workspace.Dir) delivery.Queue {
	senders := func() delivery.Senders {
		pool := &hosts.Pool{Config: &config.Config{Dir: dir}}
		settings, err := LoadSettings(dir)
		if err == nil {
			pool.Config = settings.Config
			return delivery.Senders{Channels: settings.Channels.WithRecorded(), Host: pool.Open(settings.Place).Gateway}
		}
		record := state.LastApply(dir)
		recorded := delivery.Senders{Channels: sender.Recorded(dir)}
		if len(record.Places) > 0 {
			pool.Config.Path = record.Path
			recorded.Host = pool.Open(record.Places[len(record.Places)-1]).Gateway
		}
		return recorded
	}
	reword := func(ctx context.Context, cause delivery.Cause, old string) string {
		return rewordNudge(ctx, dir, call.Clock, cause, old)
	}
	return delivery.Queue{Dir: dir, Clock: call.Clock, Senders: sync.OnceValue(senders), Reword: reword}
}

// DeliverPending comes first in a runner that is about to publish. It sets damaged messages aside. If a full scheduler
// has started the runner, it also learns from the host which earlier messages arrived, and sends the others again.
func DeliverPending(ctx context.Context, call *cli.Call, dir workspace.Dir) error {
	if !call.MayWrite {
		return nil
	}
	delivery.Queue{Dir: dir, Clock: call.Clock}.SetAsideDamaged(ctx)
	if !workspace.InJob() {
		return nil
	}
	w, err := Open(call, dir, false)
	if err != nil || w.Target().Gateway == nil {
		return nil // the heartbeat reports a keeptime.yaml that is not valid
	}
	defer w.Hosts.Close()
	err = w.Records().CollectIfAny(ctx)
	_, flushErr := w.Queue.Flush(ctx)
	return errors.Join(err, flushErr)
}
