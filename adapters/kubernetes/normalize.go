package kubernetes

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/schedule"
	"keeptime/internal/tick/args"
	"keeptime/internal/workspace"
)

// nativeRetryWait is Kubernetes' own wait before the first retry. It cannot be changed.
const nativeRetryWait = 10 * time.Second

// Normalize implements adapters.Host.
func (c *cluster) Normalize(job adapters.Job) (adapters.Job, error) {
	jitter := job.Jitter
	job, err := args.Normalize(job)
	if err != nil {
		return job, err
	}
	if jitter > 0 && c.volume == "" {
		return job, needsVolume("`jitter`")
	}
	job.Container.Image = cmp.Or(job.Container.Image, c.image)
	job.Unlimited = job.Timeout == 0
	if err := checkContainer(job.Container); err != nil {
		return job, err
	}
	_, err = c.scheduleOf(job)
	_, userErr := c.accountOf(job)
	return job, cmp.Or(c.settingsErr, c.checkKeys(job), err, userErr)
}

// checkKeys says which of a job's keys the cluster cannot honour.
func (c *cluster) checkKeys(job adapters.Job) error {
	switch {
	case len(job.Command) == 0:
		return errors.New("it needs a `command`")
	case job.MailOutput:
		return errors.New("Kubernetes sends no mail, so it cannot do `mail: output`; use `deliver`")
	case job.KeepBackground:
		return errors.New("a container ends with its command, so Kubernetes cannot do `background: keep`")
	case c.volume == "":
		return checkNative(job)
	case !isName(c.volume):
		return fmt.Errorf("kubernetes.volume: %q %s", c.volume, notAName)
	case !path.IsAbs(job.Workspace) || !utf8.ValidString(job.Workspace):
		return fmt.Errorf("a Pod cannot mount kubernetes.volume at %q, the workspace's path; apply from a path that Linux can have", job.Workspace)
	}
	return nil
}

// checkNative refuses what only `reconcile tick` can do.
func checkNative(job adapters.Job) error {
	runners := []workspace.Program{workspace.Heartbeat, workspace.Obligations, workspace.Pulse, workspace.Remind}
	if slices.Contains(runners, workspace.Program(job.Command[0])) {
		return needsVolume("the runner " + job.Command[0])
	}
	if keys := keysNeedingTick(job); len(keys) > 0 {
		return needsVolume("`" + strings.Join(keys, "`, `") + "`")
	}
	if job.Dir != "" && job.Dir != job.Workspace && !path.IsAbs(job.Dir) { // on Windows, even `dir: /app` gets a drive
		return fmt.Errorf("`dir` stands for %s, which is no folder that a container can have; remove `dir`, and change folder in the command", job.Dir)
	}
	words := slices.Concat(job.Command, []string{job.Dir}, slices.Collect(maps.Values(job.Env)))
	if !utf8.ValidString(strings.Join(words, " ")) {
		return needsVolume("text that is not UTF-8")
	}
	return nil
}

// keysNeedingTick returns the keys of a job that Kubernetes has nothing for.
func keysNeedingTick(job adapters.Job) (keys []string) {
	job.Retries, job.KillAfter, job.NoAlert, job.AlertAfter = 0, 0, false, 0 // it has these, or they ask for nothing
	if job.RetryWait == nativeRetryWait {
		job.RetryWait = 0
	}
	if job.Delivery != (adapters.Delivery{}) {
		keys = append(keys, "deliver")
	}
	for _, key := range config.KeysNeeding(config.Tick, job) {
		key, _, _ = strings.Cut(key, ".")
		keys = slices.Compact(append(keys, key))
	}
	if job.Stdin != "" {
		keys = append(keys, "stdin")
	}
	if job.Offset > 0 {
		keys = append(keys, "jitter")
	}
	return keys
}

func needsVolume(what string) error {
	return fmt.Errorf("for %s, Kubernetes needs kubernetes.volume: a claim that holds the workspace", what)
}

func checkContainer(c adapters.Container) error {
	if c.Image == "" {
		return errors.New("it has no image; set kubernetes.image, or the job's `image`")
	}
	if strings.ContainsAny(c.Image, " \t\n") {
		return fmt.Errorf("image: %q has white space", c.Image)
	}
	if c.ServiceAccount != "" && !isName(c.ServiceAccount) {
		return fmt.Errorf("service_account: %q %s", c.ServiceAccount, notAName)
	}
	for _, secret := range c.Secrets {
		if !isName(secret) {
			return fmt.Errorf("secrets: %q %s", secret, notAName)
		}
	}
	for _, amounts := range []map[string]string{c.Requests, c.Limits} {
		for _, name := range slices.Sorted(maps.Keys(amounts)) {
			if thousandths(amounts[name]) < 0 {
				return fmt.Errorf("resources: %q is no amount of %s; write one such as 2, 0.5, 250m or 512Mi", amounts[name], name)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Requests)) {
		if limit, ok := c.Limits[name]; ok && thousandths(c.Requests[name]) > thousandths(limit) {
			return fmt.Errorf("resources: the request for %s is above its limit", name)
		}
	}
	return nil
}

const notAName = "is not a name in Kubernetes, which has lower-case letters, digits, - and ."

func isName(s string) bool {
	return s != "" && strings.Trim(s, "-.") == s && strings.Trim(s, "abcdefghijklmnopqrstuvwxyz0123456789-.") == ""
}

var amountUnits = map[string]float64{
	"m": 1e-3, "": 1, "k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12, "P": 1e15, "E": 1e18,
	"Ki": 1 << 10, "Mi": 1 << 20, "Gi": 1 << 30, "Ti": 1 << 40, "Pi": 1 << 50, "Ei": 1 << 60,
}

var amountForm = text.Pattern(`^([\d.]+)(?:([eE][-+]?\d\d?)|([a-zA-Z]*))$`)

// thousandths returns an amount in the smallest unit that Kubernetes keeps, or -1 if it is no such amount.
func thousandths(amount string) float64 {
	parts := amountForm().FindStringSubmatch(amount)
	if parts == nil {
		return -1
	}
	number, err := strconv.ParseFloat(parts[1]+parts[2], 64)
	unit, known := amountUnits[parts[3]]
	value := number * unit * 1000
	if err != nil || !known || math.Abs(value-math.Round(value)) > 0.01 { // more than an error of rounding
		return -1
	}
	return math.Round(value)
}

// sameAmount compares two amounts as numbers, because the server respells them: 0.5 as 500m.
func sameAmount(a, b string) bool { return thousandths(a) >= 0 && thousandths(a) == thousandths(b) }

// scheduleOf returns the CronJob's schedule, or why there can be none.
func (c *cluster) scheduleOf(job adapters.Job) (timing, error) {
	slots, err := schedule.Parse(job.Cron, job.Zone)
	switch {
	case err != nil:
		return timing{}, err
	case slots.Cron.AtBoot():
		return timing{}, errors.New("a cluster does not boot, so Kubernetes cannot do @reboot")
	case c.volume != "":
		return wakeTiming(job, slots)
	}
	return nativeTiming(slots)
}
