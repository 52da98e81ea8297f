package config

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
)

// JobYAML writes a job as an entry of `jobs:` that declares exactly that job in this workspace. Where `defaults:` would
// change the job, the entry says otherwise. Only the default alert is left to apply, and only if keepAlert is set.
func (c *Config) JobYAML(job adapters.Job, keepAlert bool) yamlfile.Node {
	w := &jobWriter{defaults: c.defaults}
	w.text("description", job.Description)
	writeSchedule(w, job.Cron)
	if job.Zone != cmp.Or(c.Zone, time.UTC).String() || w.hasDefault("timezone") {
		w.word("timezone", job.Zone)
	}
	w.duration("jitter", job.Jitter)
	if job.Prompt != "" {
		w.add("prompt", yamlfile.Lines(job.Prompt))
		w.text("model", job.Model)
	}
	if len(job.Command) > 0 {
		c.writeCommand(w, job)
	}
	if job.Unlimited && job.Native.Inherit {
		w.word("timeout", "none")
	}
	w.duration("timeout", job.Timeout)
	writeNative(w, job)
	if job.Disabled {
		w.add("enabled", yamlfile.Bool(false))
	}
	if machine, err := os.Hostname(); err == nil && c.servesSeveralMachines() {
		w.word("only_on", machine)
	}
	for key := range c.defaults.All {
		isReplaced := slices.ContainsFunc(alternatives, func(keys []string) bool { return slices.Contains(keys, key) && slices.ContainsFunc(keys, w.has) })
		cannotApply := len(job.Command) == 0 && slices.Contains(commandKeys, key) || job.Prompt == "" && key == "model"
		if !w.has(key) && !isReplaced && !cannotApply && key != "env" && (!keepAlert || key != "alert" && key != "alert_after") {
			w.add(key, yamlfile.Optional("")) // an empty value undoes the default
		}
	}
	return yamlfile.Object(w.fields...)
}

func (c *Config) servesSeveralMachines() bool {
	return c.defaults.Has("only_on") || len(c.Elsewhere) > 0 || slices.ContainsFunc(c.Jobs, func(job Job) bool { return len(job.OnlyOn) > 0 })
}

func writeSchedule(w *jobWriter, spec string) {
	switch kind, rest, _ := strings.Cut(spec, " "); kind {
	case "@at":
		w.text("at", rest)
	case "@every":
		interval, anchor, _ := strings.Cut(rest, " from ")
		w.word("every", interval)
		w.text("from", anchor)
	default:
		w.text("cron", spec)
	}
}

func (c *Config) writeCommand(w *jobWriter, job adapters.Job) {
	// A string is trimmed when it is read, so a line with space at either end has to stay a list.
	if argv := job.Command; len(argv) == 3 && filepath.IsAbs(argv[0]) && argv[1] == "-c" && argv[2] != "" && strings.TrimSpace(argv[2]) == argv[2] {
		w.add("command", yamlfile.Plain(argv[2]))
		if argv[0] != defaultShell {
			w.word("shell", argv[0])
		}
	} else {
		w.list("command", argv)
	}
	if job.Stdin != "" {
		w.add("stdin", yamlfile.Lines(job.Stdin))
	}
	if job.Dir != string(c.Dir) || job.Native.Inherit || w.hasDefault("dir") {
		w.text("dir", c.abbreviate(job.Dir))
	}
	var env []yamlfile.Field
	for _, name := range slices.Sorted(maps.Keys(job.Env)) {
		env = append(env, yamlfile.Key(name, literal(job.Env[name])))
	}
	if len(env) > 0 {
		w.add("env", yamlfile.Object(env...))
	}
	for _, file := range job.EnvFiles[:min(1, len(job.EnvFiles))] { // an import makes one
		w.word("env_file", c.abbreviate(file))
	}
	if job.MailOutput {
		w.word("mail", "output")
	}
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

// jobWriter collects keys. Each of its methods leaves out a value that is not set.
type jobWriter struct {
	fields   []yamlfile.Field
	defaults yamlfile.Mapping
}

func (w *jobWriter) add(key string, value yamlfile.Node) {
	w.fields = append(w.fields, yamlfile.Key(key, value))
}

func (w *jobWriter) has(key string) bool {
	return slices.ContainsFunc(w.fields, func(f yamlfile.Field) bool { return f.Key == key })
}

func (w *jobWriter) hasDefault(key string) bool { return w.defaults.Has(key) }

// text writes a value in quotes.
func (w *jobWriter) text(key, value string) {
	if value != "" {
		w.add(key, yamlfile.String(value))
	}
}

// word writes a value with no quotes, unless it needs them.
func (w *jobWriter) word(key, value string) {
	if value != "" {
		w.add(key, yamlfile.Plain(value))
	}
}

func (w *jobWriter) flag(key string, on bool) {
	if on {
		w.add(key, yamlfile.Bool(true))
	}
}

func (w *jobWriter) duration(key string, d time.Duration) {
	if d > 0 {
		w.word(key, text.Duration(d))
	}
}

func (w *jobWriter) list(key string, values []string) {
	items := make([]yamlfile.Node, len(values))
	for i, value := range values {
		items[i] = yamlfile.Plain(value)
	}
	w.add(key, yamlfile.Flow(yamlfile.Items(items...)))
}
