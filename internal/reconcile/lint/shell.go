package lint

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"keeptime/internal/workspace"
)

const (
	posixBuiltins = ". : [ alias bg break cd chdir command continue echo eval exec exit export false fc fg getopts hash jobs kill local " +
		"printf pwd read readonly return set shift test time times trap true type ulimit umask unalias unset wait"
	bashBuiltins = "source pushd popd dirs shopt mapfile readarray disown builtin caller compgen enable"
	// searchChangers can change which program a later name stands for.
	searchChangers = ". source eval alias hash"
)

func isIn(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

// readScript returns the mistakes of a command of the form `SHELL -c SCRIPT`, and the programs that the script needs.
// It knows sh and bash, and has nothing to say of any other command.
func readScript(command []string) (mistakes, programs []string) {
	shell := filepath.Base(command[0])
	if len(command) < 3 || command[1] != "-c" || !isIn("sh dash bash", shell) {
		return nil, nil
	}
	parse := func(language syntax.LangVariant) (*syntax.File, error) {
		return syntax.NewParser(syntax.Variant(language)).Parse(strings.NewReader(command[2]), "")
	}
	script, bashErr := parse(syntax.LangBash)
	posixScript, posixErr := parse(syntax.LangPOSIX)
	if bashErr != nil {
		if shell == "bash" || posixErr != nil {
			return []string{"has a shell syntax error: " + bashErr.Error()}, nil
		}
		script = posixScript
	}
	if shell != "bash" {
		const advice = "; set `shell: bash`, or do without"
		if feature := bashism(script); feature != "" {
			mistakes = append(mistakes, "uses "+feature+", which bash has and sh may lack"+advice)
		} else if posixErr != nil {
			mistakes = append(mistakes, "uses what bash has and sh may lack ("+posixErr.Error()+")"+advice)
		}
	}
	return mistakes, programsOf(script)
}

// bashism names the first feature of bash in the script that a POSIX parser may take for something else.
func bashism(script *syntax.File) (feature string) {
	syntax.Walk(script, func(node syntax.Node) bool {
		if feature == "" {
			feature = bashFeature(node)
		}
		return feature == ""
	})
	return feature
}

func bashFeature(node syntax.Node) string {
	switch node := node.(type) {
	case *syntax.TestClause:
		return "`[[`"
	case *syntax.ArithmCmd:
		return "`((`"
	case *syntax.LetClause:
		return "`let`"
	case *syntax.DeclClause:
		if !isIn(posixBuiltins, node.Variant.Value) {
			return "`" + node.Variant.Value + "`"
		}
	case *syntax.SglQuoted:
		if node.Dollar {
			return "`$'…'`"
		}
	case *syntax.Redirect:
		if node.Op == syntax.RdrAll || node.Op == syntax.AppAll {
			return "`" + node.Op.String() + "`"
		}
	case *syntax.ParamExp:
		if node.Param != nil && isIn("RANDOM PIPESTATUS BASH_SOURCE", node.Param.Value) {
			return "`$" + node.Param.Value + "`"
		}
	case *syntax.CallExpr:
		return bashFeatureOfCall(node.Args)
	}
	return ""
}

func bashFeatureOfCall(words []*syntax.Word) string {
	for i, word := range words {
		name, argument := words[0].Lit(), word.Lit()
		switch {
		case isIn(bashBuiltins, name):
			return "`" + name + "`"
		case isIn("[ test", name) && argument == "==":
			return "`==` in a test"
		case name == "set" && argument == "pipefail":
			return "`pipefail`"
		case name == "echo" && i == 1 && argument == "-e":
			return "`echo -e`"
		case expandsBraces(*word):
			return "`{a,b}` expansion"
		}
	}
	return ""
}

// expandsBraces takes a copy, because SplitBraces changes the word.
func expandsBraces(word syntax.Word) bool {
	syntax.SplitBraces(&word)
	return slices.ContainsFunc(word.Parts, func(part syntax.WordPart) bool {
		_, isBraces := part.(*syntax.BraceExp)
		return isBraces
	})
}

// programsOf returns the programs that have to exist before the script starts. It leaves out any that the script may
// define, build, test for or look up in a place of its own.
func programsOf(script *syntax.File) (programs []string) {
	var mentioned []string // functions, and the arguments of earlier commands
	searchChanged, isFirst := false, true
	syntax.Walk(script, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			if node.Name != nil {
				mentioned = append(mentioned, node.Name.Value)
			}
		case *syntax.Assign:
			searchChanged = searchChanged || node.Name != nil && node.Name.Value == "PATH"
		case *syntax.CallExpr:
			if len(node.Args) == 0 {
				break
			}
			name := plainName(node.Args[0])
			setsPath := slices.ContainsFunc(node.Assigns, func(a *syntax.Assign) bool { return a.Name != nil && a.Name.Value == "PATH" })
			switch {
			case name == "", isIn(posixBuiltins, name), isIn(bashBuiltins, name), slices.Contains(mentioned, filepath.Base(name)):
			case filepath.IsAbs(name), strings.Contains(name, "/") && isFirst, !strings.Contains(name, "/") && !searchChanged && !setsPath:
				programs = append(programs, name)
			}
			for _, argument := range node.Args[1:] {
				mentioned = append(mentioned, filepath.Base(plainName(argument)))
			}
			searchChanged = searchChanged || isIn(searchChangers, name)
			isFirst = false
		}
		return true
	})
	return programs
}

// plainName returns what a word stands for, or "" if that depends on more than the home folder.
func plainName(word *syntax.Word) string {
	name := word.Lit()
	if strings.HasPrefix(name, "~/") {
		name, _ = workspace.Resolve(".", name) // with no home, it is ""
	}
	if strings.ContainsAny(name, `\*?[{~`) {
		return ""
	}
	return name
}
