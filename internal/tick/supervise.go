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
func (j *task) supervise(ctx context.Context, how start, started time.Time) (run adapters.Run, printed Printed) {
	watcher := monitor.Monitor{URL: j.PingURL, URLFile: j.PingURLFile}
	// A slow monitor must not delay the job, but has to hear of the start before the end.
	var starting sync.WaitGroup
	var startErr error
	starting.Go(func() {
		defer fault.Recover(&startErr)
		startErr = watcher.Start(ctx)
	})

	began := time.Now()
	_ = retry.Do(ctx, j.Retries, func(number int) (time.Duration, error) { // the run says how it ended
		var result child.Result
		run, result = j.attempt(ctx, how)
		printed.Stdout, printed.Stderr = stdoutOf(result), result.Stderr
		printed.Whole += string(result.Whole)
		if number > 0 {
			run.Attempts = number + 1
		}
		if run.Outcome == adapters.OK || ctx.Err() != nil {
			return retry.Stop, nil
		}
		return j.WaitBeforeRetry(number), errors.New(run.Error)
	})
	run = health.WithVerdict(run, printed.Stdout)
	run.Started, run.DurationMS = started, time.Since(began).Milliseconds()

	starting.Wait()
	finishErr := watcher.Finish(context.WithoutCancel(ctx), run.Outcome == adapters.OK, j.Name()+" "+run.String())
	if err := cmp.Or(finishErr, startErr); err != nil {
		run.MonitorError = text.OneLine(err.Error())
	}
	return run, printed
}

func (j *task) attempt(ctx context.Context, how start) (adapters.Run, child.Result) {
	env, secrets, err := j.environment(how)
	if err != nil {
		return adapters.Run{Outcome: adapters.NotStarted, ExitCode: -1, Error: err.Error()}, child.Result{}
	}
	argv := j.Command
	if j.Pipefail {
		if argv, err = withPipefail(ctx, j.Command, j.Dir, env); err != nil {
			return adapters.Run{Outcome: adapters.NotStarted, ExitCode: -1, Error: err.Error()}, child.Result{}
		}
	}
	command := child.Command{
		Argv: argv, Dir: j.Dir, Env: env, Timeout: j.Timeout, Limit: outputLimit, PlainText: true,
		Tracker: j.processes(), KeepBackground: j.KeepBackground,
		Unlimited: j.Unlimited, KillAfter: KillAfter(j.Job), Secrets: secrets, Transcript: j.transcript(how.env, secrets),
	}
	command.Live, command.Started = j.live, func(pid int) { j.live.show(progress{PID: pid}) }
	defer j.live.hide() // there is no process between two attempts
	if j.Stdin != "" {
		command.Stdin = strings.NewReader(j.Stdin)
	}
	began := time.Now()
	result, err := child.Run(ctx, command)
	if _, exited := errors.AsType[*exec.ExitError](err); exited && slices.Contains(j.OKExit, result.ExitCode) {
		err = nil
	}
	run := adapters.Run{Outcome: adapters.Failed, ExitCode: result.ExitCode, Output: result.Tail}
	switch {
	case err == nil && len(result.LeftBehind) == 0:
		run.Error = unmet(j.Expect, time.Since(began), string(result.Stdout), result.Stderr, result.Tail)
		if run.Error == "" {
			run.Outcome = adapters.OK
		}
	case err == nil:
		run.Error = leftBehind(j.Job, result.LeftBehind)
	case errors.Is(err, child.ErrTimeout):
		run.Outcome, run.Error = adapters.TimedOut, err.Error()
	case errors.Is(err, child.ErrNotStarted):
		run.Outcome, run.Error = adapters.NotStarted, err.Error()
	case ctx.Err() != nil:
		run.Outcome, run.Error = adapters.Interrupted, err.Error()
	case result.ExitCode < 0: // a signal ended it
		run.Error = err.Error()
	default:
		run.Error, run.ErrorFrom = explainExit(result)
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

// explainExit gives the best short explanation of an exit code: the last line of stderr, or else of stdout.
func explainExit(result child.Result) (string, adapters.ErrorSource) {
	if line := health.LastLine(result.Stderr); line != "" {
		return line, adapters.FromStderr
	}
	if line := health.LastLine(delivery.FromOutput(result.Tail)); line != "" {
		return `its last output was "` + line + `"`, adapters.FromStdout
	}
	return "it printed nothing", adapters.FromSilence
}

func leftBehind(job adapters.Job, programs []string) string {
	advice := "wait for it, or remove `background: stop`"
	if slices.ContainsFunc(job.Command, func(word string) bool { return strings.Contains(word, "&>") }) {
		advice = "sh reads `&>` as `&`, so write `>>FILE 2>&1`"
	}
	return fmt.Sprintf("it left %s running in the background, which was killed; %s", text.Shorten(strings.Join(programs, ", "), 100), advice)
}
