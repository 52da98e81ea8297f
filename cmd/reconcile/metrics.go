package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"keeptime/cmd/internal/wire"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/reconcile/report"
	"keeptime/internal/reconcile/status"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// metrics opens the workspace itself, because it has to replace the file even when keeptime.yaml is broken.
func metrics(ctx context.Context, call *cli.Call) (cli.Result, error) {
	out := call.String("out")
	if call.IsSet("out") && out == "" {
		return cli.Result{}, errors.New("--out is empty")
	}
	var read *status.Status
	dir, err := workspace.Locate(call.String("workspace"))
	if err == nil {
		read, err = readStatus(ctx, call, dir)
	}
	page := report.Metrics(string(dir), read, err == nil, call.Clock.Now())
	result := cli.Result{Summary: "Took the metrics.", Data: struct {
		Metrics string `json:"metrics"`
	}{page}}
	switch {
	case out == "":
		if err != nil {
			page += text.Prefix("# ", strings.Join(cli.ErrorLines(err), "\n"))
		}
		result.Text = strings.TrimSuffix(page, "\n")
	case call.DryRun:
		result.Summary = "Would write the metrics to " + out + "."
	default:
		if writeErr := publish("out", out, []byte(page)); writeErr != nil {
			return cli.Result{}, errors.Join(err, writeErr)
		}
		result.Summary = "Wrote the metrics to " + out + "."
	}
	return result, err
}

func readStatus(ctx context.Context, call *cli.Call, dir workspace.Dir) (*status.Status, error) {
	if err := state.CheckActive(dir); err != nil {
		return nil, err
	}
	w, err := wire.Open(call, dir, true)
	if err != nil {
		return nil, err
	}
	defer w.Hosts.Close()
	return status.Read(ctx, w.Reconciler)
}

// publish replaces the file that a flag names, in one step. Everyone may read a new one, since the programs that it is
// for, such as node_exporter, run as users of their own.
func publish(flag, name string, data []byte) error {
	if name == "" {
		return fmt.Errorf("--%s is empty", flag)
	}
	path, err := workspace.Resolve(".", name)
	if err != nil {
		return err
	}
	err = safefile.CreateShared(path, data)
	if !errors.Is(err, fs.ErrExist) {
		return err
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return fmt.Errorf("--%s: %s is not a regular file", flag, path)
	}
	return safefile.Write(path, data)
}
