package kubernetes

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"keeptime/internal/base/child"
	"keeptime/internal/base/text"
)

const (
	requestTimeout = time.Minute
	longestAnswer  = 256 << 20
)

// The refusals that a caller acts on.
var (
	errNotFound = errors.New("not found")
	errExists   = errors.New("already exists")
	errConflict = errors.New("conflict")
	errInvalid  = errors.New("invalid")
)

// refusal is a failure of kubectl, with the reason that the server gave.
type refusal struct {
	error
	reason error
}

func (r refusal) Unwrap() []error { return []error{r.error, r.reason} }

// api makes requests through kubectl, which knows every kind of login. With --raw, one call is exactly one request.
type api struct {
	program, context, namespace string
	warnings                    *warnings
}

// warnings are what a command has to pass on, each once. Several requests may add to them at a time.
type warnings struct {
	mu   sync.Mutex
	said []string
}

func (w *warnings) add(warning string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.Contains(w.said, warning) {
		w.said = append(w.said, warning)
	}
}

func (w *warnings) all() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.said)
}

func (a api) namespacePath() string     { return "/api/v1/namespaces/" + a.namespace }
func (a api) podPath() string           { return a.namespacePath() + "/pods" }
func (a api) jobPath() string           { return "/apis/batch/v1/namespaces/" + a.namespace + "/jobs" }
func (a api) cronJobPath() string       { return "/apis/batch/v1/namespaces/" + a.namespace + "/cronjobs" }
func (a api) pathOf(name string) string { return a.cronJobPath() + "/" + name }

func (a api) kubectl(ctx context.Context, timeout time.Duration, input []byte, words ...string) (child.Result, error) {
	argv := []string{a.program, "--namespace=" + a.namespace}
	if a.context != "" {
		argv = append(argv, "--context="+a.context)
	}
	return child.Run(ctx, child.Command{
		Argv: slices.Concat(argv, words), Stdin: bytes.NewReader(input), Timeout: timeout, Limit: longestAnswer,
	})
}

// run calls kubectl. It returns what was printed after a failure too.
func (a api) run(ctx context.Context, timeout time.Duration, input []byte, words ...string) ([]byte, error) {
	result, err := a.kubectl(ctx, timeout, input, words...)
	for line := range strings.Lines(result.Stderr) {
		if warning, ok := strings.CutPrefix(line, "Warning: "); ok {
			a.warnings.add("kubectl warns: " + text.OneLine(warning))
		}
	}
	switch {
	case errors.Is(err, child.ErrNotStarted):
		return nil, fmt.Errorf("%w; install kubectl, or name it as kubernetes.command", err)
	case err == nil && result.Cut:
		return nil, errors.New("kubectl's answer is too long to read")
	case err == nil:
		return result.Stdout, nil
	}
	if reason := reasonIn(result.Stderr); reason != nil {
		return result.Stdout, refusal{result.Explain(err), reason}
	}
	return result.Stdout, result.Explain(err)
}

// reasonIn finds the API's reason code, which kubectl passes on only in its message.
func reasonIn(stderr string) error {
	switch {
	case strings.Contains(stderr, "Error from server (NotFound)"):
		return errNotFound
	case strings.Contains(stderr, "Error from server (AlreadyExists)"):
		return errExists
	case strings.Contains(stderr, "Error from server (Conflict)"):
		return errConflict
	case strings.Contains(stderr, `" is invalid`), strings.Contains(stderr, "Error from server (BadRequest)"):
		return errInvalid
	}
	return nil
}

// get reads one object.
func get[T any](ctx context.Context, a api, path string) (T, error) {
	return decode[T](a.run(ctx, requestTimeout, nil, "get", "--raw", path))
}

// list reads a whole collection. Without a `limit`, the server sends it in one answer.
func list[T any](ctx context.Context, a api, path string) ([]T, error) {
	answer, err := get[struct {
		Kind     string
		Metadata struct{ Continue string }
		Items    []T
	}](ctx, a, path)
	if err == nil && (!strings.HasSuffix(answer.Kind, "List") || answer.Metadata.Continue != "") {
		return nil, errors.New("kubectl did not give a complete list")
	}
	return answer.Items, err
}

// send posts ("create") or puts ("replace") an object, and returns it as it was stored.
func (a api) send(ctx context.Context, verb, path string, value object) ([]byte, error) {
	body, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return a.run(ctx, requestTimeout, body, verb, "--raw", path, "--validate=false", "-f", "-")
}

// delete removes an object and those that it owns, if it is still at this revision.
func (a api) delete(ctx context.Context, path, uid, revision string) error {
	options := fmt.Appendf(nil, `{"apiVersion":"v1","kind":"DeleteOptions","propagationPolicy":"Background",`+
		`"preconditions":{"uid":%q,"resourceVersion":%q}}`, uid, revision)
	_, err := a.run(ctx, requestTimeout, options, "delete", "--raw", path, "-f", "-")
	return err
}

func decode[T any](answer []byte, err error) (T, error) {
	var value T
	if err != nil {
		return value, err
	}
	if err := json.Unmarshal(answer, &value); err != nil {
		return value, fmt.Errorf("cannot read kubectl's answer: %w", err)
	}
	return value, nil
}
