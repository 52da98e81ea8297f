package openclaw

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/child"
	"keeptime/internal/base/text"
)

const (
	urlVariable   = "OPENCLAW_GATEWAY_URL"
	tokenVariable = "OPENCLAW_GATEWAY_TOKEN"

	cliTimeout = 2 * time.Minute
	// exitNotFound is the exit code of the CLI's `#!/usr/bin/env node` line when node is not on PATH.
	exitNotFound = 127

	installAdvice = "install OpenClaw (npm install -g openclaw), or set openclaw.command or path in keeptime.yaml"
	startAdvice   = "start OpenClaw's gateway (openclaw gateway run), or correct openclaw.url in keeptime.yaml"
	tokenAdvice   = "set openclaw.url and openclaw.token_file in keeptime.yaml"
)

// cli reaches the gateway through one run of the openclaw program for each request.
type cli struct{ options Options }

func newCLI(options Options) cli {
	options.Command = cmp.Or(options.Command, "openclaw")
	return cli{options}
}

func (cli) name() string { return "cli" }

func (cli) close() error { return nil }

func (c cli) listJobs(ctx context.Context) ([]json.RawMessage, error) {
	reply, err := c.run(ctx, "cron", "list", "--all", "--json")
	if err != nil {
		return nil, err
	}
	page, err := decodeListing(reply)
	if err != nil {
		return nil, err
	}
	return page.all()
}

func (c cli) call(ctx context.Context, method string, params json.RawMessage) (json.RawMessage, error) {
	return c.run(ctx, "gateway", "call", method, "--json", "--params", string(params), "--timeout", fmt.Sprint(replyTimeout.Milliseconds()))
}

// run runs the CLI and returns the JSON object that it printed.
func (c cli) run(ctx context.Context, args ...string) (json.RawMessage, error) {
	if c.options.URL != "" {
		if err := checkAddress(c.options.URL); err != nil {
			return nil, err
		}
	}
	program, err := c.program()
	if err != nil {
		return nil, err
	}
	result, err := child.Run(ctx, child.Command{
		Argv: append([]string{program}, args...), Env: c.environment(program), Timeout: cliTimeout, Limit: listingLimit,
	})
	// The CLI prints failures as JSON on stdout too. Check for one first, or it would decode as an empty success.
	var reply struct {
		OK    *bool           `json:"ok"`
		Error json.RawMessage `json:"error"`
	}
	decodeErr := json.Unmarshal(result.Stdout, &reply)
	switch {
	case decodeErr == nil && reply.OK != nil && !*reply.OK:
		return nil, explain(reply.Error)
	case errors.Is(err, child.ErrNotStarted):
		return nil, fmt.Errorf("%w; %s", err, installAdvice)
	case result.ExitCode == exitNotFound:
		return nil, fmt.Errorf("%w; add the folder of Node 24.16 or later to path in keeptime.yaml", result.Explain(err))
	case err != nil:
		return nil, result.Explain(err)
	case result.Cut:
		return nil, fmt.Errorf("openclaw printed more than %s", text.Size(listingLimit))
	case decodeErr != nil:
		return nil, fmt.Errorf("openclaw did not print a JSON object: %w", decodeErr)
	}
	return result.Stdout, nil
}

// explain turns the CLI's report of a failure into an error, with advice if the user can fix the cause.
func explain(report json.RawMessage) error {
	var failure struct {
		refusal
		Type string `json:"type"`
	}
	if json.Unmarshal(report, &failure) != nil {
		_ = json.Unmarshal(report, &failure.Message) // the report may be a plain string
	}
	// `cron list` gives every failure the same type, so only the message tells them apart.
	firstLine, _, _ := strings.Cut(failure.Message, "\n")
	firstLine = strings.TrimSuffix(firstLine, ".")
	switch {
	case failure.Type == "gateway_transport_error", strings.HasPrefix(firstLine, "Gateway not reachable"):
		return fmt.Errorf("%s; %s", firstLine, startAdvice)
	case failure.Type == "gateway_credentials_required", strings.HasPrefix(firstLine, "unauthorized"),
		strings.Contains(firstLine, "requires explicit credentials"):
		return fmt.Errorf("%s; %s", firstLine, tokenAdvice)
	}
	return &failure.refusal
}

// program returns the path of the CLI.
func (c cli) program() (string, error) {
	program := c.options.Command
	if filepath.Base(program) == program {
		program = child.LookIn(slices.Concat(c.options.Path, filepath.SplitList(os.Getenv("PATH"))), program)
	}
	switch extension := strings.ToLower(filepath.Ext(program)); {
	case program == "":
		return "", fmt.Errorf("there is no %s command; %s", c.options.Command, installAdvice)
	case extension == ".cmd", extension == ".bat":
		return "", fmt.Errorf("%s is a batch file, which would run a job's text as commands; set openclaw.token_file for a direct line, or use WSL", program)
	}
	return program, nil
}

// environment returns the CLI's environment. The token goes here because any user can read a command line.
func (c cli) environment(program string) []string {
	// npm installs the CLI beside the node that it was installed with.
	path := slices.Concat(c.options.Path, []string{filepath.Dir(program)}, filepath.SplitList(os.Getenv("PATH")))
	path = slices.DeleteFunc(path, func(folder string) bool { return !filepath.IsAbs(folder) })
	env := append(os.Environ(), "PATH="+strings.Join(path, string(filepath.ListSeparator)), "NO_COLOR=1")
	if c.options.URL != "" {
		env = append(env, urlVariable+"="+c.options.URL)
	}
	if c.options.Token != "" {
		env = append(env, tokenVariable+"="+c.options.Token)
	}
	return env
}
