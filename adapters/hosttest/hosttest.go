// Package hosttest is the conformance suite for an adapters.Host and its adapters.Executor. It also has Memory, a host
// for tests that need no real scheduler.
package hosttest

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"keeptime/adapters"
)

// Subject is a host under test, with functions that inspect and edit it without going through the adapter.
type Subject struct {
	Host adapters.Host
	// Agent is the middle part of every key, and Delivery a destination that the host accepts.
	Agent    string
	Delivery adapters.Delivery
	// Foreign describes everything on the host that the suite did not install. It must hold something.
	Foreign func(t *testing.T) string
	// Tamper disables the job by hand, and changes something else about it.
	Tamper func(t *testing.T, job adapters.Installed)
	// Duplicate makes a second job with the same key. It is nil if the host has no way to.
	Duplicate func(t *testing.T, job adapters.Installed)
	// Executor runs the host's jobs. If it is nil, the suite uses Host if that is an Executor, and otherwise runs no job.
	// The job that is run needs /bin/sh, and a temporary folder of this machine.
	Executor adapters.Executor
	// Supervises is true of a host that keeps, or else refuses, the fields of adapters.Job from Description to Native.
	Supervises bool
	// Containers is that of the host's adapters.Kind.
	Containers bool
}

// AwkwardArguments break naive quoting, in cron or in a shell.
var AwkwardArguments = []string{
	"100%", "%F", `a\b`, `a\\b`, `a\%b`, `ends\`, "it's", `say "hi"`, "two  words", "# hash", "$HOME", "`id`", "", "!!",
	"*", "a;b|c&d>e", "naïve 時計", "line\nbreak", "tab\tcr\r", "{newline}", "--", "--json", "=x", "~",
}

// Run takes the subject through one life of a few jobs. Each step builds on the one before.
func Run(t *testing.T, subject Subject) {
	s := suite{Subject: subject, prefix: "hosttest:" + subject.Agent + ":"}
	foreign := s.Foreign(t)
	if foreign == "" {
		t.Fatal("the subject holds nothing foreign, so the suite could not show that it is left alone")
	}
	plain := s.job("plain")
	full := s.job("full")
	full.Cron, full.Zone = "30 2 * jan-jun mon-fri", "America/New_York"
	full.Command = append([]string{"/bin/echo"}, AwkwardArguments...)
	full.Dir, full.Env = "/tmp", map[string]string{"MODE": "50% 'full'"}
	full.CatchUp, full.Delivery = 6*time.Hour, s.Delivery
	neighbour := s.job("plain")
	neighbour.Key = "hosttest2:" + s.Agent + ":plain"

	s.step(t, "create", func(t *testing.T) {
		s.expect(t)
		s.apply(t, s.create(t, full), s.create(t, plain), s.create(t, neighbour))
		s.expect(t, full, plain)
	})
	s.step(t, "update every field in place", func(t *testing.T) {
		before := s.jobs
		full.Key, plain.Key = plain.Key, full.Key
		plain.Workspace, plain.Timeout, plain.Disabled = "/moved/work space", 90*time.Second, true
		s.apply(t, s.update(t, before[0], plain), s.update(t, before[1], full))
		s.expect(t, plain, full)
		if s.jobs[0].ID != before[0].ID || s.jobs[1].ID != before[1].ID {
			t.Errorf("an update replaced a job: %+v became %+v", before, s.jobs)
		}
	})
	s.step(t, "refuse a stale write, then repair the edit", func(t *testing.T) {
		seen := s.jobs[1]
		s.Tamper(t, seen)
		plain.Disabled = false
		if _, err := s.Host.Apply(t.Context(), []adapters.Change{s.update(t, seen, full)}); !errors.Is(err, adapters.ErrStale) {
			t.Errorf("updating a job that changed after the listing gave %v, want ErrStale", err)
		}
		edited := s.list(t, s.prefix)
		if len(edited) != 2 || !edited[1].Disabled || len(edited[1].Deviations) == 0 {
			t.Fatalf("the listing does not show the edit: %+v", edited)
		}
		s.apply(t, s.update(t, edited[0], plain), s.update(t, edited[1], full))
		s.expect(t, plain, full)
	})
	if s.Duplicate != nil {
		s.step(t, "remove one of two duplicates", func(t *testing.T) {
			s.Duplicate(t, s.jobs[0])
			duplicates := s.list(t, s.prefix)
			if len(duplicates) != 3 || duplicates[0].ID == duplicates[1].ID {
				t.Fatalf("the listing does not tell the duplicates apart: %+v", duplicates)
			}
			s.apply(t, remove(duplicates[1]))
			s.expect(t, plain, full)
		})
	}
	s.step(t, "keep every field of a job", s.keepsEveryField)
	if executor := s.executor(); executor != nil {
		s.step(t, "run a job and remember the runs", func(t *testing.T) { s.runsJobs(t, executor) })
	}
	s.step(t, "remove", func(t *testing.T) {
		s.apply(t, remove(s.jobs[0]), remove(s.jobs[1]))
		s.expect(t)
		left := s.list(t, "hosttest2:"+s.Agent+":")
		if len(left) != 1 {
			t.Fatalf("the neighbouring namespace holds %+v, want its one job", left)
		}
		s.apply(t, remove(left[0]))
		if diff := cmp.Diff(foreign, s.Foreign(t)); diff != "" {
			t.Errorf("foreign content changed:\n%s", diff)
		}
	})
}

type suite struct {
	Subject
	prefix string
	jobs   []adapters.Installed // as of the last expect, sorted by key
}

// step runs a subtest, and ends the suite if it fails, because later steps depend on it.
func (s *suite) step(t *testing.T, name string, run func(*testing.T)) {
	if !t.Run(name, run) {
		t.FailNow()
	}
}

func (s *suite) job(name string) adapters.Job {
	return adapters.Job{
		Key: s.prefix + name, Workspace: "/srv/workspace", Dir: "/srv/workspace", Cron: "0 * * * *", Zone: "UTC",
		Command: []string{"/bin/true"}, Timeout: 10 * time.Minute,
	}
}

func (s *suite) normalize(t *testing.T, job adapters.Job) adapters.Job {
	t.Helper()
	job, err := s.Host.Normalize(job)
	if err != nil {
		t.Fatal(err)
	}
	return job
}

func (s *suite) create(t *testing.T, job adapters.Job) adapters.Change {
	return adapters.Change{Action: adapters.Create, Key: job.Key, New: s.normalize(t, job)}
}

func (s *suite) update(t *testing.T, old adapters.Installed, job adapters.Job) adapters.Change {
	return adapters.Change{Action: adapters.Update, Key: job.Key, Old: old, New: s.normalize(t, job)}
}

func remove(old adapters.Installed) adapters.Change {
	return adapters.Change{Action: adapters.Remove, Key: old.Key, Old: old}
}

func (s *suite) apply(t *testing.T, changes ...adapters.Change) {
	t.Helper()
	if done, err := s.Host.Apply(t.Context(), changes); err != nil || done != len(changes) {
		t.Fatalf("made %d of %d changes: %v", done, len(changes), err)
	}
}

func (s *suite) list(t *testing.T, prefix string) []adapters.Installed {
	t.Helper()
	listing, err := s.Host.List(t.Context(), prefix)
	if err != nil {
		t.Fatal(err)
	}
	slices.SortStableFunc(listing.Jobs, func(a, b adapters.Installed) int { return strings.Compare(a.Key, b.Key) })
	return listing.Jobs
}

// expect checks that the host lists exactly these jobs, given in key order, and no deviations.
func (s *suite) expect(t *testing.T, jobs ...adapters.Job) {
	t.Helper()
	var want []adapters.Installed
	for _, job := range jobs {
		want = append(want, adapters.Installed{Job: s.normalize(t, job)})
	}
	s.jobs = s.list(t, s.prefix)
	ignore := cmpopts.IgnoreFields(adapters.Installed{}, "ID", "Revision", "Launcher", "HostVariables")
	if diff := cmp.Diff(want, s.jobs, cmpopts.EquateEmpty(), ignore); diff != "" {
		t.Fatalf("the host holds other jobs than were applied (-want +got):\n%s", diff)
	}
}
