package gh

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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
	// mostRows replaces gh's limit of 30, at which a count would be wrong in silence.
	mostRows = 1000
)

// Run asks GitHub. The checkout says where, and may be empty.
func (q Query) Run(ctx context.Context, at Checkout) (predicate.Result, error) {
	argv := slices.Concat([]string{"gh"}, q)
	capped := slices.Contains([]string{"pr list", "issue list", "search"}, q.command()) && !q.has("-L", "--limit") && !slices.Contains(q, "--")
	if capped {
		argv = append(argv, "--limit", strconv.Itoa(mostRows))
	}
	command := child.Command{Argv: argv, Timeout: timeout, Env: append(os.Environ(),
		"NO_COLOR=1", "CLICOLOR_FORCE=", "GH_FORCE_TTY=", "GH_PAGER=", "GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1")}
	if at.Repo != "" {
		command.Env = append(command.Env, "GH_REPO="+at.Repo)
	}
	if info, err := os.Stat(at.Dir); err == nil && info.IsDir() {
		command.Dir = at.Dir
	}
	pace()
	out, err := child.Run(ctx, command)
	// `pr checks` exits 1 for a failing check and 8 for a pending one, having printed them.
	if q.command() == "pr checks" && out.ExitCode > 0 && len(out.Stdout) > 0 && out.Stderr == "" {
		err = nil
	}
	if err != nil {
		return predicate.Result{}, out.Explain(err)
	}
	result, err := q.decode(out.Stdout)
	switch {
	case out.Cut || capped && result.Count >= mostRows:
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

// pace spaces the starts. Started together, all would share the processors and finish last, while queued queries
// waited for a place.
func pace() {
	starts.Lock()
	defer starts.Unlock()
	time.Sleep(startCost/time.Duration(runtime.GOMAXPROCS(0)) - time.Since(starts.last))
	starts.last = time.Now()
}

func (q Query) decode(out []byte) (predicate.Result, error) {
	if q.command() != "api" && !q.has("--json") {
		return q.decodeTable(string(out)), nil
	}
	filtered := q.has("-q", "--jq", "-t", "--template")
	var all predicate.Result
	for pages, decoder := 0, json.NewDecoder(bytes.NewReader(out)); ; pages++ {
		var page any
		switch err := decoder.Decode(&page); {
		case errors.Is(err, io.EOF) && (pages > 0 || filtered):
			return all, nil
		case err != nil && filtered: // jq prints text without its quotes
			return q.decodeTable(string(out)), nil
		case err != nil:
			return all, err
		}
		result := predicate.FromJSON(page)
		all.Rows, all.Count = append(all.Rows, result.Rows...), all.Count+result.Count
	}
}

// decodeTable serves the commands that older releases of gh cannot print as JSON.
func (q Query) decodeTable(out string) predicate.Result {
	var result predicate.Result
	for line := range strings.Lines(out) {
		row := predicate.Row{"value": strings.TrimSpace(line)}
		if cells := strings.Split(line, "\t"); q.command() == "pr checks" && len(cells) > 1 {
			row["name"], row["bucket"] = cells[0], cells[1]
		}
		result.Rows, result.Count = append(result.Rows, row), result.Count+1
	}
	return result
}

// alignChecks gives every check a conclusion and a state: a check run has only the first, a commit status the second.
func alignChecks(row predicate.Row) {
	checks, _ := row["statusCheckRollup"].([]any)
	for _, item := range checks {
		if check, ok := item.(map[string]any); ok && check["conclusion"] == nil {
			check["conclusion"] = check["state"]
		} else if ok && check["state"] == nil {
			check["state"] = check["conclusion"]
		}
	}
}
