package config

import "keeptime/internal/base/yamlfile"

// readFormerNames reads `renamed_from`: one name, or a list of them.
func readFormerNames(v yamlfile.Value) (names []string) {
	for _, item := range v.List() {
		name, err := ParseName(item.Text())
		if item.Check(err) && name == ReminderName {
			item.Failf("%s is the reminder, which cannot be renamed", name)
		}
		names = append(names, name)
	}
	return names
}

// formerNames has, for each name under a `renamed_from`, the job that claims it.
type formerNames map[string]string

// claim refuses a former name that is still among the jobs, or that has been claimed before.
func (f formerNames) claim(job Job, v yamlfile.Value, jobs yamlfile.Mapping) {
	for _, name := range job.RenamedFrom {
		switch {
		case name == "": // readFormerNames has reported it
		case jobs.Has(name):
			v.Failf("renamed_from names %s, which is still declared; remove one of the two", name)
		case f[name] != "":
			v.Failf("renamed_from names %s, which %s already claims; remove it from one of the two jobs", name, f[name])
		}
		f[name] = job.Name
	}
}
