package lint

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

type needKind int

const (
	program    needKind = iota
	scriptFile          // a file that an interpreter reads
	folder
	outputFolder // holds a file that output is redirected to
)

// need is something that has to exist before a command starts.
type need struct {
	kind needKind
	name string // as the command has it
	path string // absolute, or "" for a program that is looked up on the PATH
	// isSure is false if the command may test for it, make it or do without it.
	isSure bool
}

const (
	// inert commands make no file and test nothing, so what follows them is needed as surely as what came before.
	inert = ". : cd date echo export logger printf readonly set sleep source trap true ulimit umask"
	// searchChangers can change which program a later name stands for.
	searchChangers = ". source eval alias hash"
)

// needsReader follows a command from its start, and lists its needs.
type needsReader struct {
	needs []need

	home, dir string   // "" if not known
	knowsPath bool     // whether bare names are looked up on the job's PATH
	isSure    bool     // whether everything so far was inert, and ran without condition
	mentioned []string // functions, and the last parts of earlier arguments: the command may define, make or test these
}

func (r *needsReader) add(kind needKind, name string) {
	n := need{kind: kind, name: name, isSure: r.isSure}
	switch {
	case name == "" || slices.Contains(r.mentioned, filepath.Base(name)):
		return
	case kind == program && filepath.Base(name) == name:
		if !r.knowsPath {
			return
		}
	default:
		n.path = r.locate(name)
		if n.path == "" {
			return
		}
	}
	r.needs = append(r.needs, n)
}

// locate returns the absolute path of a file, or "" if the folder that it starts from is not known.
func (r *needsReader) locate(name string) string {
	switch {
	case filepath.IsAbs(name):
		return name
	case name == "" || r.dir == "" || !r.isSure:
		return ""
	}
	return r.dir + string(filepath.Separator) + name // Join would misread a ".." after a link
}

// readProgram reads a program and its arguments. A word that is not known is "".
func (r *needsReader) readProgram(words []string) {
	if len(words) == 0 {
		return
	}
	r.add(program, words[0])
	if parsed, _ := parseScript(words); parsed != nil {
		r.readInSubshell(parsed)
	}
	r.add(scriptFile, scriptOf(words))
	r.readProgram(wrapped(words))
}

func (r *needsReader) readInSubshell(node syntax.Node) {
	dir := r.dir
	syntax.Walk(node, r.visit)
	r.dir = dir
}

// visit is called for the parts of a script in the order in which they are written.
func (r *needsReader) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.CallExpr:
		r.readCall(node)
	case *syntax.Assign:
		r.readAssignment(node)
	case *syntax.Redirect:
		r.mentioned = append(r.mentioned, filepath.Base(r.plain(node.Word)))
	case *syntax.Stmt:
		r.isSure = r.isSure && !node.Negated
		for _, redirect := range node.Redirs { // the shell opens these before it starts the command
			r.readRedirect(redirect)
		}
	case *syntax.BinaryCmd:
		if node.Op == syntax.Pipe || node.Op == syntax.PipeAll { // both sides start at once
			wasSure := r.isSure
			r.readInSubshell(node.X)
			r.isSure = wasSure
			r.readInSubshell(node.Y)
			r.isSure = false
			return false
		}
		r.isSure = r.isSure && node.Op == syntax.AndStmt
	case *syntax.Subshell:
		r.readInSubshell(&syntax.Block{Stmts: node.Stmts})
		return false
	case *syntax.CmdSubst:
		r.readInSubshell(&syntax.Block{Stmts: node.Stmts})
		return false
	case *syntax.FuncDecl:
		r.isSure = false
		if node.Name != nil {
			r.mentioned = append(r.mentioned, node.Name.Value)
		}
	case *syntax.Block, *syntax.DeclClause, *syntax.TimeClause:
	case syntax.Command: // a condition or a loop
		r.isSure = false
	}
	return true
}

