package config

import "keeptime/internal/base/yamlfile"

var formerName = word.readBy(func(in input) string {
	name, err := ParseName(in.Text())
	if in.Check(err) && name == ReminderName {
		in.Failf("%s is the reminder, which cannot be renamed", name)
	}
	return name
})

// formerNames has, for each name under a `renamed_from`, the job that claims it.
type formerNames map[string]string

// claim refuses a former name that is still among the jobs, or that has been claimed before.
func (f formerNames) claim(job Job, v yamlfile.Value, jobs yamlfile.Mapping) {
	for _, name := range job.RenamedFrom {
		switch {
		case jobs.Has(name):
			v.Failf("renamed_from names %s, which is still declared; remove one of the two", name)
		case f[name] != "":
			v.Failf("renamed_from names %s, which %s already claims; remove it from one of the two jobs", name, f[name])
		}
		f[name] = job.Name()
	}
}

// Successors has, for each former key of a job, its present one.
func (c *Config) Successors() map[string]string {
	successors := map[string]string{}
	for i := range c.Jobs {
		for _, name := range c.Jobs[i].RenamedFrom {
			successors[c.Prefix()+name] = c.Jobs[i].Key
		}
	}
	return successors
}
