package config

import (
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/schedule"
)

var (
	jobName = word.described(ref("name")).readBy(func(in input) string { return yamlfile.Read(in.Value, "", ParseName) })
	// A lock is a file, and some file systems ignore letter case.
	lockName = jobName.readBy(func(in input) string {
		name := strings.ToLower(jobName.read(in))
		if name == "true" || name == "false" {
			in.Failf("must name what the jobs share, as in `lock: disk`; a job never overlaps itself, even with no `lock`")
		}
		return name
	})
	// slotKeys mean nothing for a job with `after`, which has no slots.
	slotKeys = []string{"jitter", "catch_up"}
)

// checkAfter records what is wrong with one job's `after`, without looking at the other jobs.
func checkAfter(m yamlfile.Mapping, job Job) {
	if job.Cron != schedule.AfterJobs {
		return
	}
	if len(job.After) == 0 {
		m.Failf("names no job to follow; write `after: [NAME]`")
	}
	for _, key := range slotKeys {
		if !m.Get(key).Missing() {
			m.Get(key).Failf("means nothing beside `after`; remove it")
		}
	}
	if len(slices.Compact(slices.Sorted(slices.Values(job.After)))) < len(job.After) {
		m.Get("after").Failf("names a job twice; remove one")
	}
}

// checkChains records a problem for each name under an `after` that is no job's, and for each cycle.
func (c *Config) checkChains() {
	after := map[string][]string{}
	for _, jobs := range [][]Job{c.Jobs, c.Elsewhere} {
		for i := range jobs {
			if len(jobs[i].After) > 0 {
				after[jobs[i].Name()] = jobs[i].After
			}
		}
	}
	// visit goes from a job up to those that it follows. path holds the jobs that it has come through.
	var visit func(name string, path []string)
	visit = func(name string, path []string) {
		earlier := after[name]
		delete(after, name) // each job is looked at once
		path = append(path, name)
		for _, other := range earlier {
			fail := c.jobs.Get(name).Mapping().WithFallback(c.defaults).Get("after").Failf
			switch i := slices.Index(path, other); {
			case i >= 0:
				fail("makes a cycle, in which no job can be first: %s after %s", strings.Join(path[i:], " after "), other)
			case !c.jobs.Has(other):
				fail("there is no job named %s%s", other, c.hintFor(other))
			default:
				visit(other, path)
			}
		}
	}
	for _, name := range c.jobNames {
		visit(name, nil)
	}
}

// hintFor says which job a name that is no job's may stand for, or is "".
func (c *Config) hintFor(name string) string {
	if key, wasRenamed := c.Successors()[c.Prefix()+name]; wasRenamed {
		return "; it has been renamed to " + c.NameOf(key)
	}
	if nearest := text.Nearest(name, c.jobNames); nearest != "" {
		return "; did you mean " + nearest + "?"
	}
	return ""
}
