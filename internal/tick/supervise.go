package tick

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/child"
	"keeptime/internal/base/fault"
	"keeptime/internal/base/retry"
	"keeptime/internal/base/text"
	"keeptime/internal/delivery"
	"keeptime/internal/health"
	"keeptime/internal/monitor"
)

const (
	outputLimit      = 256 << 10
	defaultKillAfter = 10 * time.Second
)

// KillAfter is how long the job has to obey SIGTERM.
func KillAfter(job adapters.Job) time.Duration { return cmp.Or(job.KillAfter, defaultKillAfter) }

// supervise runs the command until it succeeds or has no retry left, and keeps the job's monitor informed. It returns
// the last attempt, with the time that all of them took, and what was printed.
func (t *Ticker) supervise(ctx context.Context, job adapters.Job, how start, started time.Time) Ticked {
	var run adapters.Run
	ticked := Ticked{Due: true, Run: &run}
	watcher := monitor.Monitor{URL: job.PingURL, URLFile: job.PingURLFile}
	// A slow monitor must not delay the job, but has to hear of the start before the end.
	var starting sync.WaitGroup
	var startErr error
	starting.Go(func() {
		defer fault.Recover(&startErr)
		startErr = watcher.Start(ctx)
	})

	began := time.Now()
	_ = retry.Do(ctx, job.Retries, func(number int) (time.Duration, error) { // the run says how it ended
		var result child.Result
		run, result = t.attempt(ctx, job, how)
		ticked.Stdout, ticked.Stderr = stdoutOf(result), result.Stderr
		ticked.Output += string(result.Whole)
		if number > 0 {
			run.Attempts = number + 1
		}
		if run.Outcome == adapters.OK || ctx.Err() != nil {
			return retry.Stop, nil
		}
		return job.WaitBeforeRetry(number), errors.New(run.Error)
	})
	run = health.WithVerdict(run, ticked.Stdout)
	run.Started, run.DurationMS = started, time.Since(began).Milliseconds()

	starting.Wait()
	finishErr := watcher.Finish(context.WithoutCancel(ctx), run.Outcome == adapters.OK, job.Name()+" "+run.String())
	if err := cmp.Or(finishErr, startErr); err != nil {
		run.MonitorError = text.OneLine(err.Error())
	}
	return ticked
}

func (t *Ticker) attempt(ctx context.Context, job adapters.Job, how start) (adapters.Run, child.Result) {
	env, secrets, err := t.environment(job, how)
	if err != nil {
		return adapters.Run{Outcome: adapters.NotStarted, ExitCode: -1, Error: err.Error()}, child.Result{}
	}
	command := child.Command{
		Argv: job.Command, Dir: job.Dir, Env: env, Timeout: job.Timeout, Limit: outputLimit, PlainText: true,
		Tracker: tracker(job), KeepBackground: job.KeepBackground,
		Unlimited: job.Unlimited, KillAfter: KillAfter(job), Secrets: secrets, Transcript: transcript(job, how.env, secrets),
	}
	if job.Stdin != "" {
		command.Stdin = strings.NewReader(job.Stdin)
	}
	result, err := child.Run(ctx, command)
	if _, exited := errors.AsType[*exec.ExitError](err); exited && slices.Contains(job.OKExit, result.ExitCode) {
		err = nil
	}
	run := adapters.Run{Outcome: adapters.Failed, ExitCode: result.ExitCode, Output: result.Tail}
	switch {
	case err == nil && len(result.LeftBehind) == 0:
		run.Outcome = adapters.OK
	case err == nil:
		run.Error = leftBehind(job, result.LeftBehind)
	case errors.Is(err, child.ErrTimeout):
		run.Outcome, run.Error = adapters.TimedOut, err.Error()
	case errors.Is(err, child.ErrNotStarted):
		run.Outcome, run.Error = adapters.NotStarted, err.Error()
	case ctx.Err() != nil:
		run.Outcome, run.Error = adapters.Interrupted, err.Error()
	case result.ExitCode < 0: // a signal ended it
		run.Error = err.Error()
	default:
		run.Error = cause(result)
	}
	return run, result
}

func stdoutOf(result child.Result) string {
	stdout := string(result.Stdout)
	if result.Cut {
		stdout += "\n(cut at " + text.Size(outputLimit) + ")"
	}
	return stdout
}

// cause is the best short explanation of an exit code: the last line of stderr, or else of stdout.
func cause(result child.Result) string {
	if line := health.Cause(result.Stderr); line != "" {
		return line
	}
	if line := health.Cause(delivery.FromOutput(result.Tail)); line != "" {
		return health.LastOutput(line)
	}
	return health.NoOutput
}

func leftBehind(job adapters.Job, programs []string) string {
	advice := "wait for it, or remove `background: stop`"
	if slices.ContainsFunc(job.Command, func(word string) bool { return strings.Contains(word, "&>") }) {
		advice = "sh reads `&>` as `&`, so write `>>FILE 2>&1`"
	}
	return fmt.Sprintf("it left %s running in the background, which was killed; %s", text.Shorten(strings.Join(programs, ", "), 100), advice)
}
