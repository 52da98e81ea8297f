package tick

import (
	"context"
	"fmt"

	"keeptime/internal/base/retry"
	"keeptime/internal/state"
)

// holder is the job that last took a lock.
type holder struct {
	Key string `json:"key"`
}

// waitForLock takes the job's `lock`, if it has one. It fails only when ctx ends.
func (j *task) waitForLock(ctx context.Context) (unlock func(), err error) {
	if j.Lock == "" {
		return func() {}, nil
	}
	j.live.show(progress{WaitsForLock: j.Lock})
	defer j.live.hide()
	for {
		if unlock, taken := j.tryLock(ctx); taken {
			return unlock, nil
		}
		if err := retry.Sleep(ctx, pollEvery); err != nil {
			return func() {}, fmt.Errorf("%w, while it waited for the lock %s", err, j.Lock)
		}
	}
}

// tryLock also counts a lock as held while processes live on from a holder whose tick was killed.
func (j *task) tryLock(ctx context.Context) (unlock func(), taken bool) {
	dir := j.queue.Dir
	unlock, err := state.FileAt(dir, "locks", j.Lock+".lock").Lock(ctx, 0)
	if err != nil {
		return nil, false
	}
	record := state.Record[holder]{File: state.FileAt(dir, "locks", j.Lock+".json")}
	last, _ := record.Load() // without it, the lock itself has to do
	if last.Key == j.Key {
		return unlock, true
	}
	if last.Key != "" && processesOf(state.FilesOf(dir, last.Key)).Alive() {
		unlock()
		return nil, false
	}
	_, _ = record.Save(holder{j.Key})
	return unlock, true
}
