package workspace

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/schedule"
)

// Choices are what `reconcile init` was told. It detects the rest.
type Choices struct {
	Host, Agent, Zone, CrontabFile string
}

const template = `# What should run, and when. After an edit: reconcile plan, then reconcile apply.
version: 1
agent: %s  # a job's key is keeptime:<agent>:<name>
host: %s  # crontab or openclaw
timezone: %s  # the default for every job
path: [%s]  # jobs search these folders first
# owner: {channels: ["telegram:12345"]}  # the chats from which an agent may relay a change of rhythm
%s
jobs:
  heartbeat: {run: heartbeat, every: 2h}  # checks health, silently
  # obligations: {run: obligations-check, every: 15m}
  # pulse: {run: pulse-poll, every: 5m}
  # backup:
  #   cron: "30 2 * * mon-fri"
  #   command: [/usr/local/bin/backup, --quiet]  # a list is exact arguments; a string goes to sh -c
  #   timeout: 30m
  #   catch_up: 6h  # run once, late, if the machine was off
`

// Draft returns a first keeptime.yaml for this machine, and what it declares.
func (d Dir) Draft(choices Choices) ([]byte, *Config, error) {
	host, err := text.Choose(cmp.Or(choices.Host, string(detectHost(choices))), Crontab, OpenClaw)
	if err != nil {
		return nil, nil, fmt.Errorf("--host: %w", err)
	}
	agent, err := ParseName(cmp.Or(choices.Agent, "main"))
	if err != nil {
		return nil, nil, fmt.Errorf("--agent: %w", err)
	}
	zone, err := schedule.LoadZone(cmp.Or(choices.Zone, LocalZone(), "UTC"))
	if err != nil {
		return nil, nil, fmt.Errorf("--timezone: %w", err)
	}
	var extra string
	if choices.CrontabFile != "" {
		extra = fmt.Sprintf("crontab: {file: %q}  # in place of the user's crontab\n", choices.CrontabFile)
	}
	if host == OpenClaw {
		extra += "# openclaw: {token_file: ~/.secrets/gateway}  # with the gateway's token: a direct line, much faster than the CLI\n"
	}
	if agent == "null" {
		agent = strconv.Quote(agent)
	}
	data := fmt.Appendf(nil, template, agent, host, zone, strings.Join(toolFolders(), ", "), extra)
	return data, &Config{Dir: d, Namespace: "keeptime", Agent: strings.Trim(agent, `"`), Host: host, Zone: zone, CrontabFile: choices.CrontabFile}, nil
}

// Create writes keeptime.yaml, unless there is one.
func (d Dir) Create(draft []byte) error {
	if err := os.MkdirAll(d.State(), 0o700); err != nil {
		return err
	}
	return safefile.Create(d.ConfigFile(), draft)
}

func detectHost(choices Choices) HostKind {
	if _, err := exec.LookPath("openclaw"); choices.CrontabFile == "" && (err == nil || runtime.GOOS == "windows") {
		return OpenClaw
	}
	return Crontab
}

// LocalZone is the IANA name of this machine's zone, or "" if it does not say, as on Windows.
func LocalZone() string {
	link, _ := os.Readlink("/etc/localtime")
	debian, _ := safefile.Read("/etc/timezone", 1<<10)
	for _, name := range []string{strings.TrimPrefix(os.Getenv("TZ"), ":"), link, string(debian)} {
		if _, after, ok := strings.Cut(name, "zoneinfo/"); ok {
			name = after
		}
		if zone, err := schedule.LoadZone(name); err == nil {
			return strings.TrimPrefix(strings.Replace(zone.String(), "Etc/UTC", "UTC", 1), "posix/")
		}
	}
	return ""
}

// toolFolders are the quoted folders of the tools that jobs call, in the order of this PATH, less those that every
// job has anyway.
func toolFolders() []string {
	wanted := map[string]bool{}
	for _, tool := range []string{"reconcile", "openclaw", "node", "gh", "git", "crontab"} {
		if found, err := exec.LookPath(tool); err == nil {
			wanted[filepath.Dir(found)] = true
		}
	}
	var folders []string
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		folder = filepath.Clean(folder)
		if quoted := strconv.Quote(folder); wanted[folder] && folder != "/usr/bin" && folder != "/bin" && !slices.Contains(folders, quoted) {
			folders = append(folders, quoted)
		}
	}
	return folders
}
