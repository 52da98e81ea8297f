package openclaw

import (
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

// requestByCLI runs the openclaw program for one request, and returns the JSON object that it printed.
func (o Options) requestByCLI(ctx context.Context, method string, params json.RawMessage) (json.RawMessage, error) {
	if o.URL != "" {
		if err := checkAddress(o.URL); err != nil {
			return nil, err
		}
	}
	program, err := o.program()
	if err != nil {
		return nil, err
	}
	argv := []string{program, "gateway", "call", method, "--json", "--params", string(params), "--timeout", fmt.Sprint(replyTimeout.Milliseconds())}
	result, err := child.Run(ctx, child.Command{Argv: argv, Env: o.environment(program), Timeout: cliTimeout, Limit: listingLimit})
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
	// Not every failure has a type of its own, so the message has to tell some apart.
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
func (o Options) program() (string, error) {
	program := o.Command
	if filepath.Base(program) == program {
		program = child.LookIn(slices.Concat(o.Path, filepath.SplitList(os.Getenv("PATH"))), program)
	}
	switch extension := strings.ToLower(filepath.Ext(program)); {
	case program == "":
		return "", fmt.Errorf("there is no %s command; %s", o.Command, installAdvice)
	case extension == ".cmd", extension == ".bat":
		return "", fmt.Errorf("%s is a batch file, which would run a job's text as commands; set openclaw.token_file for a direct line, or use WSL", program)
	}
	return program, nil
}

// environment returns the CLI's environment. The token goes here because any user can read a command line.
func (o Options) environment(program string) []string {
	// npm installs the CLI beside the node that it was installed with.
	path := slices.Concat(o.Path, []string{filepath.Dir(program)}, filepath.SplitList(os.Getenv("PATH")))
	path = slices.DeleteFunc(path, func(folder string) bool { return !filepath.IsAbs(folder) })
	env := append(os.Environ(), "PATH="+strings.Join(path, string(filepath.ListSeparator)), "NO_COLOR=1")
	if o.URL != "" {
		env = append(env, urlVariable+"="+o.URL)
	}
	if o.Token != "" {
		env = append(env, tokenVariable+"="+o.Token)
	}
	return env
}
