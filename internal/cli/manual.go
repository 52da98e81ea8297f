//go:build manuals

package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	urfave "github.com/urfave/cli/v2"
)

// init installs our generator of man pages and shell completions.
// urfave/cli's own generators leave out arguments, confuse nested commands, and start the program at every Tab.
func init() {
	writeManuals = func(program *Command, folder string) error {
		root := program.define(program, nil, func(c *Command) bool { return !c.Hidden })
		m := manual{Name: program.Name, Topics: topics(root, nil, nil)}
		for path, source := range map[string]string{
			"man/man1/" + m.Name + ".1":                     manPage,
			"bash-completion/completions/" + m.Name:         bashCompletion,
			"zsh/site-functions/_" + m.Name:                 zshCompletion,
			"fish/vendor_completions.d/" + m.Name + ".fish": fishCompletion,
		} {
			if err := m.write(filepath.Join(folder, path), source); err != nil {
				return err
			}
		}
		return nil
	}
}

// manual describes one program. Its first topic is the program itself.
type manual struct {
	Name   string
	Topics []topic
}

type topic struct {
	*urfave.Command
	Path    string // "remind setup ask"
	Options []option
}

type option struct {
	Spellings         []string // with their dashes
	Value, Usage, Env string
	Inherited         bool // the program itself has it too
}

func topics(command *urfave.Command, above []string, inherited []option) []topic {
	path := append(slices.Clone(above), command.Name)
	t := topic{Command: command, Path: strings.Join(path, " ")}
	for _, flag := range append(command.VisibleFlags(), Switch("help", "show the help")) {
		o := newOption(flag.(urfave.DocGenerationFlag))
		o.Inherited = slices.ContainsFunc(inherited, func(other option) bool { return other.Spellings[0] == o.Spellings[0] })
		t.Options = append(t.Options, o)
	}
	if above == nil {
		// Not every command takes --dry-run, so each that does says so.
		inherited = slices.DeleteFunc(slices.Clone(t.Options), func(o option) bool { return o.Spellings[0] == "--dry-run" })
	}
	all := []topic{t}
	for _, sub := range command.Subcommands {
		all = append(all, topics(sub, path, inherited)...)
	}
	return all
}

func newOption(flag urfave.DocGenerationFlag) option {
	o := option{Usage: strings.ReplaceAll(flag.GetUsage(), "`", ""), Env: strings.Join(flag.GetEnvVars(), ", ")}
	for _, name := range flag.Names() {
		o.Spellings = append(o.Spellings, "--"[:min(len(name), 2)]+name)
	}
	if flag.TakesValue() {
		_, rest, _ := strings.Cut(flag.GetUsage(), "`")
		placeholder, _, _ := strings.Cut(rest, "`")
		o.Value = cmp.Or(placeholder, "VALUE")
	}
	return o
}

// FlagsWithValue lists the flags after which a word is a value, and not a command.
func (m manual) FlagsWithValue() (spellings []string) {
	for _, t := range m.Topics {
		for _, o := range t.Options {
			if o.Value != "" {
				spellings = append(spellings, o.Spellings...)
			}
		}
	}
	slices.Sort(spellings)
	return slices.Compact(spellings)
}

func (m manual) write(path, source string) error {
	page, err := template.New(path).Funcs(template.FuncMap{
		"join": strings.Join,
		// This quoting means the same in all three shells.
		"quote": func(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" },
		"roff":  strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, `"`, `\(dq`, "~", `\(ti`, "…", "...", "\n", "\n\\&").Replace,
		"bare":  func(s string) string { return strings.TrimLeft(s, "-") },
		"upper": strings.ToUpper,
	}).Parse(source)
	if err != nil {
		return err
	}
	var out strings.Builder
	if err := page.Execute(&out, m); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(out.String()), 0o644)
}
