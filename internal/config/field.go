package config

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/secret"
	"keeptime/internal/base/yamlfile"
)

// Field is one setting of a job.
type Field struct {
	// Key is its name in keeptime.yaml and in a plan.
	Key string
	// Help says what it means, for an editor to show.
	Help string
	// For says which sorts of job can have it. Zero means all.
	For actions
	// Needs is what a host must offer for a job to use it.
	Needs Feature
	// Argument is its name among the arguments of `reconcile tick`, or "" if tick has no use for it. A field that needs
	// Tick need not give one: it goes by its Key.
	Argument string
	// Private reports whether a value must stay out of plans, logs and errors. It may be nil.
	Private func(value string) bool
	// Label and JSON name it in `reconcile status NAME`, where its Key will not do.
	Label, JSON string
	// Parts are the keys that it has when it is written as a mapping.
	Parts []Field
	value
}

// Feature is something that not every host offers.
type Feature int

// The features.
const (
	// Tick is Keeptime's own supervision of a run. Such a field belongs in adapters.Supervision, so that a full
	// scheduler starts the job through reconcile.
	Tick      Feature = iota + 1
	Agent             // an agent's own scheduler
	Container         // jobs that run in containers
)

// actions is a set of the things that a job can do.
type actions int

const (
	commands actions = 1 << iota // `command` or `run`
	prompts
	events
	scripts
)

func always(string) bool { return true }

// value says how one field of a Job is read and written. Most come from a [valueType]. Any function may be nil.
type value struct {
	// read takes it from keeptime.yaml, or sets its default if the key is missing. Without it, no file can set it.
	read func(in input, job *Job)
	// text spells it on one line, and is "" if it is not used. parse reads that back.
	text  func(job *Job) string
	parse func(job *Job, text string) error
	// yaml writes it for an imported job, and is nil if the key can be left out.
	yaml func(c *Config, job *Job) yamlfile.Node
	// json is what `status NAME --json` shows.
	json func(job *Job) any
	// movePaths is set if the value is a path, or a list of them. It passes each through move.
	movePaths func(job *Job, move func(string) string)

	// schema describes what keeptime.yaml may have, in JSON Schema. For a key with parts, that is its form as one word,
	// and mappingSchema is what the parts must satisfy together.
	schema, mappingSchema string

	// These take the place of text, for the few values that need it: in a plan, and among tick's arguments.
	shown     func(job *Job) string
	compare   func(old, job *Job) []adapters.Difference
	arguments func(job *Job) []string
}

// derived marks a value that Keeptime works out, and that is no key of keeptime.yaml.
func (v value) derived() value {
	v.read, v.yaml, v.json = nil, nil, nil
	return v
}

// input is one key's value in keeptime.yaml, which may be missing.
type input struct {
	yamlfile.Value
	job    yamlfile.Mapping // all the keys of the job, with the defaults
	config *Config
}

// AllFields returns the Fields, each followed by its parts, whose keys are spelled like deliver.to.
var AllFields = sync.OnceValue(func() []Field {
	count := len(Fields)
	for i := range Fields {
		count += len(Fields[i].Parts)
	}
	all := make([]Field, 0, count) // every tick builds this, and a Field is large
	for _, field := range Fields {
		all = append(all, field)
		for _, part := range field.Parts {
			part.Key = field.Key + "." + part.Key
			all = append(all, part)
		}
	}
	for i, field := range all {
		if field.Needs == Tick && field.Argument == "" {
			all[i].Argument = strings.ReplaceAll(field.Key, ".", "_")
		}
	}
	return all
})

// keysOf returns the keys that keeptime.yaml can have.
func keysOf(fields []Field) (keys []string) {
	for _, field := range fields {
		if field.read != nil {
			keys = append(keys, field.Key)
		}
	}
	return keys
}

// Text spells the field's value on one line, or is "" if the job does not use it.
func (f *Field) Text(job *Job) string {
	if f.text == nil {
		return ""
	}
	return f.text(job)
}

// Arguments returns the values that the field has among the arguments of `reconcile tick`. Most have one at most.
func (f *Field) Arguments(job *Job) []string {
	if f.arguments != nil {
		return f.arguments(job)
	}
	if value := f.Text(job); value != "" {
		return []string{value}
	}
	return nil
}

// Parse takes one of those values into the job.
func (f *Field) Parse(job *Job, argument string) error { return f.parse(job, argument) }

// KeysNeeding returns the keys that a job uses and that need a feature.
func KeysNeeding(feature Feature, job adapters.Job) (keys []string) {
	declared, fields := &Job{Job: job}, AllFields()
	for i := range fields {
		if field := &fields[i]; field.Needs == feature && field.Text(declared) != "" {
			keys = append(keys, field.Key)
		}
	}
	return keys
}

// IsPathKey reports whether a job's key holds a path, or a list of them.
func IsPathKey(key string) bool {
	return slices.ContainsFunc(AllFields(), func(field Field) bool { return field.Key == key && field.movePaths != nil })
}

// MovePaths returns the job with the paths under those keys passed through move.
func MovePaths(job adapters.Job, move func(string) string) adapters.Job {
	moved := &Job{Job: job}
	for _, field := range AllFields() {
		if field.movePaths != nil {
			field.movePaths(moved, move)
		}
	}
	return moved.Job
}

// Compare returns the fields in which two jobs differ, with private values hidden.
func Compare(installed, wanted adapters.Job) (differences []adapters.Difference) {
	old, job, fields := &Job{Job: installed}, &Job{Job: wanted}, AllFields()
	for i := range fields {
		field := &fields[i]
		if field.compare != nil {
			differences = append(differences, field.compare(old, job)...)
			continue
		}
		show := field.Text
		if field.shown != nil {
			show = field.shown
		}
		if before, after := show(old), show(job); before != after {
			differences = append(differences, difference(field.Key, before, after, field.isPrivate(before) || field.isPrivate(after)))
		}
	}
	return differences
}

func (f *Field) isPrivate(value string) bool { return f.Private != nil && f.Private(value) }

func difference(key, before, after string, isPrivate bool) adapters.Difference {
	if isPrivate {
		before, after = when(before != "", "(hidden)"), when(after != "", "(hidden, new)")
	}
	return adapters.Difference{Field: key, Old: before, New: after}
}

// Setting is a field that a job uses, ready to show.
type Setting struct {
	Key         string
	Label, Text string
	JSONName    string
	JSON        any // to be encoded; nil for a private value
}

// Settings returns the fields that the job uses, apart from those that Keeptime has worked out.
func (j *Job) Settings() (settings []Setting) {
	for _, field := range AllFields() {
		if field.json == nil || field.Text(j) == "" {
			continue
		}
		name := strings.ReplaceAll(field.Key, ".", "_")
		setting := Setting{Key: field.Key, Text: field.Text(j), JSONName: cmp.Or(field.JSON, name), JSON: field.json(j)}
		setting.Label = cmp.Or(field.Label, strings.ToUpper(name[:1])+strings.ReplaceAll(name[1:], "_", " "))
		if length, ok := setting.JSON.(time.Duration); ok {
			setting.JSONName, setting.JSON = setting.JSONName+"_ms", length.Milliseconds()
		}
		if field.isPrivate(setting.Text) {
			setting.Text, setting.JSON = secret.Hidden, nil
		}
		settings = append(settings, setting)
	}
	return settings
}

// when returns the word if the condition holds, and otherwise "".
func when(condition bool, word string) string {
	if condition {
		return word
	}
	return ""
}
