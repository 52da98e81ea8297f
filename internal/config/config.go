// Package config reads keeptime.yaml into typed values, and edits it without disturbing what people wrote.
package config

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/child"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/schedule"
	"keeptime/internal/workspace"
)

// Config is the part of keeptime.yaml that belongs to no one host or feature. Defaults are filled in, and paths are
// absolute.
type Config struct {
	Dir       workspace.Dir
	Namespace string
	Agent     string
	Zone      *time.Location // nil if not given
	Path      []string
	Jobs      []Job
	Requests  RequestSource
	// Elsewhere are the jobs that `only_on` keeps for other machines. They are not among the Jobs.
	Elsewhere []Job
	// ListsJobs tells `jobs: {}`, which declares no job, from a file that was cut short before or just after `jobs:`.
	ListsJobs bool
	// EmptyJobs is set if the file has `jobs:` with nothing under it. The file still loads, so that jobs can be added.
	EmptyJobs error

	defaults yamlfile.Mapping
	jobs     yamlfile.Mapping
	jobNames []string
}

// Config reads those keys.
func (f *File) Config() *Config {
	c := &Config{
		Dir:       f.Dir,
		Namespace: yamlfile.Read(f.Section("namespace"), "keeptime", ParseName),
		Agent:     yamlfile.Read(f.Section("agent"), "main", ParseName),
		Zone:      yamlfile.Read(f.Section("timezone"), nil, schedule.LoadZone),
		Requests:  f.RequestSource(),
		ListsJobs: f.root.Get("jobs").IsMapping(),
	}
	if f.root.Has("jobs") && !c.ListsJobs {
		c.EmptyJobs = f.root.Get("jobs").Errorf("has nothing under it, as if the file had been cut short; to declare no jobs, write `jobs: {}`")
	}
	c.Path = readSearchPath(f.Dir, f.Section("path"))
	defaults := f.Section("defaults").Mapping(jobKeys()...)
	c.defaults = defaults
	c.readFields(defaults) // to find the mistakes in those that no job uses
	readEnv(defaults.Get("env"), false)
	jobs, former := f.Section("jobs").Mapping(), formerNames{}
	c.jobs = jobs
	c.Jobs = slices.Grow(c.Jobs, jobs.Len())
	for name, job := range jobs.All {
		c.jobNames = append(c.jobNames, name)
		declared := c.readJob(name, job)
		former.claim(declared, job, jobs)
		c.addJob(declared, job)
	}
	c.checkChains()
	return c
}

// Load reads the Config alone, and does not look at the other sections of keeptime.yaml.
func Load(d workspace.Dir) (*Config, error) {
	file, err := Open(d)
	if err != nil {
		return nil, err
	}
	cfg := file.Config()
	if err := file.Err(); err != nil {
		return nil, err
	}
	return cfg, nil
}

// Prefix starts the key of every job of this workspace.
func (c *Config) Prefix() string { return c.Namespace + ":" + c.Agent + ":" }

// NameOf is the name of the job with one of this workspace's keys.
func (c *Config) NameOf(key string) string { return strings.TrimPrefix(key, c.Prefix()) }

// Local is the zone of times that are written without one.
func (c *Config) Local() *time.Location { return cmp.Or(c.Zone, time.Local) }

// SearchPath is the PATH of every job: the folders under `path:`, then the system's usual ones.
func (c *Config) SearchPath() []string {
	path := slices.Clone(c.Path)
	usual := []string{"/usr/local/bin", "/usr/bin", "/bin"}
	if runtime.GOOS == "windows" {
		system := filepath.Join(cmp.Or(os.Getenv("SystemRoot"), `C:\Windows`), "System32")
		usual = []string{system, filepath.Join(system, "WindowsPowerShell", "v1.0")}
	}
	for _, folder := range usual {
		if !slices.Contains(path, folder) {
			path = append(path, folder)
		}
	}
	return path
}

// JobNames returns every name under `jobs:`, also those of jobs for other machines.
func (c *Config) JobNames() []string { return c.jobNames }

// Line is where keeptime.yaml has one key of a job, or else the job, or else `jobs:`. With no job, it is 1.
func (c *Config) Line(job, key string) int {
	if c == nil || job == "" {
		return 1
	}
	return max(1, c.jobs.Get(job).Apart().Mapping().WithFallback(c.defaults).Get(key).Line())
}

// Job returns the declared job with this key. A nil Config declares none.
func (c *Config) Job(key string) (Job, bool) {
	if c == nil {
		return Job{}, false
	}
	for i := range c.Jobs { // by index, since a job is large to copy
		if c.Jobs[i].Key == key {
			return c.Jobs[i], true
		}
	}
	return Job{}, false
}

// RunsHeartbeat reports whether a job starts Keeptime's heartbeat, through `run` or by naming the program.
func (c *Config) RunsHeartbeat(job Job) bool {
	if len(job.Command) == 0 || strings.TrimSuffix(filepath.Base(job.Command[0]), ".exe") != string(workspace.Heartbeat) {
		return job.Run == workspace.Heartbeat
	}
	ours, _ := c.Find(workspace.Heartbeat)
	return safefile.Same(ours, job.Command[0]) || safefile.Same(ours, child.LookIn(c.SearchPath(), job.Command[0]))
}

// CaseClashes has, for each job that would share its files with an earlier one, that one's name. It happens where the
// file system ignores letter case, as is usual on Windows and macOS.
func (c *Config) CaseClashes() map[string]string {
	first := map[string]string{ReminderName: ReminderName}
	clashes := map[string]string{}
	for i := range c.Jobs {
		name := c.Jobs[i].Name()
		if other, taken := first[strings.ToLower(name)]; taken {
			clashes[name] = other
		} else {
			first[strings.ToLower(name)] = name
		}
	}
	if len(clashes) == 0 {
		return nil
	}
	folder, file := filepath.Split(c.Dir.ConfigFile())
	if !safefile.Same(folder+file, folder+strings.ToUpper(file)) {
		return nil
	}
	return clashes
}
