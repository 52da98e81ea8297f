// Package crontab keeps jobs in the user's crontab, or in a crontab file.
package crontab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/child"
	"keeptime/internal/base/safefile"
	"keeptime/internal/tick/args"
)

const (
	keptBackups = 10
	sizeLimit   = 16 << 20
)

// Options configure a Host.
type Options struct {
	File    string // "" is the user's crontab
	Program string // the absolute path of the reconcile program that the lines call
	Backups string // the folder for the last ten crontabs; "" keeps none
}

// Host is a crontab. It serves one goroutine at a time.
type Host struct {
	options  Options
	source   source
	listed   table // as it was last read
	isListed bool  // and Keeptime has not written since
	// Which cron runs is found out once, since that takes a file of every process, and a child process.
	daemons     func() (found []daemon, complete bool)
	dialectOnce sync.Once
	cron        dialect
}

// source is where the text of a crontab lives.
type source interface {
	name() string
	read(ctx context.Context) (string, error)
	// dialect is that of the cron that reads the text, as far as that can be told.
	dialect(ctx context.Context, running []daemon) dialect
	lock(ctx context.Context) (unlock func(), err error)
	// edit replaces the text with what change makes of it, calling change again if the text changes meanwhile.
	edit(ctx context.Context, change func(old string) (string, error)) error
}

var errWindows = errors.New("there is no crontab host on Windows; set `host: openclaw` in keeptime.yaml")

// New returns the host. It reads nothing yet.
func New(options Options) *Host {
	host := &Host{options: options, source: file(options.File), daemons: sync.OnceValues(findDaemons)}
	if options.File == "" {
		host.source = &user{}
	}
	return host
}

// Info implements adapters.Host.
func (h *Host) Info() adapters.Info { return adapters.Info{Name: h.source.name(), CanMail: true} }

// Normalize implements adapters.Host.
func (h *Host) Normalize(job adapters.Job) (adapters.Job, error) {
	switch program := h.options.Program; {
	case runtime.GOOS == "windows":
		return job, errWindows
	case job.Prompt != "":
		return job, errors.New("a `prompt` job is an agent turn, which crontab cannot run; give it a `command`, or set `host: openclaw`")
	case !filepath.IsAbs(program) || !isReconcile(program) || args.Escape(program) != program:
		return job, fmt.Errorf("a crontab line cannot call %q; install reconcile under a plain absolute path", program)
	}
	job, err := args.Normalize(job)
	if err == nil {
		_, err = renderLine(h.options.Program, job)
	}
	return job, err
}

// List implements adapters.Host. Meanwhile it finds out what Inspect and Foreign will need to know about the cron.
func (h *Host) List(ctx context.Context, prefix string) (adapters.Listing, error) {
	var meanwhile sync.WaitGroup
	defer meanwhile.Wait()
	if h.options.File == "" {
		meanwhile.Go(func() { h.daemons() })
	}
	if err := h.read(ctx); err != nil {
		return adapters.Listing{}, err
	}
	if h.listed.hasForeignJob() {
		meanwhile.Go(func() { h.dialect(ctx) })
	}
	return h.listed.list(prefix, h.options.Program, func() flaws { return h.dialect(ctx).flaws }), nil
}

func (h *Host) read(ctx context.Context) error {
	if runtime.GOOS == "windows" {
		return errWindows
	}
	content, err := h.source.read(ctx)
	h.listed, h.isListed = parseTable(content), err == nil
	return err
}

// Inspect implements adapters.Host.
func (h *Host) Inspect(_ context.Context, jobs []adapters.Job) (adapters.Findings, error) {
	hasSendmail := child.LookIn([]string{"/usr/sbin", "/usr/lib", "/usr/bin"}, "sendmail") != "" // every cron hands its mail to that
	found := adapters.Findings{Mails: hasSendmail, Muted: map[string]bool{}}
	ours, needsDaemon := h.listed.ownLines(), false
	for _, job := range jobs {
		env := h.listed.envAtEnd // where a new line would go
		if l, installed := ours[lineID(job.Key, 1)]; installed {
			env, needsDaemon = l.env, needsDaemon || !job.Disabled
		}
		if to, isSet := env["MAILTO"]; isSet && to == "" {
			found.Muted[job.Key] = true
		}
	}
	if needsDaemon && h.options.File == "" && h.noDaemonRuns() {
		found.Warnings = []string{"no cron daemon is running, so no job will start; start cron"}
	}
	return found, nil
}

// Apply implements adapters.Host. It makes all of the changes or none, to the crontab as it is now, so whatever
// others have written since List is kept.
func (h *Host) Apply(ctx context.Context, changes []adapters.Change) (int, error) {
	if len(changes) == 0 {
		return 0, nil
	}
	if err := h.rewrite(ctx, func(t table) (string, error) { return t.edit(changes, h.options.Program) }); err != nil {
		return 0, err
	}
	return len(changes), nil
}

// rewrite replaces the crontab with what change makes of it, under the lock and after a backup.
func (h *Host) rewrite(ctx context.Context, change func(table) (string, error)) error {
	h.isListed = false
	unlock, err := h.source.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return h.source.edit(ctx, func(old string) (string, error) {
		content, err := change(parseTable(old))
		if err != nil {
			return "", err
		}
		return content, h.backUp(old)
	})
}

func (h *Host) backUp(content string) error {
	folder := h.options.Backups
	if folder == "" || content == "" {
		return nil
	}
	files, _ := os.ReadDir(folder) // sorted by name, and so by time
	var backups []string
	for _, file := range files {
		if filepath.Ext(file.Name()) == ".crontab" {
			backups = append(backups, filepath.Join(folder, file.Name()))
		}
	}
	// An install that keeps failing must not push the older backups out with copies of one.
	if len(backups) > 0 {
		if newest, err := safefile.Read(backups[len(backups)-1], sizeLimit); err == nil && string(newest) == content {
			return nil
		}
	}
	name := time.Now().UTC().Format("20060102T150405.000000Z") + ".crontab"
	if err := safefile.Write(filepath.Join(folder, name), []byte(content)); err != nil {
		return fmt.Errorf("the crontab is unchanged, for want of a backup: %w", err)
	}
	for _, old := range backups[:max(0, len(backups)+1-keptBackups)] {
		_ = os.Remove(old) // one backup too many does no harm
	}
	return nil
}
