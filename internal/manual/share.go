package manual

import (
	"os"
	"path/filepath"
	"strings"
	"text/template"
)

// WriteShare writes the program's man page and shell completions into a folder like /usr/share. urfave/cli's own
// generators leave out arguments, confuse nested commands, and start the program at every Tab.
func (p Program) WriteShare(folder string) error {
	for path, source := range map[string]string{
		"man/man1/" + p.Name + ".1":                     manPage,
		"bash-completion/completions/" + p.Name:         bashCompletion,
		"zsh/site-functions/_" + p.Name:                 zshCompletion,
		"fish/vendor_completions.d/" + p.Name + ".fish": fishCompletion,
	} {
		if err := p.write(filepath.Join(folder, path), source); err != nil {
			return err
		}
	}
	return nil
}

func (p Program) write(path, source string) error {
	page, err := template.New(path).Funcs(template.FuncMap{
		"join": strings.Join,
		// This quoting means the same in all three shells.
		"quote": func(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" },
		"roff":  strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, `"`, `\(dq`, "~", `\(ti`, "…", "...", "\n\n", "\n.PP\n\\&", "\n ", "\n.br\n\\& ", "\n", "\n\\&").Replace,
		"bare":  func(s string) string { return strings.TrimLeft(s, "-") },
		"upper": strings.ToUpper,
	}).Parse(source)
	if err != nil {
		return err
	}
	var out strings.Builder
	if err := page.Execute(&out, p); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(out.String()), 0o644)
}
