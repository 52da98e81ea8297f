package main

import (
	"errors"
	"fmt"
	"math"
	"time"

	"keeptime/internal/cli"
	"keeptime/internal/english"
	"keeptime/internal/reconcile/control"
)

// selectionOf reads the flags of `logs` that choose among the runs.
func selectionOf(call *cli.Call, zone *time.Location) (which control.Selection, err error) {
	which = control.Selection{Limit: call.Int("limit"), Failed: call.Bool("failed")}
	if which.Limit < 1 {
		return which, errors.New("--limit must be at least 1")
	}
	if !call.IsSet("since") {
		return which, nil
	}
	if !call.IsSet("limit") {
		which.Limit = math.MaxInt
	}
	if which.Since, err = english.ParsePast(call.String("since"), call.Clock.Now().In(zone)); err != nil {
		return which, fmt.Errorf("--since: %w", err)
	}
	return which, nil
}
