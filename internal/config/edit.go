package config

import (
	"fmt"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/workspace"
)

// Entry is one job to be written under `jobs:`.
type Entry struct {
	Name string
	YAML yamlfile.Node
}

// ParseEntry reads an entry as if it stood in keeptime.yaml.
func (c *Config) ParseEntry(entry Entry) (Job, error) {
	source, err := yamlfile.Marshal(entry.YAML)
	if err != nil {
		return Job{}, err
	}
	document, err := yamlfile.Parse("its YAML", []byte(source))
	if err != nil {
		return Job{}, err
	}
	root := document.Root()
	job := c.readJob(entry.Name, root)
	return job, root.Err()
}

// Edit changes keeptime.yaml. Every line that the change does not touch stays as it is, comments included.
func Edit(d workspace.Dir, change func(root yamlfile.Mapping) error) error {
	return safefile.Edit(d.ConfigFile(), configLimit, func(old []byte) ([]byte, error) {
		return Edited(d, old, change)
	})
}

// Edited is Edit for content that is not in the file yet.
func Edited(d workspace.Dir, old []byte, change func(root yamlfile.Mapping) error) ([]byte, error) {
	document, err := yamlfile.Parse(d.ConfigFile(), old, quoteCron)
	if err != nil {
		return nil, err
	}
	if err := change(document.Own(yamlfile.Object()).Mapping()); err != nil {
		return nil, err
	}
	return document.Bytes()
}

// AddJobs appends entries to `jobs:`.
func AddJobs(d workspace.Dir, entries []Entry) error {
	if len(entries) == 0 {
		return nil
	}
	return Edit(d, func(root yamlfile.Mapping) error {
		jobs := root.Own("jobs", yamlfile.Object()).Mapping()
		for _, entry := range entries {
			if jobs.Has(entry.Name) {
				return fmt.Errorf("%s has just gained a job called %s; try again", d.ConfigFile(), entry.Name)
			}
			jobs.Set(entry.Name, entry.YAML)
		}
		return nil
	})
}
