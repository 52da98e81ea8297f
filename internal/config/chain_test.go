package config

import (
	"strings"
	"testing"
)

func TestReadingAChain(t *testing.T) {
	for _, c := range []struct{ defaults, jobs, want string }{
		{"every: 1h, jitter: 1m, catch_up: 1h", "a: {after: b, lock: DB}, b: {}", "after=b timeout=none lock=db background=keep"},
		{"", "a: {after: [b, c]}, b: {after: d}, c: {after: d}, d: {every: 1h}", "after=b,c timeout=none background=keep"},
		{"", "a: {after: a}", "cycle, in which no job can be first: a after a"},
		{"", "a: {after: b}, b: {after: c}, c: {after: b}", "first: b after c after b"},
		{"", "a: {after: old}, b: {every: 1h, renamed_from: old}", "no job named old; it has been renamed to b"},
		{"", "a: {after: []}", "names no job"},
		{"", "a: {cron: '@after'}", "names no job"},
		{"", "a: {after: [b, b]}, b: {every: 1h}", "twice"},
		{"", "a: {after: b, every: 1h}, b: {every: 1h}", "cannot stand beside every"},
		{"", "a: {after: b, jitter: 1m}, b: {every: 1h}", "means nothing beside `after`"},
		{"", "a: {every: 1h, lock: ../x}", "a name has"},
		{"", "a: {every: 1h, lock: false}", "must name what the jobs share"},
	} {
		_, job, err := readOne(t, "defaults: {command: date, "+c.defaults+"}\njobs: {"+c.jobs+"}")
		if err != nil && !strings.Contains(err.Error(), c.want) || err == nil && used(job) != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.jobs, used(job), err, c.want)
		}
	}
}
