package lint

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	posixBuiltins = ". : [ alias bg break cd chdir command continue echo eval exec exit export false fc fg getopts hash jobs kill local " +
		"printf pwd read readonly return set shift test time times trap true type ulimit umask unalias unset wait"
	bashBuiltins = "source pushd popd dirs shopt mapfile readarray disown builtin caller compgen enable history"
)

func isIn(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

// parseScript parses a command of the form `SHELL -c SCRIPT`, and returns its mistakes. It knows sh and bash, and has
// nothing to say of any other command.
func parseScript(command []string) (parsed *syntax.File, mistakes []string) {
	if len(command) < 3 || !isIn("-c -ec -euc", command[1]) || !isIn("sh dash bash", filepath.Base(command[0])) {
		return nil, nil
	}
	shell := filepath.Base(command[0])
	parse := func(language syntax.LangVariant) (*syntax.File, error) {
		return syntax.NewParser(syntax.Variant(language)).Parse(strings.NewReader(command[2]), "")
	}
	script, bashErr := parse(syntax.LangBash)
	posixScript, posixErr := parse(syntax.LangPOSIX)
	if bashErr != nil {
		if shell == "bash" || posixErr != nil {
			return nil, []string{"has a shell syntax error: " + bashErr.Error()}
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
	return script, mistakes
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
