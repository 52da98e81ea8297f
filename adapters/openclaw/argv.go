package openclaw

import (
	"slices"
	"strings"
)

// The gateway refuses an empty argument. So a command that has one is stored with argPrefix before every argument,
// and is started through a fixed shell script that removes the prefixes. The shell never parses the arguments.
const argPrefix = "+"

var wrapper = []string{
	"/bin/sh", "-c", `for keeptime_arg do shift; set -- "$@" "${keeptime_arg#` + argPrefix + `}"; done; exec "$@"`, "keeptime",
}

// storedArgv returns the command as it is stored on the gateway.
func storedArgv(command []string) []string {
	if !slices.Contains(command, "") && !isWrapped(command) {
		return command
	}
	argv := slices.Clone(wrapper)
	for _, argument := range command {
		argv = append(argv, argPrefix+argument)
	}
	return argv
}

// declaredArgv is the inverse of storedArgv.
func declaredArgv(argv []string) []string {
	if !isWrapped(argv) {
		return argv
	}
	var command []string
	for _, argument := range argv[len(wrapper):] {
		command = append(command, strings.TrimPrefix(argument, argPrefix))
	}
	return command
}

func isWrapped(argv []string) bool {
	return len(argv) >= len(wrapper) && slices.Equal(argv[:len(wrapper)], wrapper)
}
