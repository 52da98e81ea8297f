package alert

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/delivery"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// A digest is one message that lists all that is still broken. It is due when a failure has gone unmentioned for a day,
// or has outlasted a mute. It counts as a mention of every job in it, so the next one is at least a day away.

const (
	// ownRunFirst lets a daily job run before a bystander reminds of its failure of yesterday.
	ownRunFirst = 10 * time.Minute
	// mostDescribed is how many jobs a digest describes. It names them all.
	mostDescribed = 20
)

// entry is a job's record, with all else that decides whether a digest lists it.
type entry struct {
	key string
	told
	mute state.Mute
}

func (e entry) name() string { return adapters.Job{Key: e.key}.Name() }

func loadEntry(dir workspace.Dir, key string, now time.Time) entry {
	t, _ := load(state.FilesOf(dir, key))
	e := entry{key: key, told: t.withoutFuture(now)}
	if !e.isOpen() {
		return e
	}
	e.mute = state.MuteOf(dir, key, now)
	if pause, _ := state.PauseOf(dir, key); pause.Holds(now) { // the heartbeat reports one that cannot be read
		e.Open = openFailure{}
	}
	return e
}

func (e entry) isListed(now time.Time) bool { return e.isOpen() && e.Ack == nil && !e.mute.Holds(now) }

// isDue reports whether the job calls for a digest. The daily one comes later by delay.
func (e entry) isDue(now time.Time, delay time.Duration) bool {
	return e.isListed(now) && len(e.Open.To) > 0 && (e.wasMuted(e.mute) || isDayLater(e.Sent.Add(delay), now))
}

// CallsForDigest reports whether a digest is due on account of this job. It is cheap.
func CallsForDigest(queue delivery.Queue, key string) bool {
	now := queue.Clock.Now()
	return loadEntry(queue.Dir, key, now).isDue(now, 0)
}

// Digest queues the digest for each destination, if one is due. own is the key of the job whose tick this is, or "".
func Digest(ctx context.Context, queue delivery.Queue, own string) error {
	dir, now := queue.Dir, queue.Clock.Now()
	if len(listed(dir, own, now)) == 0 { // most calls end here, and so write nothing
		return nil
	}
	defer lock(ctx, state.FileAt(dir, "digest.lock"))()
	entries := listed(dir, own, now)
	cause := slices.IndexFunc(entries, func(e entry) bool {
		delay := ownRunFirst
		if e.key == own {
			delay = 0
		}
		// A reader who has yet to get the last word of it needs no reminder.
		isBehind := func(to adapters.Delivery) bool { return isWaiting(dir, e.key, to) || isWaiting(dir, "", to) }
		return e.isDue(now, delay) && (!e.Failing || slices.ContainsFunc(e.Open.To, func(to adapters.Delivery) bool { return !isBehind(to) }))
	})
	if cause < 0 {
		return nil
	}
	// The key keeps a digest from being queued twice, if this process is killed before it has recorded it.
	key := fmt.Sprintf("digest/%s/%d/%d", entries[cause].key, entries[cause].Sent.Unix(), entries[cause].mute.Until.Unix())
	zone := ReadersZone(adapters.Job{Workspace: string(dir), Zone: "UTC"})
	var problems []error
	for to, theirs := range byDestination(dir, entries) {
		if isWaiting(dir, "", to) && !slices.ContainsFunc(theirs, func(e entry) bool { return !e.Failing }) {
			continue // digests must not pile up for a destination that is down
		}
		safe, err := post(ctx, queue, delivery.Message{Key: key, Text: digestText(theirs, zone)}, []adapters.Delivery{to})
		if problems = append(problems, err); !safe {
			return errors.Join(problems...)
		}
	}
	for _, e := range entries {
		problems = append(problems, markListed(ctx, state.FilesOf(dir, e.key), now))
	}
	return errors.Join(problems...)
}

// listed returns the jobs that a digest would list now, in the order of their keys. It leaves out those that have been
// removed, disabled or given `alert: none`, since nothing keeps their records up to date.
func listed(dir workspace.Dir, own string, now time.Time) (entries []entry) {
	installed := state.LastApply(dir)
	keys := slices.Collect(maps.Keys(installed.Since))
	if own != "" {
		keys = append(keys, own)
	}
	declared := sync.OnceValue(func() *config.Config {
		cfg, _ := config.Load(dir) // nil while keeptime.yaml is half edited
		return cfg
	})
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		e := loadEntry(dir, key, now)
		if !e.isListed(now) || len(e.Open.To) == 0 {
			continue
		}
		if job, _ := declared().Job(key); key == own || !job.Disabled && !job.NoAlert && !slices.Contains(installed.Removed, key) {
			entries = append(entries, e)
		}
	}
	return entries
}

func byDestination(dir workspace.Dir, entries []entry) map[adapters.Delivery][]entry {
	lists := map[adapters.Delivery][]entry{}
	for _, e := range entries {
		for _, to := range readers(dir, e.Open.To) {
			lists[to] = append(lists[to], e)
		}
	}
	return lists
}

func markListed(ctx context.Context, files state.JobFiles, now time.Time) error {
	defer lock(ctx, files.AlertLock())()
	t := loadToChange(files)
	t.Failing, t.Sent = true, now // if it has recovered meanwhile, its next tick says so
	return save(files, t)
}

func digestText(entries []entry, zone *time.Location) string {
	var names, lines []string
	for i, e := range entries {
		names = append(names, e.name())
		since := "Failing since " + show(e.Open.Since, zone) + "."
		if e.Flapping {
			since = "It is flapping."
		}
		if i < mostDescribed {
			lines = append(lines, fmt.Sprintf("✗ %s %s %s", e.name(), e.Open.Summary, since))
		}
	}
	return text.Inert(fmt.Sprintf("Still failing%s: %s.\n%s\nMore: reconcile status. `reconcile ack NAME` leaves a job out until its next run.",
		onThisMachine(), strings.Join(names, ", "), strings.Join(lines, "\n")))
}
