package lint

import (
	"path/filepath"
	"strings"
)

// This file knows the programs whose arguments name a script or another program. Each is listed with the options that
// do not change what those arguments mean. At any other option, nothing is assumed.

// interpreters has the letters of each one's options, by its name without a version.
var interpreters = map[string]string{
	"sh": "euvx", "dash": "euvx", "ash": "euvx", "bash": "euvx", "ksh": "euvx", "zsh": "euvx",
	"python": "BEIOsSu", "perl": "Tw", "ruby": "w", "php": "fq", "node": "",
}

// scriptOf returns the file that an interpreter is told to run, or "".
func scriptOf(words []string) string {
	name := strings.TrimRight(filepath.Base(words[0]), "0123456789.")
	letters, isInterpreter := interpreters[name]
	if !isInterpreter {
		return ""
	}
	for _, word := range words[1:] {
		switch {
		case len(word) > 1 && word[0] == '-' && strings.Trim(word[1:], letters) == "":
		case strings.IndexAny(word, "-+") == 0, name == "node" && filepath.Ext(word) == "": // node tries several endings
			return ""
		default:
			return word
		}
	}
	return ""
}

// wrappers run the command that follows their options and operands.
var wrappers = map[string]struct {
	flags, withValue string
	operands         int
}{
	"chronic": {},
	"env":     {},
	"flock":   {flags: "-n -s -x --nonblock", withValue: "-w -E", operands: 1},
	"ionice":  {flags: "-c2 -c3 -n7", withValue: "-c -n"},
	"nice":    {flags: "-10 -19 -n10 -n19", withValue: "-n"},
	"nohup":   {},
	"timeout": {withValue: "-k -s", operands: 1},
}

// wrapped returns the command that a wrapper runs, or nil.
func wrapped(words []string) []string {
	name, rest := filepath.Base(words[0]), words[1:]
	wrapper, isWrapper := wrappers[name]
	if !isWrapper {
		return nil
	}
	for operands := wrapper.operands; len(rest) > 0; rest = rest[1:] {
		switch word := rest[0]; {
		case isIn(wrapper.flags, word):
		case isIn(wrapper.withValue, word) && len(rest) > 1:
			rest = rest[1:]
		case strings.HasPrefix(word, "-"), strings.HasPrefix(word, "PATH="), strings.HasPrefix(word, "HOME="), word == "":
			return nil
		case name == "env" && strings.Contains(word, "="):
		case operands > 0:
			operands--
		default:
			return rest
		}
	}
	return nil
}
