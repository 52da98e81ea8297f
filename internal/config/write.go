package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/yamlfile"
)

// JobYAML writes a job as an entry of `jobs:` that declares exactly that job in this workspace. Where `defaults:` would
// change the job, the entry says otherwise. Only the default alert is left to apply, and only if keepAlert is set.
func (c *Config) JobYAML(imported adapters.Job, keepAlert bool) yamlfile.Node {
	job := &Job{Job: imported}
	keys := c.writeFields(Fields, job)
	if machine, err := os.Hostname(); err == nil && c.servesSeveralMachines() {
		keys = append(keys, yamlfile.Key("only_on", yamlfile.Plain(machine)))
	}
	has := func(key string) bool {
		return slices.ContainsFunc(keys, func(written yamlfile.Field) bool { return written.Key == key })
	}
	action := actionKeys[max(0, slices.IndexFunc(actionKeys, has))]
	for _, field := range Fields {
		key := field.Key
		isReplaced := slices.ContainsFunc(alternatives, func(keys []string) bool { return slices.Contains(keys, key) && slices.ContainsFunc(keys, has) })
		applies := field.For == 0 || field.For&actionOf[action] != 0
		isKept := key == "env" || keepAlert && (key == "alert" || key == "alert_after")
		if c.defaults.Has(key) && applies && !has(key) && !isReplaced && !isKept {
			keys = append(keys, yamlfile.Key(key, yamlfile.Optional(""))) // an empty value undoes the default
		}
	}
	return yamlfile.Object(keys...)
}

func (c *Config) writeFields(fields []Field, job *Job) (keys []yamlfile.Field) {
	for _, field := range fields {
		var node yamlfile.Node
		if field.yaml != nil {
			node = field.yaml(c, job)
		}
		if parts := c.writeFields(field.Parts, job); node == nil && len(parts) > 0 {
			node = yamlfile.Flow(yamlfile.Object(parts...))
		}
		if node != nil {
			keys = append(keys, yamlfile.Key(field.Key, node))
		}
	}
	return keys
}

func (c *Config) servesSeveralMachines() bool {
	return c.defaults.Has("only_on") || len(c.Elsewhere) > 0 || slices.ContainsFunc(c.Jobs, func(job Job) bool { return len(job.OnlyOn) > 0 })
}

// abbreviate is the inverse of ReadPath, so that the file still fits after a move to another machine.
func (c *Config) abbreviate(path string) string {
	if inside, ok := strings.CutPrefix(path, string(c.Dir)+string(filepath.Separator)); ok {
		return filepath.ToSlash(inside)
	}
	if home, err := os.UserHomeDir(); err == nil && (path == home || strings.HasPrefix(path, home+string(filepath.Separator))) {
		return "~" + filepath.ToSlash(path[len(home):])
	}
	return path
}
