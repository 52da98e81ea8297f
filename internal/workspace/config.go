package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"keeptime/internal/safefile"
	"keeptime/internal/schedule"
	"keeptime/internal/yamlfile"
)

const configLimit = 4 << 20

// HostKind is a kind of scheduler.
type HostKind string

// The schedulers that Keeptime converges jobs into.
const (
	Crontab  HostKind = "crontab"
	OpenClaw HostKind = "openclaw"
)

// errMissing means that there is no keeptime.yaml.
var errMissing = errors.New("does not exist; run `reconcile init`, or name another workspace with --workspace")

// Config is a valid keeptime.yaml, with defaults filled in and paths made absolute.
type Config struct {
	Dir          Dir
	Namespace    string
	Agent        string
	Host         HostKind
	Zone         *time.Location // nil if not given
	Path         []string
	Jobs         []Job
	HasJobsKey   bool
	CrontabFile  string
	OpenClaw     Gateway
	OwnerChats   []string // from which the owner may change the rhythm
	Channels     map[string]Channel
	VerifyAgent  bool // the heartbeat checks OpenClaw's own heartbeat
	PingURL      string
	SkillCommand []string
	Jira         Jira
	Pulse        PulseSettings
}

// Jira says how to reach Jira.
type Jira struct {
	URL, Email, TokenFile string
	Command               []string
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

// Load reads keeptime.yaml. Its error lists every problem.
func (d Dir) Load() (*Config, error) {
	data, err := safefile.Read(d.ConfigFile(), configLimit)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s %w", d.ConfigFile(), errMissing)
	}
	if err != nil {
		return nil, err
	}
	return d.parse(data)
}

// LoadOptional is Load for the programs that need no workspace: with no keeptime.yaml, everything has its default.
func (d Dir) LoadOptional() (*Config, error) {
	config, err := d.Load()
	if errors.Is(err, errMissing) {
		config, err = Defaults(), nil
		config.Dir = d
	}
	return config, err
}

// Defaults is the configuration of no workspace.
func Defaults() *Config { return &Config{Namespace: "keeptime", Agent: "main", Host: Crontab} }

func (d Dir) parse(data []byte) (*Config, error) {
	file, err := yamlfile.Parse(d.ConfigFile(), data, quoteCron)
	if err != nil {
		return nil, err
	}
	if file.Empty() {
		return nil, fmt.Errorf("%s is empty; restore it, or delete it and run `reconcile init`", d.ConfigFile())
	}
	// The rest of a newer format would only give misleading errors.
	probe := file.Root().Mapping().Get("version")
	if err := safefile.CheckVersion(probe.Int(safefile.Version)); err != nil {
		return nil, fmt.Errorf("%s: %w", d.ConfigFile(), err)
	}

	root := file.Root().Mapping("version", "agent", "namespace", "host", "timezone", "path", "jobs", "crontab", "openclaw",
		"owner", "channels", "heartbeat", "obligations", "jira", "pulse")
	if version := root.Get("version"); version.Int(safefile.Version) == 0 {
		version.Failf("must be %d", safefile.Version)
	}
	c := &Config{
		Dir:         d,
		Namespace:   yamlfile.Read(root.Get("namespace"), "keeptime", ParseName),
		Agent:       yamlfile.Read(root.Get("agent"), "main", ParseName),
		Host:        yamlfile.Choose(root.Get("host"), Crontab, Crontab, OpenClaw),
		Zone:        yamlfile.Read(root.Get("timezone"), nil, schedule.LoadZone),
		CrontabFile: d.path(root.Get("crontab").Mapping("file").Get("file")),
		OpenClaw:    d.gateway(root.Get("openclaw")),
		Pulse:       d.pulse(root.Get("pulse")),
		HasJobsKey:  root.Has("jobs"),
		OwnerChats:  ownerChats(root.Get("owner")),
		Channels:    d.channels(root.Get("channels")),
	}
	heartbeat := root.Get("heartbeat").Mapping("verify_agent", "ping_url")
	c.VerifyAgent, c.PingURL = heartbeat.Get("verify_agent").Bool(true), address(heartbeat.Get("ping_url"), "https", "http")
	skill := root.Get("obligations").Mapping("skill_command").Get("skill_command")
	if c.SkillCommand = d.command(skill); !skill.Missing() && !skill.IsList() {
		skill.Failf("must be a list, such as [claude, -p, \"/{skill} {args}\"]: it never goes through a shell")
	}
	jira := root.Get("jira").Mapping("url", "email", "token_file", "command")
	c.Jira = Jira{address(jira.Get("url"), "https", "http"), jira.Get("email").Text(), d.path(jira.Get("token_file")), d.command(jira.Get("command"))}
	for _, item := range root.Get("path").List() {
		for _, folder := range filepath.SplitList(item.Text()) {
			if folder, err := Resolve(string(d), folder); item.Check(err) {
				c.Path = append(c.Path, folder)
			}
		}
	}
	c.Jobs = make([]Job, 0, root.Get("jobs").Len())
	for name, job := range root.Get("jobs").Mapping().All {
		c.Jobs = append(c.Jobs, c.job(name, job))
	}
	if err := root.Err(); err != nil {
		return nil, err
	}
	return c, nil
}

// quoteCron mends `cron: */5 * * * *` and `cron: @daily`, where YAML sees an alias and a reserved character.
func quoteCron(source string) string {
	return regexp.MustCompile(`(\bcron:[ \t]+)(@\w+|\*[\w*/,?#-]*(?:[ \t]+[\w*/?-]+(?:[,#][\w*/-]+)*){3,6})`).ReplaceAllString(source, `$1"$2"`)
}

// ParseName checks one part of a key. Names go into crontab lines and file names as they are.
func ParseName(name string) (string, error) {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	if name == "" || len(name) > 64 || !strings.ContainsAny(name[:1], alphanumeric) || strings.Trim(name, alphanumeric+"._-") != "" {
		return "", errors.New("a name has up to 64 ASCII letters, digits, dots, dashes and underscores, and starts with a letter or digit")
	}
	return name, nil
}

func (d Dir) path(v yamlfile.Value) string {
	return yamlfile.Read(v, "", func(path string) (string, error) { return Resolve(string(d), path) })
}

// program resolves a path to a program, and leaves a bare name to be looked up when it runs.
func (d Dir) program(v yamlfile.Value) string {
	if name := v.Text(); filepath.Base(name) == name || filepath.IsAbs(name) {
		return name
	}
	return d.path(v)
}

func (d Dir) gateway(v yamlfile.Value) Gateway {
	m := v.Mapping("command", "url", "token_file")
	return Gateway{Command: d.program(m.Get("command")), URL: address(m.Get("url"), "ws", "wss"), TokenFile: d.path(m.Get("token_file"))}
}

// address never repeats the value in its error: a URL can be a secret.
func address(v yamlfile.Value, schemes ...string) string {
	return yamlfile.Read(v, "", func(s string) (string, error) {
		if u, err := url.Parse(s); err != nil || u.Host == "" || !slices.Contains(schemes, u.Scheme) {
			return "", fmt.Errorf("must be a URL that starts with %s://", strings.Join(schemes, ":// or "))
		}
		return s, nil
	})
}