// readRedirect adds the folder of a file that is written, as far as that is known: logs for logs/$(date +%F).log.
func (r *needsReader) readRedirect(redirect *syntax.Redirect) {
	if !slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll}, redirect.Op) {
		return
	}
	start, _ := r.knownStart(redirect.Word)
	// bash makes up /dev/tcp, and a shell on Windows has its own idea of where / is.
	isShellsOwn := strings.HasPrefix(start, "/dev/") || runtime.GOOS == "windows"
	if end := strings.LastIndex(start, "/"); end > 0 && !isShellsOwn {
		r.add(outputFolder, start[:end])
	}
}

func (r *needsReader) readAssignment(assignment *syntax.Assign) {
	switch {
	case assignment.Name == nil:
	case assignment.Name.Value == "PATH":
		r.knowsPath = false
	case assignment.Name.Value == "HOME":
		r.home = ""
	}
}

func (r *needsReader) readCall(call *syntax.CallExpr) {
	if len(call.Args) == 0 {
		return
	}
	for _, assignment := range call.Assigns {
		r.readAssignment(assignment)
	}
	var words []string
	for _, word := range call.Args {
		words = append(words, r.plain(word))
	}
	name, argument := words[0], ""
	if len(words) > 1 && !strings.HasPrefix(words[1], "-") {
		argument = words[1]
	}
	switch {
	case name == "cd":
		r.changeFolder(argument)
	case isIn(". source", name):
		if strings.Contains(argument, "/") { // the shell looks a bare name up
			r.add(scriptFile, argument)
		}
		r.dir = ""
	case name == "exec" && argument != "":
		r.readProgram(words[1:])
	case !isIn(posixBuiltins, name) && !isIn(bashBuiltins, name):
		r.readProgram(words)
	}
	r.knowsPath = r.knowsPath && !isIn(searchChangers, name)
	if !isIn(inert, name) {
		r.isSure = false
		for _, word := range words[1:] {
			r.mentioned = append(r.mentioned, filepath.Base(word))
		}
	}
}

func (r *needsReader) changeFolder(name string) {
	if !r.isSure || strings.Contains(name, "..") { // shells differ on what that means after a link
		name = ""
	}
	r.add(folder, name)
	r.dir = r.locate(name)
}

// plain returns what a word stands for, or "" if that depends on more than the home folder.
func (r *needsReader) plain(word *syntax.Word) string {
	if start, isWhole := r.knownStart(word); isWhole {
		return start
	}
	return ""
}

// knownStart returns what a word stands for, up to the first part that depends on more than the home folder.
func (r *needsReader) knownStart(word *syntax.Word) (start string, isWhole bool) {
	isWhole = true
	add := func(s string, isKnown bool) {
		if isWhole = isWhole && isKnown; isWhole {
			start += s
		}
	}
	var write func(parts []syntax.WordPart, isQuoted bool)
	write = func(parts []syntax.WordPart, isQuoted bool) {
		for i, part := range parts {
			switch part := part.(type) {
			case *syntax.Lit:
				value, special := part.Value, `\`
				if !isQuoted {
					special = `\*?[{~`
				}
				if !isQuoted && i == 0 && (strings.HasPrefix(value, "~/") || word.Lit() == "~") {
					add(r.home, r.home != "")
					value = value[1:]
				}
				add(value, !strings.ContainsAny(value, special))
			case *syntax.SglQuoted:
				add(part.Value, !part.Dollar)
			case *syntax.DblQuoted:
				write(part.Parts, true)
			default:
				add(r.home, isHome(part) && r.home != "")
			}
		}
	}
	write(word.Parts, false)
	return start, isWhole
}

func isHome(part syntax.WordPart) bool {
	var written strings.Builder
	_ = syntax.NewPrinter().Print(&written, part) // what cannot be printed is not the home folder
	return written.String() == "$HOME" || written.String() == "${HOME}"
}
