package crontab

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"keeptime/internal/base/secret"
	"keeptime/internal/base/text"
)

// This file looks into shell commands, for a name and for secrets. When in doubt, it changes nothing.

const posixShells = "sh ash dash bash ksh mksh zsh"

// script is a shell command with its syntax tree.
type script struct {
	source string
	file   *syntax.File // empty if the command cannot be read at all
	isOK   bool         // the tree is exact, and no guess at what a broken command meant
}

// parsers keeps used parsers. A new one for each line would take more memory than the trees that they make.
var parsers = sync.Pool{New: func() any { return syntax.NewParser(syntax.KeepComments(true)) }}

func parseScript(source string) script {
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	file, err := parser.Parse(strings.NewReader(source), "")
	if err == nil {
		return script{source, file, true}
	}
	const mostRepairs = 4 // a % without its backslash often cuts a command off inside quotes and brackets
	if file, err = syntax.NewParser(syntax.RecoverErrors(mostRepairs)).Parse(strings.NewReader(source), ""); err != nil {
		file = &syntax.File{}
	}
	return script{source: source, file: file}
}

// nodes returns the nodes of one type. It does not look inside them.
func nodes[T syntax.Node](root syntax.Node) (found []T) {
	syntax.Walk(root, func(node syntax.Node) bool {
		match, ok := node.(T)
		if ok {
			found = append(found, match)
		}
		return !ok
	})
	return found
}

// comment returns the comment at the end of the command, with its #, or "".
func (s script) comment() string {
	for _, comment := range nodes[*syntax.Comment](s.file) {
		return "#" + comment.Text
	}
	return ""
}

var escaped = text.Pattern(`\\(.)`)

// literal returns a word without its quotes and expansions. It is exact if the shell would give the same.
func literal(parts []syntax.WordPart) (value string, exact bool) {
	exact = true
	for _, part := range parts {
		piece, ok := "", false
		switch part := part.(type) {
		case *syntax.Lit:
			piece, ok = part.Value, !strings.ContainsAny(part.Value, `\~$`)
			if !ok {
				piece = escaped().ReplaceAllString(piece, "$1")
			}
		case *syntax.SglQuoted:
			piece, ok = part.Value, !part.Dollar
		case *syntax.DblQuoted:
			piece, ok = literal(part.Parts)
		}
		value, exact = value+piece, exact && ok
	}
	return value, exact
}

// liftSecrets takes the secrets out of the assignments that start a command, as in `PGPASSWORD=x pg_dump db`. It does
// so only if the command runs one program, which then gets the same variables from its environment.
func (s script) liftSecrets() (rest string, secrets map[string]string) {
	call := s.onlyCall()
	if call == nil {
		return s.source, nil
	}
	rest, secrets = s.source, map[string]string{}
	for _, assign := range slices.Backward(call.Assigns) {
		name := assign.Name.Value
		if assign.Value == nil || assign.Append {
			continue
		}
		value, exact := literal(assign.Value.Parts)
		steersShell := isOneOf(name, "PWD OLDPWD IFS ENV BASH_ENV PATH HOME SHELL")
		if exact && secret.Likely(name, value) && strings.Count(s.source, name) == 1 && !steersShell && isCarried(name) {
			secrets[name] = value
			rest = rest[:assign.Pos().Offset()] + strings.TrimLeft(rest[assign.End().Offset():], " \t")
		}
	}
	return rest, secrets
}

// onlyCall returns the call of the one program that the command starts, or nil. `$(date …)` does not count.
func (s script) onlyCall() *syntax.CallExpr {
	if !s.isOK || len(s.file.Stmts) != 1 || len(nodes[*syntax.ProcSubst](s.file)) > 0 {
		return nil
	}
	call, ok := s.file.Stmts[0].Cmd.(*syntax.CallExpr)
	// After an assignment, a keyword is taken for the name of a program.
	if !ok || len(call.Args) == 0 || syntax.IsKeyword(call.Args[0].Lit()) {
		return nil
	}
	for _, inner := range nodes[*syntax.CmdSubst](s.file) {
		date := script{file: &syntax.File{Stmts: inner.Stmts}, isOK: true}.onlyCall()
		if date == nil || date.Args[0].Lit() != "date" {
			return nil
		}
	}
	return call
}

// isGuarded reports whether the command is `[ TEST ] && COMMAND`, and so exits with 1 whenever the test is false.
func (s script) isGuarded() bool {
	if len(s.file.Stmts) != 1 {
		return false
	}
	first := s.file.Stmts[0].Cmd
	for {
		list, ok := first.(*syntax.BinaryCmd)
		if !ok || list.Op != syntax.AndStmt {
			break
		}
		first = list.X.Cmd
	}
	_, isTest := first.(*syntax.TestClause)
	if call, ok := first.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		isTest = isOneOf(call.Args[0].Lit(), "[ test")
	}
	return isTest && first != s.file.Stmts[0].Cmd
}

// programName names the program that does the command's work, or is "".
func (s script) programName() (fallback string) {
	for _, call := range nodes[*syntax.CallExpr](s.file) {
		name := programOf(call)
		if name != "" && !isOneOf(name, "cd test [ sleep source . set umask ulimit mkdir true : which command") {
			return strings.TrimSuffix(name, path.Ext(name))
		}
		fallback = cmp.Or(fallback, name)
	}
	return fallback
}

var (
	// wrapper matches the programs that only start another.
	wrapper = text.Pattern(`^(?:env|nice|ionice|nohup|setsid|chronic|cronic|time|timeout|flock|sudo|exec|run-one|` +
		`bundle|npx|uv|poetry|pipenv|(?:ba|da|k|z)?sh|(?:python|php|perl|ruby|node)[\d.]*)$`)
	// notProgram matches a wrapper's options, numbers, durations and assignments.
	notProgram = text.Pattern(`^(?:-|[\d.]+[smhd]?$|\w+=|run$|$)`)
)

// programOf looks past the wrappers in a call. If there is no other program, it gives the last of them.
func programOf(call *syntax.CallExpr) (last string) {
	skipsValue := false // the next word that is no option is not a program either
	for _, arg := range call.Args {
		word, _ := literal(arg.Parts)
		switch name := path.Base(word); {
		case isOneOf(last+word, "sudo-u timeout-s env-u"):
			skipsValue = true
		case notProgram().MatchString(word):
		case skipsValue:
			skipsValue = false
		case strings.Contains(word, " ") && last != "": // as in sh -c 'cd /a; poll'
			return cmp.Or(parseScript(word).programName(), last)
		case wrapper().MatchString(name):
			last, skipsValue = name, name == "flock"
		default:
			return name
		}
	}
	return last
}

func isOneOf(word, list string) bool { return slices.Contains(strings.Fields(list), word) }
