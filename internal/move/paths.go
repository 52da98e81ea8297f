package move

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"al.essio.dev/pkg/shellescape"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/obligation/store"
)

// pathMap turns the old machine's paths into this one's, wherever they stand in a text.
type pathMap []pathPair

type pathPair struct{ old, new string }

func newPathMap(from, to Folders) pathMap {
	m := pathMap{{string(from.Workspace), string(to.Workspace)}, {from.Home, to.Home}}
	// People, and the marks of obligations, also write the workspace from the home folder.
	if inside, ok := strings.CutPrefix(string(from.Workspace), from.Home); ok && strings.IndexAny(inside, `/\`) == 0 {
		short := store.NewWorkspace(to.Workspace, "").Folder
		for _, home := range []string{"~", "$HOME", "${HOME}"} {
			m = append(m, pathPair{home + strings.ReplaceAll(inside, `\`, "/"), strings.Replace(short, "~/", home+"/", 1)})
		}
	}
	// A path from Windows is also written with forward slashes, or with each backslash doubled.
	for _, pair := range m {
		if strings.Contains(pair.old, `\`) {
			m = append(m, pathPair{strings.ReplaceAll(pair.old, `\`, "/"), pair.new}, pathPair{strings.ReplaceAll(pair.old, `\`, `\\`), pair.new})
		}
	}
	m = slices.DeleteFunc(m, func(pair pathPair) bool { return len(pair.old) < 2 }) // a home of / starts every path
	slices.SortStableFunc(m, func(a, b pathPair) int { return len(b.old) - len(a.old) })
	return m
}

// apply returns a file's content with the new paths, and how many it changed. What is not text stays as it is.
func (m pathMap) apply(data []byte) (_ []byte, changed int) {
	content, encoding, err := text.Decode(data)
	if err != nil || strings.ContainsRune(content, 0) {
		return data, 0
	}
	var out strings.Builder
	for i := 0; i < len(content); {
		found := slices.IndexFunc(m, func(pair pathPair) bool {
			return strings.HasPrefix(content[i:], pair.old) && startsPath(content[:i]) && endsFolder(content[i+len(pair.old):])
		})
		if found < 0 {
			out.WriteByte(content[i])
			i++
			continue
		}
		pair := m[found]
		if pair.new != pair.old {
			pair.new, changed = filepath.ToSlash(pair.new), changed+1 // a backslash would need escapes
		}
		out.WriteString(pair.new)
		i += len(pair.old)
	}
	if changed == 0 {
		return data, 0
	}
	return encoding.Encode(out.String()), changed
}

// startsPath reports whether a path on this machine can start after a text. It cannot in the middle of another path, or
// after the name of another machine, as in nas:/home/ann.
func startsPath(before string) bool {
	word := before[strings.LastIndexAny(before, " \t\n\"'`=,;([{<>|&")+1:]
	isInList := strings.HasSuffix(word, ":") && (word == ":" || strings.IndexAny(word, "/$~.") == 0)
	isShortFlag := len(word) == 2 && word[0] == '-'
	return word == "" || isInList || isShortFlag || strings.HasSuffix(word, ":-") || strings.HasSuffix(word, `\n`) || word == "file://"
}

// endsFolder reports whether a folder's name ends before a text, as /home/ann does not in /home/anna or /home/ann.old.
func endsFolder(after string) bool {
	next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(after, "."))
	return !unicode.IsLetter(next) && !unicode.IsDigit(next) && !strings.ContainsRune("_-+@", next)
}

// quoteInCommands puts quotes around the folders, if they need them, in each `command` that is a line for a shell.
func quoteInCommands(m yamlfile.Mapping, folders ...string) {
	for key, v := range m.All {
		if v.IsMapping() {
			quoteInCommands(v.Mapping(), folders...)
		} else if key == "command" && !v.IsList() && !v.Missing() {
			if quoted := quoteIn(v.Verbatim(), folders); quoted != v.Verbatim() {
				m.Set(key, yamlfile.String(quoted))
			}
		}
	}
}

// quoteIn adds no quotes where a folder stands inside some already.
func quoteIn(line string, folders []string) string {
	var out strings.Builder
	var open byte // the quote that has yet to be closed
	for line != "" {
		found := slices.IndexFunc(folders, func(folder string) bool { return strings.HasPrefix(line, folder) })
		length := 1
		switch c := line[0]; {
		case open == 0 && found >= 0:
			out.WriteString(shellescape.Quote(folders[found]))
			line = line[len(folders[found]):]
			continue
		case open == '\'' && found >= 0:
			out.WriteString(strings.ReplaceAll(folders[found], "'", `'\''`))
			line = line[len(folders[found]):]
			continue
		case c == '\\' && open != '\'':
			length = min(2, len(line))
		case c == open:
			open = 0
		case open == 0 && (c == '"' || c == '\''):
			open = c
		}
		out.WriteString(line[:length])
		line = line[length:]
	}
	return out.String()
}
