package adapters

// Kind describes one kind of scheduler: what keeptime.yaml says about it, and how to open it.
type Kind struct {
	// Name is the value of `host:`, and the top-level key that holds the Settings.
	Name     string
	Settings []Setting
	// Open returns the host without contacting it. If the host cannot be used on this machine, for example because
	// its token is missing, Open returns it together with that error, so that jobs can still be validated offline.
	Open func(Setup) (Host, error)
	// GlobalIDs is true if no two hosts of this kind ever give their jobs the same ID. Then a shared ID shows that two
	// addresses lead to one host.
	GlobalIDs bool
	// Containers is true if jobs run in containers, and not on this machine. They can then have a Container, get no
	// PATH from here, and call Keeptime's programs by their bare names.
	Containers bool

	// ReadsSaved is true if the host can be opened with Setup.Saved.
	ReadsSaved bool

	// The rest is optional, and serves `reconcile init`.

	// Detect reports whether this machine's jobs most likely belong on this kind of host.
	Detect func() bool
	// Programs are those that the host calls. Their folders go into `path:`.
	Programs []string
	// Example is a commented-out line of settings for a new keeptime.yaml.
	Example string
	// FindAgent is for a host that runs agents. It returns what this machine's settings say about the named one.
	FindAgent func(name string) Agent
}

// Agent is what a first keeptime.yaml takes from a host's own settings.
type Agent struct {
	OwnerChats []string // as CHANNEL:ID
	All        []string // the names of all the host's agents, if its settings list them
	IsSilent   bool     // its own heartbeat is as Gateway.CheckHeartbeat wants it
}

// Setting is one key in a host's section of keeptime.yaml.
type Setting struct {
	Key     string
	Type    SettingType
	Schemes []string // that a URLSetting may have
	// Locates is true if another value means another host. When it changes, jobs move from the old host to the new.
	Locates bool
}

// SettingType says how a setting's value is checked and completed.
type SettingType int

// The types of setting.
const (
	TextSetting    SettingType = iota
	PathSetting                // made absolute
	ProgramSetting             // a path, or a bare name to look up
	URLSetting
)

// Setup is what a host is opened with.
type Setup struct {
	Settings  map[string]string // by Setting.Key; those that are not set are absent
	Prefix    string            // of the workspace's keys, <namespace>:<agent>:
	StateDir  string            // a private folder for the host's own files, which may not exist yet
	Path      []string          // the folders under `path:`
	Reconcile string            // the absolute path of the reconcile program, for a host that wakes it
	ReadOnly  bool              // the command will only list jobs and read their history
	Progress  func(string)      // tells a person at a terminal why nothing seems to happen
	Saved     []byte            // if not nil, what the host's own program once listed; the host gives that, and contacts nothing
	Ticker    Executor          // has the history of the runs that reconcile has supervised; may be nil
}
