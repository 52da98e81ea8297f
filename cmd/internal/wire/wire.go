// Package wire picks the concrete adapters for the programs that talk to a host.
package wire

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"keeptime/adapters"
	"keeptime/adapters/crontab"
	"keeptime/adapters/openclaw"
	"keeptime/cmd/internal/config"
	"keeptime/internal/base/safefile"
	"keeptime/internal/cli"
	"keeptime/internal/delivery/sender"
	"keeptime/internal/reconcile"
	"keeptime/internal/tick"
	"keeptime/internal/workspace"
)

// CrontabFileFlag names a file to use in place of the user's crontab.
var CrontabFileFlag = cli.String("crontab-file", "use the crontab in `FILE`, not the user's")

// CrontabFile is the absolute value of that flag, or "".
func CrontabFile(call *cli.Call) (string, error) {
	if !call.IsSet("crontab-file") {
		return "", nil
	}
	if call.String("crontab-file") == "" { // an unset variable in a script must not mean the real crontab
		return "", errors.New("--crontab-file is empty")
	}
	return workspace.Resolve(".", call.String("crontab-file"))
}

// Reconciling makes an action out of work that needs the workspace and its host.
func Reconciling(work func(context.Context, *cli.Call, *reconcile.Reconciler) (cli.Result, error)) cli.Action {
	return func(ctx context.Context, call *cli.Call) (cli.Result, error) {
		dir, err := workspace.Locate(call.String("workspace"))
		if err != nil {
			return cli.Result{}, err
		}
		ahead := &crontab.Ahead{}
		if isCheckOfUserCrontab(call, dir) {
			ahead.Begin(ctx)
		}
		r, closeHosts, err := open(call, dir, !call.MayWrite, ahead)
		if err != nil {
			return cli.Result{}, err
		}
		defer closeHosts()
		return work(ctx, call, r)
	}
}

// isCheckOfUserCrontab guesses before keeptime.yaml is read, for the command that scripts call often: the one place
// that the workspace has been applied to is almost surely the one that the file will name.
func isCheckOfUserCrontab(call *cli.Call, dir workspace.Dir) bool {
	if call.Command.Name != "check" || call.IsSet("crontab-file") {
		return false
	}
	places := dir.LastApply().Places
	return len(places) == 1 && places[0].IsUserCrontab()
}

// Open loads the workspace and readies its hosts for reading, without contacting them.
func Open(call *cli.Call, dir workspace.Dir) (r *reconcile.Reconciler, closeHosts func(), err error) {
	return open(call, dir, true, &crontab.Ahead{})
}

func open(call *cli.Call, dir workspace.Dir, readOnly bool, ahead *crontab.Ahead) (r *reconcile.Reconciler, closeHosts func(), err error) {
	loaded, err := config.Load(dir)
	if err != nil {
		return nil, nil, err
	}
	config := loaded.Config
	file, err := CrontabFile(call)
	if err != nil {
		return nil, nil, err
	}
	// A script that names a file expects to touch nothing else. The old host's file may be named while moving away.
	if file != "" && config.Host != workspace.Crontab && !wasAppliedTo(dir, file) {
		return nil, nil, fmt.Errorf("--crontab-file needs `host: crontab`, and %s says %s", dir.ConfigFile(), config.Host)
	}
	here := config.Place(file)
	if options, err := gatewayOptions(call, config, here, readOnly); err == nil && here.Host == workspace.OpenClaw {
		here.TokenDigest = tokenDigest(options.Token)
	}
	var opened []io.Closer
	openPlace := func(place workspace.Place) reconcile.Target {
		if place.Host == workspace.Crontab {
			program, err := config.Find(workspace.Reconcile)
			host := crontab.New(crontab.Options{File: place.File, Program: program, Backups: dir.State("crontab-backups"), Ahead: ahead})
			target := reconcile.Target{Host: host, Executor: &tick.Ticker{Clock: call.Clock}, Unpinned: err}
			target.Send = func(ctx context.Context, to adapters.Delivery, message string) error {
				return sender.Now(ctx, config, to, message)
			}
			if place.IsUserCrontab() {
				target.BeginListing = ahead.Begin
			}
			return target
		}
		options, err := gatewayOptions(call, config, place, readOnly)
		// The token of a new gateway, in the file or the variable that held the old one's, is not for the old address.
		if config.Host == workspace.OpenClaw && !place.SameHost(here) && place.TokenDigest != tokenDigest(options.Token) {
			err = errors.New("its token is no longer at hand, so it was not contacted; remove them there by hand")
		}
		host := openclaw.New(options)
		opened = append(opened, host)
		target := reconcile.Target{Host: host, Executor: host, Send: host.Send, CheckHeartbeat: host.CheckHeartbeat, Transport: host.Transport}
		if err != nil {
			target.Host = unreachable{host, err}
		}
		return target
	}
	closeHosts = func() {
		for _, host := range opened {
			_ = host.Close() // every answer is already in
		}
	}
	return &reconcile.Reconciler{Config: config, Place: here, Open: openPlace, Clock: call.Clock}, closeHosts, nil
}

func gatewayOptions(call *cli.Call, config *workspace.Config, place workspace.Place, readOnly bool) (options openclaw.Options, err error) {
	gateway := place.OpenClaw
	options = openclaw.Options{
		Command: gateway.Command, URL: gateway.URL, Path: config.Path, Progress: call.Progress,
		DeviceFile: config.Dir.State("openclaw-device.json"), ReadOnly: readOnly,
	}
	if gateway.TokenFile != "" {
		if options.Token, err = safefile.ReadSecret(gateway.TokenFile); err != nil {
			err = fmt.Errorf("openclaw.token_file: %w", err)
		}
	}
	return options, err
}

// tokenDigest tells tokens apart without keeping one.
func tokenDigest(fromFile string) string {
	sum := sha256.Sum256([]byte(cmp.Or(fromFile, os.Getenv("OPENCLAW_GATEWAY_TOKEN"))))
	return hex.EncodeToString(sum[:4])
}

func wasAppliedTo(dir workspace.Dir, file string) bool {
	return slices.ContainsFunc(dir.LastApply().Places, func(p workspace.Place) bool { return p.File == file })
}

// unreachable is a host that can still judge jobs offline, as `validate` must on a machine without the token.
type unreachable struct {
	adapters.Host
	err error
}

func (u unreachable) List(context.Context, string) (adapters.Listing, error) {
	return adapters.Listing{}, u.err
}
