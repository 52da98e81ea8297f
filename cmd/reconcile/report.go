package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/cmd/internal/wire"
	"keeptime/internal/base/errs"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/config"
	"keeptime/internal/obligation"
	"keeptime/internal/obligation/command"
	"keeptime/internal/obligation/store"
	"keeptime/internal/reconcile/page"
	"keeptime/internal/reconcile/report"
	"keeptime/internal/reconcile/status"
	"keeptime/internal/workspace"
)

func reportCommand() *cli.Command {
	return &cli.Command{
		Name: "report", Usage: "write a web page about the jobs of this machine, or of several", Args: "[STATUS.json…]", Writes: true, Action: writePage,
		Flags: []cli.Flag{
			cli.String("html", "write the page to `FILE`"),
			cli.String("stale-after", "the page, and each machine's file, is out of date after `DURATION` (default: when the job that writes it has missed a run, or else 2h)"),
		},
	}
}

func writePage(ctx context.Context, call *cli.Call) (cli.Result, error) {
	path, err := pagePath(call.String("html"))
	if err != nil {
		return cli.Result{}, err
	}
	var staleAfter time.Duration
	if call.IsSet("stale-after") {
		if staleAfter, err = text.ParseDuration(call.String("stale-after")); err != nil || staleAfter <= 0 {
			return cli.Result{}, fmt.Errorf("--stale-after: %w", cmp.Or(err, errors.New("must be longer than 0")))
		}
	}
	machines, readErr := readMachines(ctx, call)
	if len(machines) == 0 {
		return cli.Result{}, readErr
	}
	p := page.Page{Made: call.Clock.Now(), StaleAt: staleAt(call), Machines: machines}
	if staleAfter > 0 {
		p.SetStaleAfter(staleAfter)
	}
	verb := "Would write"
	if !call.DryRun {
		verb = "Wrote"
		if err := safefile.Write(path, p.HTML()); err != nil {
			return cli.Result{}, errors.Join(err, readErr)
		}
	}
	return cli.Result{Summary: fmt.Sprintf("%s %s. %s.", verb, path, p.Verdict()), Warnings: p.Quiet(), Data: struct {
		File string `json:"file"`
	}{path}}, readErr
}

// pagePath refuses a file that holds something else, as the first of `--html *.json` would.
func pagePath(name string) (string, error) {
	if name == "" {
		return "", errors.New("name the page to write, as in --html jobs.html")
	}
	path, err := workspace.Resolve(".", name)
	if err != nil {
		return "", err
	}
	old, err := safefile.ReadOptional(path, page.LargestFile)
	if err != nil && !errors.Is(err, safefile.ErrTooLarge) {
		return "", fmt.Errorf("--html: %w", err)
	}
	if isEmpty := err == nil && len(old) == 0; !isEmpty && !page.IsPage(old) && !strings.HasPrefix(strings.ToLower(filepath.Ext(path)), ".htm") {
		return "", fmt.Errorf("--html: %s is not a web page, and is left as it is; name another file", path)
	}
	return path, nil
}

// readMachines returns a machine even if it cannot be read, so that the page says so in place of showing old news.
func readMachines(ctx context.Context, call *cli.Call) (machines []page.Machine, err error) {
	for _, path := range call.Args {
		machine, readErr := page.ReadFile(path)
		machines, err = append(machines, machine), errors.Join(err, readErr)
	}
	if len(machines) > 0 {
		return machines, err
	}
	result, err := wire.WithWorkspace(func(ctx context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
		read, err := status.Read(ctx, w.Reconciler)
		if read == nil {
			return cli.Result{}, err
		}
		return statusDocument(ctx, call, w, read), err
	})(ctx, call)
	if errors.Is(err, workspace.ErrMissing) {
		return nil, err
	}
	own := page.Machine{Made: call.Clock.Now(), Warnings: result.Warnings, Errors: errs.Messages(err)}
	own.Name, _ = os.Hostname() // a page can do without it
	document, encodeErr := json.Marshal(result.Data)
	err = errors.Join(err, cmp.Or(encodeErr, json.Unmarshal(document, &own)))
	return []page.Machine{own}, err
}

// statusDocument is the result of `status --json`.
func statusDocument(ctx context.Context, call *cli.Call, w wire.Workspace, read *status.Status) cli.Result {
	past, pastErr := status.ReadPast(ctx, w.Reconciler, read)
	stores, _ := store.Projects() // with no such folder there are none
	checker := obligation.Checker{Stores: stores, AllProjects: true, Config: w.Config, Clock: call.Clock, Zone: w.Config.Local(), DryRun: true}
	listing, listErr := command.List(ctx, checker, command.ListRequest{})
	obligations, encodeErr := json.Marshal(listing.Obligations)
	name, _ := os.Hostname() // a page then goes by the file's name
	return report.Document(read, past, report.Machine{
		Name: name, Zone: cmp.Or(w.Config.Zone, time.UTC).String(), Made: call.Clock.Now(), StaleAt: staleAt(call),
		Obligations: obligations, Unscheduled: listing.Unscheduled,
		Unread: append(errs.Messages(errors.Join(pastErr, listErr, encodeErr)), listing.Warnings...),
	})
}

// staleAt is when what this process writes should have been replaced. If a job has started it, that job's schedule tells.
func staleAt(call *cli.Call) time.Time {
	var refresher adapters.Job
	if key := os.Getenv(workspace.EnvJob); key != "" {
		dir, _ := workspace.Locate(call.String("workspace"))
		if cfg, err := config.Load(dir); err == nil { // or else the default has to do
			declared, _ := cfg.Job(key)
			refresher = declared.Job
		}
	}
	return page.StaleAt(refresher, call.Clock.Now())
}
