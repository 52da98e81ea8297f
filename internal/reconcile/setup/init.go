// Package setup writes what a workspace starts with: its first keeptime.yaml, its .gitignore and its channels.
package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/hosts"
	"keeptime/internal/owner"
	"keeptime/internal/schedule"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// Choices are the flags of `reconcile init`. What they leave open is detected.
type Choices struct {
	Host, Agent, Zone, CrontabFile string
}

// Initialized says what Init found and did.
type Initialized struct {
	File    string // keeptime.yaml
	Existed bool
	Draft   string // what a new file holds, or would hold
	Host    string
	Zone    *time.Location
	// ZoneUnknown is true if a new file says UTC only because this machine does not name its zone.
	ZoneUnknown bool
	// IgnoredFlags are those that disagree with the file that was already there.
	IgnoredFlags []string
	// RunsAgents is set when the host is one that runs AI agents.
	RunsAgents bool
	// ProfileLeft says why the profile and the contract were left alone: the profile is lost, or another package's.
	ProfileLeft error
}

const template = `# yaml-language-server: $schema=agent-state/` + schemaName + `
# What should run, and when. After an edit: reconcile plan, then reconcile apply.
version: 1
agent: %s  # a job's key is keeptime:<agent>:<name>
host: %s  # %s
timezone: %s  # the default for every job
path: [%s]  # jobs search these folders first
%s
# Every job has these keys, unless it sets them itself. The owner hears when a job starts failing and when it recovers,
# on the channel that "reconcile alerts" sets.
defaults: {alert: owner}

jobs:
  heartbeat: {run: heartbeat, every: 2h}  # checks health, and alerts if it is bad
  obligations: {run: obligations-check, every: 15m}  # sends your reminders, and checks your watches
  # backup:
  #   cron: "30 2 * * mon-fri"
  #   command: [/usr/local/bin/backup, --quiet]  # a list is exact arguments; a string goes to sh -c
  #   timeout: 30m  # without this there is no limit
  #   catch_up: 6h  # run once, late, if the machine was off
`

// Loader reads a workspace for Init, once its keeptime.yaml exists.
type Loader interface {
	// Load reads the whole of keeptime.yaml.
	Load() (*config.Config, state.Place, error)
	// CheckProfileLost is that of the workspace's Reconciler.
	CheckProfileLost(ctx context.Context) error
}

// Init makes a workspace. It adds the files that are missing, and changes nothing that the user wrote.
func Init(ctx context.Context, dir workspace.Dir, choices Choices, dryRun bool, loader Loader) (Initialized, error) {
	wanted, err := choices.complete()
	if err != nil {
		return Initialized{}, err
	}
	result := Initialized{File: dir.ConfigFile(), Existed: safefile.Exists(dir.ConfigFile()), Draft: wanted.draft()}
	if !result.Existed {
		if dryRun {
			return result, nil
		}
		err := create(dir, result.Draft)
		result.Existed = errors.Is(err, fs.ErrExist) // another init came first
		if err != nil && !result.Existed {
			return Initialized{}, err
		}
	}
	cfg, place, err := loader.Load()
	if err != nil {
		return Initialized{}, err
	}
	if !dryRun {
		if err := errors.Join(IgnorePrivateFiles(dir), writeSchema(dir)); err != nil {
			return Initialized{}, err
		}
	}
	result.Host, result.Zone = place.Host, cfg.Zone
	result.ZoneUnknown = !result.Existed && choices.Zone == "" && config.LocalZone() == ""
	if result.Existed {
		result.IgnoredFlags = choices.ignored(wanted, cfg, place)
	}
	kind, _ := hosts.Find(place.Host) // keeptime.yaml is valid
	result.RunsAgents = kind.FindAgent != nil
	if result.Existed {
		result.ProfileLeft = loader.CheckProfileLost(ctx)
	}
	if result.ProfileLeft != nil {
		return result, nil
	}
	// An edit that changes nothing still writes the profile and the contract if they are missing.
	_, err = owner.EditProfile(ctx, cfg, dryRun, func(*owner.Profile) error { return nil })
	if errors.Is(err, owner.ErrForeign) || errors.Is(err, owner.ErrLost) {
		result.ProfileLeft = err
		return result, nil
	}
	return result, err
}

