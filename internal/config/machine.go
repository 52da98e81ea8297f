package config

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"keeptime/internal/base/yamlfile"
)

var machineName = sync.OnceValues(os.Hostname)

var machinePattern = word.readBy(func(in input) string {
	pattern := in.Text()
	if _, err := path.Match(pattern, ""); err != nil || pattern == "" || strings.Trim(pattern, letters+digits+"._-*?[]^") != "" {
		in.Failf("must be a host name, or a pattern such as web-*; write several as a list")
	}
	return pattern
})

// isFor reports whether a job is for the machine with this host name.
func (j Job) isFor(hostname string) bool {
	full := strings.ToLower(hostname)
	short, _, _ := strings.Cut(full, ".")
	return len(j.OnlyOn) == 0 || slices.ContainsFunc(j.OnlyOn, func(pattern string) bool {
		matchesFull, _ := path.Match(strings.ToLower(pattern), full) // the pattern has been checked
		matchesShort, _ := path.Match(strings.ToLower(pattern), short)
		return matchesFull || matchesShort
	})
}

// addJob adds a job to Jobs, or to Elsewhere if it is for other machines.
func (c *Config) addJob(job Job, v yamlfile.Value) {
	hostname, err := machineName()
	if err != nil && len(job.OnlyOn) > 0 { // a guess could remove the job
		v.Check(errors.Join(errors.New("`only_on` needs this machine's name"), err))
	}
	if job.isFor(hostname) {
		c.Jobs = append(c.Jobs, job)
	} else {
		c.Elsewhere = append(c.Elsewhere, job)
	}
}

// WhyAbsent explains that the job with this name is for other machines. For any other name it returns "".
func (c *Config) WhyAbsent(name string) string {
	for _, job := range c.Elsewhere {
		if job.Name() == name {
			hostname, _ := machineName() // addJob has reported a failure
			return fmt.Sprintf("%s is not for this machine, %s: it has `only_on: %s`", name, hostname, strings.Join(job.OnlyOn, ", "))
		}
	}
	return ""
}
