// Package manual writes the man pages, the shell completions and the reference, from what the built programs say of
// themselves and from the code's own tables. No program imports it.
package manual

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"

	"keeptime/internal/cli"
)

// Programs are those that people call, in the order of the reference.
var Programs = []string{"reconcile", "heartbeat", "remind", "obligations-check", "pulse-poll"}

// Program describes one program.
type Program struct {
	Name string
	// Topics are its commands, each before those beneath it. The first is the program itself.
	Topics []cli.Topic
}

// Read asks a program in a folder to describe itself.
func Read(folder, name string) (Program, error) {
	var root cli.Topic
	out, err := exec.Command(filepath.Join(folder, name), "--help", "--json").Output()
	if err == nil {
		err = json.Unmarshal(out, &root)
	}
	if err != nil {
		return Program{}, fmt.Errorf("%s --help --json: %w", name, err)
	}
	return Program{name, flatten(root)}, nil
}

func flatten(topic cli.Topic) []cli.Topic {
	all := []cli.Topic{topic}
	for _, sub := range topic.Commands {
		all = append(all, flatten(sub)...)
	}
	return all
}

// OwnOptions leaves out of a subcommand's options those that the program itself has. Not every command takes --dry-run,
// so each that does keeps it.
func (p Program) OwnOptions(topic cli.Topic) []cli.Option {
	return slices.DeleteFunc(slices.Clone(topic.Options), func(o cli.Option) bool {
		isInherited := slices.ContainsFunc(p.Topics[0].Options, func(other cli.Option) bool { return other.Spellings[0] == o.Spellings[0] })
		return topic.Path != p.Name && isInherited && o.Spellings[0] != "--dry-run"
	})
}

// FlagsWithValue lists the flags after which a word is a value, and not a command.
func (p Program) FlagsWithValue() (spellings []string) {
	for _, t := range p.Topics {
		for _, o := range t.Options {
			if o.Value != "" {
				spellings = append(spellings, o.Spellings...)
			}
		}
	}
	slices.Sort(spellings)
	return slices.Compact(spellings)
}
