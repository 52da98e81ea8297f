package page

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/runlog"
	"keeptime/internal/schedule"
)

// LargestFile is the most bytes that are read of one machine's file.
const LargestFile = 64 << 20

// Machine is what a page shows of one `status --json`. An earlier release wrote only some of it.
type Machine struct {
	Name                     string `json:"machine"`
	Host                     string
	Zone                     string `json:"timezone"`
	Made                     time.Time
	StaleAt                  time.Time `json:"stale_at"`
	Errors, Warnings, Unread []string
	Jobs                     []job
	Obligations              []obligation
	Unscheduled              string
	Messages                 []message
	Peaks                    map[string][]int `json:"most_at_once"`
}

type job struct {
	Name, Description, Schedule string
	Zone                        string `json:"timezone"`
	After                       []string
	WaitingFor                  []string      `json:"waiting_for"`
	NextRun                     time.Time     `json:"next_run"`
	Single                      string        `json:"single_run"`
	LastRun                     *adapters.Run `json:"last_run"`
	LastFailure                 *adapters.Run `json:"last_failure"`
	LastSuccess                 time.Time     `json:"last_success"`
	InSync                      bool          `json:"in_sync"`
	Sync                        string
	Troubles                    []string
	Paused, Disabled            bool
	PausedUntil                 time.Time `json:"paused_until"`
	MutedUntil                  time.Time `json:"muted_until"`
	Acknowledged, Flapping      bool
	Unusual                     string `json:"unusual_duration"`
	UsualMS                     int64  `json:"usual_duration_ms"`
	Recent                      []adapters.Outcome
	History                     runlog.Summary

	id       markup // of its element
	depth    int    // how many jobs come before it in its chain
	isHeldUp bool   // it waits for a job that is failing, is switched off or is held up
}

type obligation struct {
	Name, Message, Project, Condition, When, Failure string
	NextEval                                         string    `json:"next_eval"`
	NextFiring                                       time.Time `json:"next_firing"`
	Pending                                          bool      `json:"pending_approval"`
}

type message struct {
	Name, Job, Channel, Text, Error string
	Queued                          time.Time
}

// ReadFile reads the saved output of `status --json`. With an error, it returns a machine that shows that error.
// The file's name and time stand in for those that it does not give.
func ReadFile(path string) (Machine, error) {
	m, err := decodeFile(path)
	if err != nil {
		m = Machine{Errors: []string{strings.ReplaceAll(err.Error(), path, filepath.Base(path))}}
	}
	m.Name = cmp.Or(text.OneLine(m.Name), strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	if info, statErr := os.Stat(path); statErr == nil && m.Made.IsZero() {
		m.Made = info.ModTime()
	}
	if m.StaleAt.IsZero() && !m.Made.IsZero() {
		m.StaleAt = m.Made.Add(usualLife)
	}
	return m, err
}

func decodeFile(path string) (m Machine, err error) {
	data, err := safefile.Read(path, LargestFile)
	if err != nil {
		return m, err
	}
	content, _, err := text.Decode(data)
	if err == nil {
		err = safefile.DecodeJSON([]byte(content), &m)
	}
	switch {
	case err != nil:
	case m.Jobs == nil && len(m.Errors) == 0:
		err = errors.New("it lists no jobs")
	case len(m.Jobs) > 0 && (m.Jobs[0].Name == "" || m.Jobs[0].Sync == ""):
		err = errors.New("its jobs have no name or state")
	}
	if err != nil {
		return m, fmt.Errorf("%s is not the output of `reconcile status --json`: %w", path, err)
	}
	return m, nil
}

// usualLife is how long a page or a machine's file stays fresh, if nothing says how often it is made.
const usualLife = 2 * time.Hour

// StaleAt is when something that the job writes now is out of date: when its next run is well overdue. The job may be
// the zero one.
func StaleAt(refresher adapters.Job, now time.Time) time.Time {
	const grace = 20 * time.Minute
	if slots, err := schedule.Parse(refresher.Cron, refresher.Zone); err == nil {
		if next := slots.Next(now); !next.IsZero() {
			return next.Add(refresher.Jitter + grace)
		}
	}
	return now.Add(usualLife)
}

// inChainOrder returns the jobs with each one after the last of those that it follows.
func inChainOrder(jobs []job) []job {
	known, followers := map[string]bool{}, map[string][]int{}
	for _, j := range jobs {
		known[j.Name] = true
	}
	var first, rest []int
	for i, j := range jobs {
		if n := len(j.After); n > 0 && known[j.After[n-1]] {
			followers[j.After[n-1]], rest = append(followers[j.After[n-1]], i), append(rest, i)
		} else {
			first = append(first, i)
		}
	}
	ordered, isPlaced := make([]job, 0, len(jobs)), make([]bool, len(jobs))
	var place func(indexes []int, depth int)
	place = func(indexes []int, depth int) {
		for _, i := range indexes {
			if j := jobs[i]; !isPlaced[i] {
				isPlaced[i], j.depth = true, depth
				ordered = append(ordered, j)
				place(followers[j.Name], depth+1)
			}
		}
	}
	place(append(first, rest...), 0) // only a cycle leaves any of the rest
	return ordered
}

// markHeldUp finds the jobs that are held up.
func markHeldUp(jobs []job) {
	stops := map[string]bool{}
	for _, j := range jobs {
		stops[j.Name] = j.Paused || j.Disabled || j.condition() == failing
	}
	for found := true; found; {
		found = false
		for i, j := range jobs {
			if !j.isHeldUp && slices.ContainsFunc(j.WaitingFor, func(name string) bool { return stops[name] }) {
				jobs[i].isHeldUp, stops[j.Name], found = true, true, true
			}
		}
	}
}