func create(dir workspace.Dir, draft string) error {
	if err := os.MkdirAll(dir.State(), 0o700); err != nil {
		return err
	}
	return safefile.Create(dir.ConfigFile(), []byte(draft))
}

// complete validates the choices, gives them their usual spelling, and fills in those that were not made.
func (c Choices) complete() (Choices, error) {
	host, err := text.Choose(cmp.Or(c.Host, hosts.Detect(c.CrontabFile).Name), hosts.Names()...)
	if err != nil {
		return c, fmt.Errorf("--host: %w", err)
	}
	agent, err := config.ParseName(cmp.Or(c.Agent, "main"))
	if err != nil {
		return c, fmt.Errorf("--agent: %w", err)
	}
	zone, err := schedule.LoadZone(cmp.Or(c.Zone, config.LocalZone(), "UTC"))
	if err != nil {
		return c, fmt.Errorf("--timezone: %w", err)
	}
	return Choices{Host: host, Agent: agent, Zone: zone.String(), CrontabFile: c.CrontabFile}, nil
}

// draft writes a first keeptime.yaml from complete choices.
func (c Choices) draft() string {
	var settings string
	if c.CrontabFile != "" {
		settings = hosts.CrontabFileLine(c.CrontabFile) + "\n"
	}
	kind, _ := hosts.Find(c.Host)
	if kind.Example != "" {
		settings += kind.Example + "\n"
	}
	if kind.FindAgent != nil {
		settings += agentSettings(kind.FindAgent(c.Agent))
	}
	agent := c.Agent
	if strings.EqualFold(agent, "null") { // YAML would read it as no value
		agent = strconv.Quote(agent)
	}
	return fmt.Sprintf(template, agent, c.Host, strings.Join(hosts.Names(), " or "), c.Zone, strings.Join(toolFolders(), ", "), settings)
}

// agentSettings returns the lines of keeptime.yaml that match the agent as it is, so that the first heartbeat is healthy.
func agentSettings(agent adapters.Agent) string {
	var chats []string
	for _, chat := range agent.OwnerChats {
		chats = append(chats, strconv.Quote(chat))
	}
	return fmt.Sprintf("owner: {channels: [%s]}  # your own chats, from which the agent may pass on your wishes\n"+
		"heartbeat: {verify_agent: %t}  # whether to alert unless OpenClaw's own heartbeat of the agent is silent\n",
		strings.Join(chats, ", "), agent.IsSilent)
}

// ignored returns the flags that were given, and that the existing file contradicts.
func (c Choices) ignored(wanted Choices, cfg *config.Config, place state.Place) []string {
	var flags []string
	note := func(flag, given string, differs bool) {
		if given != "" && differs {
			flags = append(flags, flag)
		}
	}
	note("--host", c.Host, wanted.Host != place.Host)
	note("--agent", c.Agent, wanted.Agent != cfg.Agent)
	note("--timezone", c.Zone, wanted.Zone != cfg.Zone.String())
	note("--crontab-file", c.CrontabFile, wanted.CrontabFile != hosts.CrontabFile(place))
	return flags
}

// toolFolders returns the folders of the programs that Keeptime and its hosts call, quoted for YAML and in the order of
// this PATH. It leaves out those that every job searches anyway.
func toolFolders() []string {
	tools := []string{"reconcile", "gh", "git"}
	for _, kind := range hosts.Kinds() {
		tools = append(tools, kind.Programs...)
	}
	wanted := map[string]bool{}
	for _, tool := range tools {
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
