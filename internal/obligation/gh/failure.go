package gh

import (
	"errors"
	"regexp"

	"keeptime/internal/base/child"
	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
)

// The kinds of failure of gh, for errors.Is. ErrFailed is any other.
var (
	ErrNotInstalled = errors.New("gh is not installed")
	ErrSignedOut    = errors.New("gh has no token that GitHub accepts")
	ErrNotFound     = errors.New("GitHub does not show what was asked for")
	ErrRateLimit    = errors.New("GitHub's rate limit is used up")
	ErrUnreachable  = errors.New("GitHub is not answering")
	ErrFailed       = errors.New("gh failed")
)

// exitNeedsAuth is gh's exit code when it has no account. For every other failure it exits 1, and only its words differ.
const exitNeedsAuth = 4

var kindsByWords = []struct {
	words func() *regexp.Regexp
	kind  error
}{
	{text.Pattern(`HTTP 401`), ErrSignedOut},
	{text.Pattern(`(?i)HTTP 429|rate limit`), ErrRateLimit},
	{text.Pattern(`HTTP 40[34]|Could not resolve to|not accessible`), ErrNotFound},
	// The last is how Go's HTTP client starts any error of the network.
	{text.Pattern(`HTTP 5\d\d|error connecting to|(?:Get|Post) "http`), ErrUnreachable},
}

// failure returns the error of a run of gh, with what it printed, marked with its kind.
func failure(out child.Result, err error) error { return errs.Mark(out.Explain(err), kindOf(out, err)) }

func kindOf(out child.Result, err error) error {
	switch {
	case errors.Is(err, child.ErrNotStarted):
		return ErrNotInstalled
	case errors.Is(err, child.ErrTimeout):
		return ErrUnreachable
	case out.ExitCode == exitNeedsAuth:
		return ErrSignedOut
	}
	for _, known := range kindsByWords {
		if known.words().MatchString(out.Stderr) {
			return known.kind
		}
	}
	return ErrFailed
}
