package safefile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// LockWait is how long to wait for a lock that is held only while files are written.
const LockWait = 20 * time.Second

// ErrLocked means that another process held the lock for as long as the caller would wait.
var ErrLocked = errors.New("another run holds the lock")

// Lock takes the lock file at path, waiting for at most wait. The system frees it if the process dies.
func Lock(ctx context.Context, path string, wait time.Duration) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	return acquire(ctx, flock.New(path), wait)
}

// LockFolder locks a folder itself, and so leaves no file in a place that is not ours. Windows cannot do that.
func LockFolder(ctx context.Context, path string) (unlock func(), err error) {
	return acquire(ctx, flock.New(path, flock.SetFlag(os.O_RDONLY)), LockWait)
}

// IsLocked reports whether a process holds the lock file at path. It creates nothing.
func IsLocked(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

func acquire(ctx context.Context, lock *flock.Flock, wait time.Duration) (func(), error) {
	held, err := lock.TryLock()
	if err == nil && !held {
		ctx, cancel := context.WithTimeout(ctx, wait)
		defer cancel()
		_, err = lock.TryLockContext(ctx, 3*time.Millisecond)
		if err != nil && ctx.Err() != nil {
			return nil, fmt.Errorf("%w %s; try again when it has finished", ErrLocked, lock.Path())
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot lock: %w", err)
	}
	return func() { _ = lock.Close() }, nil
}
