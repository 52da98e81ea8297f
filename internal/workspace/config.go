package workspace

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"keeptime/internal/base/yamlfile"
	"keeptime/internal/schedule"
)

// HostKind is a kind of scheduler.
type HostKind string

// The schedulers that Keeptime converges jobs into.
const (
	Crontab  HostKind = "crontab"
	OpenClaw HostKind = "openclaw"
)

// Config is a valid keeptime.yaml, with defaults filled in and paths made absolute.
type Config struct {
	Dir         Dir
	Namespace   string
	Agent       string
	Host        HostKind
	Zone        *time.Location // nil if not given
	Path        []string
	Jobs        []Job
	HasJobsKey  bool
	CrontabFile string
	OpenClaw    Gateway
	OwnerChats  []string // from which the owner may change the rhythm
	Channels    map[string]Channel
	VerifyAgent bool // the heartbeat checks OpenClaw's own heartbeat
	PingURL     string
}

// Gateway says how to reach OpenClaw.
type Gateway struct {
	Command   string `json:"command,omitempty"`
	URL       string `json:"url,omitempty"`
	TokenFile string `json:"token_file,omitempty"`
}

// Prefix starts the key of every job of this workspace.
func (c *Config) Prefix() string { return c.Namespace + ":" + c.Agent + ":" }

// Local is the zone of times that are written without one.
func (c *Config) Local() *time.Location { return cmp.Or(c.Zone, time.Local) }

// SearchPath is the PATH of every job.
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

// Load reads the workspace's own keys of keeptime.yaml, and ignores the other sections.
func (d Dir) Load() (*Config, error) {
	file, err := d.Open()
	if err != nil {
		return nil, err
	}
	config := file.Config()
	return config, file.Err()
}

// Config reads the keys that are the workspace's own.
func (f *File) Config() *Config {
	d, jobs := f.Dir, f.Section("jobs")
	c := &Config{
		Dir:         d,
		Namespace:   yamlfile.Read(f.Section("namespace"), "keeptime", ParseName),
		Agent:       yamlfile.Read(f.Section("agent"), "main", ParseName),
		Host:        yamlfile.Choose(f.Section("host"), Crontab, Crontab, OpenClaw),
		Zone:        yamlfile.Read(f.Section("timezone"), nil, schedule.LoadZone),
		CrontabFile: d.ReadPath(f.Section("crontab").Mapping("file").Get("file")),
		OpenClaw:    d.gateway(f.Section("openclaw")),
		HasJobsKey:  f.root.Has("jobs"),
		OwnerChats:  ownerChats(f.Section("owner")),
		Channels:    d.channels(f.Section("channels")),
	}
	heartbeat := f.Section("heartbeat").Mapping("verify_agent", "ping_url")
	c.VerifyAgent, c.PingURL = heartbeat.Get("verify_agent").Bool(true), ReadURL(heartbeat.Get("ping_url"), "https", "http")
	for _, item := range f.Section("path").List() {
		for _, folder := range filepath.SplitList(item.Text()) {
			if folder, err := Resolve(string(d), folder); item.Check(err) {
				c.Path = append(c.Path, folder)
			}
		}
	}
	c.Jobs = make([]Job, 0, jobs.Len())
	for name, job := range jobs.Mapping().All {
		c.Jobs = append(c.Jobs, c.job(name, job))
	}
	return c
}

func (d Dir) gateway(v yamlfile.Value) Gateway {
	m := v.Mapping("command", "url", "token_file")
	return Gateway{Command: d.ReadProgram(m.Get("command")), URL: ReadURL(m.Get("url"), "ws", "wss"), TokenFile: d.ReadPath(m.Get("token_file"))}
}
