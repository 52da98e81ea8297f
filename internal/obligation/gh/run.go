package gh

import (
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"keeptime/internal/base/child"
	"keeptime/internal/base/text"
	"keeptime/internal/obligation/predicate"
)

const (
	timeout = 30 * time.Second
	// maxRows replaces gh's default limit of 20 or 30, which would silently make a larger count wrong.
	maxRows = 1000
	// apiPageSize is how much of a list the REST API gives unless it is asked for more.
	apiPageSize = 30
)

var errCutOff = errors.New("gh's answer was cut off at the limit; narrow the query, or give it --limit")

// noChecks is how `pr checks` fails on a pull request that has none. Its exit code is that of any other failure.
var noChecks = text.Pattern(`(?m)^no (required )?checks reported on `)

// Run asks GitHub. The checkout says where, and may be empty. Each pull request in the answer is corrected as
// reviews.go and checks.go describe.
func (q Query) Run(ctx context.Context, at Checkout, env []string, jq JQ) (predicate.Result, error) {
	result, err := q.fetch(ctx, at, env, jq)
	if err == nil && len(result.Rows) == apiPageSize && q.leavesPagingToGitHub() {
		result, err = slices.Concat(q, Query{"--paginate"}).fetch(ctx, at, env, jq)
	}
	if err != nil {
		return predicate.Result{}, err
	}
	return q.countMatches(result)
}

// leavesPagingToGitHub is true of an api query that does not say how much of a list it wants.
func (q Query) leavesPagingToGitHub() bool {
	choosesPage := func(word string) bool { return strings.Contains(word, "page=") } // per_page too
	return q.command() == "api" && !q.has("--paginate") && !slices.ContainsFunc(q, choosesPage)
}

// fetch runs gh once.
func (q Query) fetch(ctx context.Context, at Checkout, env []string, jq JQ) (predicate.Result, error) {
	asked, added := q.withReviewFields()
	asked, filter := asked.cutFilter()
	argv := slices.Concat([]string{"gh"}, asked)
	isList := strings.HasSuffix(q.command(), " list") || q.command() == "search"
	capped := isList && !q.has("-L", "--limit") && !slices.Contains(q, "--")
	if capped {
		argv = append(argv, "--limit", strconv.Itoa(maxRows))
	}
	command := child.Command{Argv: argv, Timeout: timeout, Env: append(slices.Clone(env),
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
	if q.command() == "pr checks" && out.ExitCode == 1 && noChecks().MatchString(out.Stderr) {
		return predicate.Result{}, nil
	}
	if err != nil {
		return predicate.Result{}, failure(out, err)
	}
	if out.Cut {
		return predicate.Result{}, errCutOff
	}
	result, err := q.decode(ctx, out.Stdout, added, filter, jq)
	if err != nil {
		return predicate.Result{}, err
	}
	result.Cut = capped && result.Count >= maxRows
	result.History = q.command() == "run list"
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
