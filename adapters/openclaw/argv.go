package openclaw

import (
	"slices"
	"strings"
)

// The gateway refuses an empty argument. A command that has one is stored with a mark before every argument, behind
// a fixed script that takes the marks off. The arguments stay data: the shell never parses them.
const mark = "+"

var unmarker = []string{
	"/bin/sh", "-c", `for keeptime_arg do shift; set -- "$@" "${keeptime_arg#` + mark + `}"; done; exec "$@"`, "keeptime",
}

func storedArgv(command []string) []string {
	if !slices.Contains(command, "") && !startsWithUnmarker(command) {
		return command
	}
	argv := slices.Clone(unmarker)
	for _, argument := range command {
		argv = append(argv, mark+argument)
	}
	return argv
}

// declaredArgv is the inverse of storedArgv.
func declaredArgv(argv []string) []string {
	if !startsWithUnmarker(argv) {
		return argv
	}
	var command []string
	for _, argument := range argv[len(unmarker):] {
		command = append(command, strings.TrimPrefix(argument, mark))
	}
	return command
}

func startsWithUnmarker(argv []string) bool {
	return len(argv) >= len(unmarker) && slices.Equal(argv[:len(unmarker)], unmarker)
}
