package gh

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"keeptime/internal/base/child"
	"keeptime/internal/obligation/predicate"
)

const (
	timeout = 30 * time.Second
	// maxRows replaces gh's default limit of 30, which would silently make a larger count wrong.
	maxRows = 1000
	// exitNeedsAuth is gh's exit code when it has no account. For a missing or bad token it exits 1, and names status 401.
	exitNeedsAuth = 4
)

// SignedOutError is a failure of gh for lack of a token that GitHub accepts.
type SignedOutError struct{ error }

// Run asks GitHub. The checkout says where, and may be empty.
func (q Query) Run(ctx context.Context, at Checkout) (predicate.Result, error) {
	argv := slices.Concat([]string{"gh"}, q)
	capped := slices.Contains([]string{"pr list", "issue list", "search"}, q.command()) && !q.has("-L", "--limit") && !slices.Contains(q, "--")
	if capped {
		argv = append(argv, "--limit", strconv.Itoa(maxRows))
	}
	command := child.Command{Argv: argv, Timeout: timeout, Env: append(os.Environ(),
		"NO_COLOR=1", "CLICOLOR_FORCE=", "GH_FORCE_TTY=", "GH_PAGER=", "GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1")}
	if at.Repo != "" {
		command.Env = append(command.Env, "GH_REPO="+at.Repo)
	}
	if info, err := os.Stat(at.Dir); err == nil && info.IsDir() {
		command.Dir = at.Dir
	}
	waitToStart()
	out, err := child.Run(ctx, command)
	// `pr checks` exits 1 for a failing check and 8 for a pending one, having printed them.
	if q.command() == "pr checks" && out.ExitCode > 0 && len(out.Stdout) > 0 && out.Stderr == "" {
		err = nil
	}
	if err != nil {
		err = out.Explain(err)
		if out.ExitCode == exitNeedsAuth || strings.Contains(out.Stderr, "HTTP 401") {
			err = SignedOutError{err}
		}
		return predicate.Result{}, err
	}
	result, err := q.decode(out.Stdout)
	switch {
	case out.Cut || capped && result.Count >= maxRows:
		return predicate.Result{}, errors.New("gh's answer was cut off at the limit; narrow the query, or give it --limit")
	case err != nil:
		return predicate.Result{}, fmt.Errorf("gh's answer is cut off, or is not JSON: %w", err)
	}
	for _, row := range result.Rows {
		alignChecks(row)
	}
	return result, nil
}

// startCost is about the processor time that gh needs before it asks anything.
const startCost = 80 * time.Millisecond

var starts struct {
	sync.Mutex
	last time.Time
}

// waitToStart leaves a short gap between starts of gh. Processes that start together compete for the processors and
// all finish late, which holds up the queries that wait behind them.
func waitToStart() {
	starts.Lock()
	defer starts.Unlock()
	time.Sleep(startCost/time.Duration(runtime.GOMAXPROCS(0)) - time.Since(starts.last))
	starts.last = time.Now()
}
