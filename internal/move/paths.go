package move

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"al.essio.dev/pkg/shellescape"
	"mvdan.cc/sh/v3/syntax"

	"keeptime/internal/base/shell"
	"keeptime/internal/base/text"
	"keeptime/internal/obligation/store"
)

// pathMap turns the old machine's paths into this one's. Its methods also return how many they changed.
type pathMap []pathPair

// pathPair is one folder on both machines. If it is written from the home folder, home is the "~/" or "$HOME/" that
// stands before new.
type pathPair struct{ old, home, new string }

func (p pathPair) changes() bool { return p.old != p.home+p.new }

func newPathMap(from, to Folders) pathMap {
	m := pathMap{{old: string(from.Workspace), new: string(to.Workspace)}, {old: from.Home, new: to.Home}}
	// People also write the workspace from the home folder.
	if inside, ok := strings.CutPrefix(string(from.Workspace), from.Home); ok && strings.IndexAny(inside, `/\`) == 0 {
		folder, isInHome := strings.CutPrefix(store.NewWorkspace(to.Workspace, "").Folder, "~/")
		for _, home := range []string{"~", "$HOME", "${HOME}"} {
			pair := pathPair{old: home + strings.ReplaceAll(inside, `\`, "/"), new: folder}
			if isInHome {
				pair.home = home + "/"
			}
			m = append(m, pair)
		}
	}
	// A path from Windows is also written with forward slashes.
	for _, pair := range m {
		if strings.Contains(pair.old, `\`) {
			m = append(m, pathPair{old: strings.ReplaceAll(pair.old, `\`, "/"), new: filepath.ToSlash(pair.new)})
		}
	}
	m = slices.DeleteFunc(m, func(pair pathPair) bool { return len(pair.old) < 2 }) // a home of / starts every path
	slices.SortStableFunc(m, func(a, b pathPair) int { return len(b.old) - len(a.old) })
	return m
}

// at returns the old folder that a text starts with, as /home/anna and /home/ann.old do not with /home/ann.
func (m pathMap) at(s string) (pathPair, bool) {
	for _, pair := range m {
		if after, ok := strings.CutPrefix(s, pair.old); ok {
			next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(after, "."))
			if !unicode.IsLetter(next) && !unicode.IsDigit(next) && !strings.ContainsRune("_-+@", next) {
				return pair, true
			}
		}
	}
	return pathPair{}, false
}

var withoutQuoting = strings.NewReplacer(`\ `, " ", `"`, "", "'", "")

// mentions counts the old machine's paths anywhere in a text, also where a shell's quotes break one up.
func (m pathMap) mentions(s string) int { return max(m.count(s), m.count(withoutQuoting.Replace(s))) }

func (m pathMap) count(s string) (n int) {
	for i := 0; i < len(s); i++ {
		if pair, found := m.at(s[i:]); found {
			if i += len(pair.old) - 1; pair.changes() {
				n++
			}
		}
	}
	return n
}

// beforePath matches what may stand in a word before a path on this machine: nothing, an option, a variable's name, or
// the start of a variable's list of paths. After anything else, as in nas:/home/ann or "ls /home/ann", it may be a path on
// another machine, or prose.
var beforePath = text.Pattern(`^(?:|@|-\w|(?:[\w.-]+=)?file://|[\w.-]+=|\w+=(?:[/$~.].*)?:|\w+=\w:.*;)$`)

// asVariable is what stands before a setting or a variable's value, either of which may be a list of paths.
const asVariable = "NAME="

// inWord maps the paths in one word that no shell reads.
func (m pathMap) inWord(before, word string) (mapped string, changed int) {
	for i := 0; i < len(word); i++ {
		pair, found := m.at(word[i:])
		if !found || !beforePath().MatchString(before+word[:i]) {
			mapped += word[i : i+1]
			continue
		}
		if mapped, i = mapped+pair.home+pair.new, i+len(pair.old)-1; pair.changes() {
			changed++
		}
	}
	return mapped, changed
}

// inArgument maps a command's word, given those before it.
func (m pathMap) inArgument(earlier []string, word string) (string, int) {
	if takesScript(earlier) {
		return m.inScript(word)
	}
	return m.inWord("", word)
}

var (
	shellName  = text.Pattern(`^(?:ba|da|a|k|z)?sh$`)
	scriptFlag = text.Pattern(`^-[a-z]*c$`)
)

// takesScript reports whether the word after these is a script for a shell, as after `bash -lc`.
func takesScript(words []string) bool {
	n := len(words)
	return n >= 2 && shellName().MatchString(path.Base(words[n-2])) && scriptFlag().MatchString(words[n-1])
}

// replacement is new text for a script, up to an offset in it.
type replacement struct {
	end, paths int
	text       string
}

// inScript maps the paths that are words of a shell script, with the quotes that the new ones need. It leaves a script
// that it cannot parse.
func (m pathMap) inScript(script string) (mapped string, changed int) {
	parsed, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return script, 0
	}
	byStart := map[int]replacement{}
	before := map[*syntax.Word]string{} // for the words that do not start where a path may
	syntax.Walk(parsed, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Assign:
			before[node.Value] = asVariable
		case *syntax.Redirect:
			return node.Hdoc == nil && node.Op != syntax.WordHdoc // that is text for a program's input
		case *syntax.CallExpr:
			var earlier []string
			for _, word := range node.Args {
				if takesScript(earlier) {
					byStart[int(word.Pos().Offset())] = m.inInnerScript(script, word)
				}
				earlier = append(earlier, word.Lit())
			}
		case *syntax.Word:
			if _, isScript := byStart[int(node.Pos().Offset())]; isScript {
				return false
			}
			m.findInShellWord(script, node, before[node], byStart)
		}
		return true
	})
	done := 0
	for _, start := range slices.Sorted(maps.Keys(byStart)) {
		if r := byStart[start]; start >= done {
			mapped, done, changed = mapped+script[done:start]+r.text, r.end, changed+r.paths
		}
	}
	return mapped + script[done:], changed
}

