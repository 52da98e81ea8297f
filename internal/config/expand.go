package config

import (
	"errors"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/workspace"
)

// No shell reads the paths and variables of keeptime.yaml, but people write them as if one did. The home folder is
// filled in. Anything else that a shell would fill in is refused, since a plan must not depend on who makes it.

var (
	homeReference = text.Pattern(`\$HOME\b|\$\{HOME\}|(?:^|:)~(?:[/\\]|$)`)
	// otherReference matches ${name}, $(command), $NAME, $name/, ~name and %NAME%\, but not the $ of pa$word or 5$.
	otherReference = text.Pattern(`\$[{(]|\$[A-Z_][A-Z0-9_]*\b|\$[A-Za-z]\w*/|^~[A-Za-z][\w.-]*(?:/|$)|^%\w+%[/\\]`)
)

var errNotExpanded = errors.New("only ~ and $HOME are filled in here; write the value out, set it in an `env_file` or the command, " +
	"or write {literal: '…'} to keep it as it is")

// readExpanded reads a value in which ~ and $HOME stand for the home folder, or one that is written {literal: TEXT}.
func readExpanded(v yamlfile.Value) string {
	if v.IsMapping() {
		if m := v.Mapping("literal"); m.Has("literal") {
			return m.Get("literal").Verbatim()
		}
	}
	expanded, err := expandHome(v.Verbatim())
	v.Check(err)
	return expanded
}

func expandHome(s string) (string, error) {
	if !needsLiteral(s) {
		return s, nil
	}
	if otherReference().MatchString(homeReference().ReplaceAllString(s, "/")) {
		return "", errNotExpanded
	}
	home, err := workspace.Resolve(".", "~")
	return homeReference().ReplaceAllStringFunc(s, func(reference string) string {
		if before, after, isTilde := strings.Cut(reference, "~"); isTilde {
			return before + home + after
		}
		return home
	}), err
}

// needsLiteral reports whether readExpanded would change or refuse a text.
func needsLiteral(s string) bool {
	return strings.ContainsAny(s, "$~%") && (homeReference().MatchString(s) || otherReference().MatchString(s))
}

// literal writes a text so that readExpanded returns it unchanged.
func literal(s string) yamlfile.Node {
	if needsLiteral(s) {
		return yamlfile.Flow(yamlfile.Object(yamlfile.Key("literal", yamlfile.Plain(s))))
	}
	return yamlfile.Plain(s)
}

// portable is literal for a variable's value, except that a path or list of paths gets $HOME for the home folder, so that
// it still fits on another machine. That is in double quotes, without which an imported job takes it as it is.
func portable(s string) yamlfile.Node {
	home, err := workspace.Resolve(".", "~")
	if err != nil || needsLiteral(s) {
		return literal(s)
	}
	paths := strings.Split(s, ":")
	for i, path := range paths {
		if rest, ok := strings.CutPrefix(path, home); ok && (rest == "" || rest[0] == '/') {
			paths[i] = "$HOME" + rest
		}
	}
	if short := strings.Join(paths, ":"); short != s {
		return yamlfile.String(short)
	}
	return literal(s)
}
