package crontab

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"keeptime/internal/base/secret"
	"keeptime/internal/base/text"
)

// This file looks into shell commands, for a name and for secrets. It is no parser: when in doubt, it changes nothing.

var (
	quotedOrComment = text.Pattern(`\\.|'[^']*'|"(?:\\.|[^"\\])*"|(?:^|[ \t])#.*`)
	// literalAssignment matches NAME=VALUE at the start of a command, if the shell expands nothing in the value.
	literalAssignment = text.Pattern("^([A-Za-z_]\\w*)=('[^']*'|\"[^\"$`\\\\!]*\"|[^\\s'\"$`\\\\~;&|<>()]*)[ \t]+")
	// harmless matches what has a shell's operators in it, but starts no program that could care about a secret.
	harmless  = text.Pattern("[<>]&[\\d-]|\\$\\(date [^$`;&|()]*\\)")
	separator = text.Pattern(`&&|\|\||[;|]`)
)

// splitComment parts a command from the comment at its end.
func splitComment(command string) (code, comment string) {
	for _, span := range quotedOrComment().FindAllStringIndex(command, -1) {
		if found := strings.TrimLeft(command[span[0]:span[1]], " \t"); strings.HasPrefix(found, "#") {
			return command[:span[0]], found
		}
	}
	return command, ""
}

// liftSecrets takes the secrets out of the assignments that start a command, as in `PGPASSWORD=x pg_dump db`. It does
// so only if the command runs one program, which then gets the same variables from its environment.
func liftSecrets(shell, command string) (rest string, secrets map[string]string) {
	if !strings.Contains(command, "=") || !isOneOf(path.Base(shell), "sh ash dash bash ksh mksh zsh") {
		return command, nil
	}
	secrets = map[string]string{}
	var kept strings.Builder
	rest = command
	for match := literalAssignment().FindStringSubmatch(rest); match != nil; match = literalAssignment().FindStringSubmatch(rest) {
		name, value := match[1], unquote(match[2])
		mentions := regexp.MustCompile(`\b`+name+`\b`).FindAllString(command, 2)
		steersShell := isOneOf(name, "PWD OLDPWD IFS ENV BASH_ENV PATH HOME SHELL")
		if secret.Likely(name, value) && len(mentions) == 1 && !steersShell && isCarried(name) {
			secrets[name] = value
		} else {
			kept.WriteString(match[0])
		}
		rest = rest[len(match[0]):]
	}
	if len(secrets) == 0 || !runsOneProgram(rest) {
		return command, nil
	}
	return kept.String() + rest, secrets
}

func runsOneProgram(command string) bool {
	code, _ := splitComment(command)
	words := strings.Fields(code)
	// After an assignment, a keyword is taken for the name of a program.
	if len(words) == 0 || isOneOf(words[0], "time ! { [[ if for while until case select function coproc") {
		return false
	}
	code = quotedOrComment().ReplaceAllStringFunc(harmless().ReplaceAllString(code, ""), func(quoted string) string {
		if quoted[0] == '"' && (strings.Contains(quoted, "$(") || strings.Contains(quoted, "`")) {
			return quoted
		}
		return ""
	})
	return !strings.ContainsAny(code, ";&|()`")
}

// programName names the program that does a command's work, or is "".
func programName(command string) string {
	code, _ := splitComment(command)
	fallback := ""
	for _, part := range separator().Split(code, -1) {
		name := firstProgram(strings.Fields(part))
		if name != "" && !isOneOf(name, "cd test [ [[ sleep source . export set umask ulimit mkdir true : which command") {
			return strings.TrimSuffix(name, path.Ext(name))
		}
		if fallback == "" {
			fallback = name
		}
	}
	return fallback
}

var (
	wrapper = text.Pattern(`^(?:env|nice|ionice|nohup|setsid|chronic|cronic|time|timeout|flock|sudo|exec|run-one|` +
		`if|then|do|bundle|npx|uv|poetry|pipenv|(?:ba|da|k|z)?sh|(?:python|php|perl|ruby|node)[\d.]*)$`)
	// notProgram matches options, numbers, durations, assignments and expansions.
	notProgram = text.Pattern(`^(?:-|[\d.]+[smhd]?$|\w+=|\$\w+$|run$|$)`)
	// quotedValue matches an assignment whose value goes on in the next word.
	quotedValue = text.Pattern(`^\w+=(?:'[^']*|"[^"]*|\$\([^)]*)$`)
)

// firstProgram looks past the programs that only start another. If there is no other, it gives the last of them.
func firstProgram(words []string) string {
	last := ""
	needsLockFile := false
	for i := 0; i < len(words); i++ {
		if quotedValue().MatchString(words[i]) {
			i += 1 + slices.IndexFunc(words[i+1:], func(word string) bool { return strings.ContainsAny(word, `'")`) })
			continue
		}
		word := strings.Trim(words[i], `'"(){}`)
		switch name := path.Base(word); {
		case strings.ContainsAny(word, "<>"):
			return last
		case last == "sudo" && word == "-u", last == "timeout" && word == "-s", last == "env" && word == "-u":
			i++
		case notProgram().MatchString(word):
		case needsLockFile:
			needsLockFile = false
		case wrapper().MatchString(name):
			last = name
			needsLockFile = name == "flock"
		default:
			return name
		}
	}
	return last
}

func isOneOf(word, list string) bool { return slices.Contains(strings.Fields(list), word) }
