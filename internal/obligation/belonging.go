package obligation

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/config"
	"keeptime/internal/workspace"
)

// Workspaces share the stores, and each has an owner of its own. So a ledger holds only the entries of one workspace.

// belonging names the workspace that made an entry. The zero value is an entry that names none.
type belonging struct {
	folder string // starts with ~ if it is in the home folder, which differs between machines
	prefix string // of its jobs' keys, by which it is known after a move
}

func readBelonging(v yamlfile.Value) belonging {
	if v = v.Apart(); !v.IsMapping() {
		return belonging{}
	}
	return belonging{v.Mapping().Get("folder").Text(), v.Mapping().Get("prefix").Text()}
}

func (b belonging) node() yamlfile.Node {
	if b.folder == "" {
		return nil
	}
	return yamlfile.Flow(yamlfile.Object(given("folder", b.folder), given("prefix", b.prefix)))
}

func (b belonging) dir() workspace.Dir {
	dir, _ := workspace.Locate(b.folder) // with no home folder, there is no such workspace
	return dir
}

func (b belonging) isGone() bool { return !safefile.Exists(b.dir().ConfigFile()) }

// belongingOf returns the mark of a workspace, or the zero value if it has no keeptime.yaml.
func belongingOf(cfg *config.Config) belonging {
	if cfg.Dir == "" || !safefile.Exists(cfg.Dir.ConfigFile()) {
		return belonging{}
	}
	folder := string(cfg.Dir)
	if home, err := os.UserHomeDir(); err == nil {
		if inHome, err := filepath.Rel(home, folder); err == nil && filepath.IsLocal(inHome) {
			folder = "~/" + filepath.ToSlash(inHome)
		}
	}
	return belonging{folder, cfg.Prefix()}
}

// claim is a workspace's view of a store.
type claim struct {
	belonging
	leavesUnmarked bool
}

// claimOf decides who gets the entries that name no workspace: the default workspace, any command that gives --file,
// and any job that gives --project.
func (w Watcher) claimOf(store Store) claim {
	isSetToIt := store.Project == "" || workspace.InJob() && !w.AllProjects
	return claim{belongingOf(w.Config), !w.Config.Dir.IsMain() && !isSetToIt}
}

func (c claim) covers(b belonging) bool {
	switch {
	case b.folder == "":
		return !c.leavesUnmarked
	case c.folder == "":
		return b.isGone()
	}
	return b.folder == c.folder || safefile.Same(string(b.dir()), string(c.dir())) || b.prefix == c.prefix && b.isGone()
}

// followMove gives an entry the new folder of its workspace.
func (c claim) followMove(o *obligation) {
	if o.belongs.folder != "" && c.folder != "" && o.belongs != c.belonging && o.belongs.isGone() {
		o.source.Set("workspace", c.node())
	}
}

// read loads this workspace's part of a store.
func (w Watcher) read(store Store) (*ledger, error) {
	store.claim = w.claimOf(store)
	return store.load(w.now())
}

// elsewhere counts the active entries of each other workspace, or of each that is gone.
func elsewhere(ledgers []*ledger, onlyGone bool) (lines []string) {
	counts := map[belonging]int{}
	for _, l := range ledgers {
		for _, o := range l.others {
			if o.status == active {
				counts[o.belongs]++
			}
		}
	}
	for b, count := range counts {
		what := text.Count(count, "active obligation")
		switch {
		case b.folder != "" && b.isGone():
			lines = append(lines, fmt.Sprintf("The workspace %s, which is gone, has %s; to take one over, delete its `workspace:` line.", b.folder, what))
		case !onlyGone:
			lines = append(lines, fmt.Sprintf("The workspace %s has %s; name it with --workspace.", b.dir(), what))
		}
	}
	slices.Sort(lines)
	return lines
}