// inInnerScript maps a word that is itself a script. It leaves one that the outer shell fills in, whose quotes it
// cannot know.
func (m pathMap) inInnerScript(script string, word *syntax.Word) replacement {
	r := replacement{end: int(word.End().Offset())}
	r.text = script[word.Pos().Offset():r.end]
	if words, err := shell.Words(r.text); err == nil && len(words) == 1 && shell.IsLiteral(word) {
		if inner, n := m.inScript(words[0]); n > 0 {
			r.text, r.paths = shellescape.Quote(inner), n
		}
	}
	return r
}

var inDoubleQuotes = strings.NewReplacer(`$`, `\$`, "`", "\\`", `"`, `\"`, `\`, `\\`)

// findInShellWord adds the replacements for one word of a script.
func (m pathMap) findInShellWord(script string, word *syntax.Word, before string, byStart map[int]replacement) {
	var open byte // the quote that has yet to be closed
	for i, end := int(word.Pos().Offset()), min(int(word.End().Offset()), len(script)); i < end; i++ {
		if pair, found := m.at(script[i:end]); found && pair.changes() && beforePath().MatchString(before) {
			quoted := map[byte]string{
				0: shellescape.Quote(pair.new), '\'': strings.ReplaceAll(pair.new, "'", `'\''`), '"': inDoubleQuotes.Replace(pair.new),
			}
			byStart[i] = replacement{i + len(pair.old), 1, pair.home + quoted[open]}
		}
		switch c := script[i]; {
		case c == '\\' && open != '\'':
			before, i = before+`\`, i+1
		case c == open:
			open = 0
		case open == 0 && (c == '"' || c == '\''):
			open = c
		default:
			before += string(c)
		}
	}
}
