package openclaw

import (
	"errors"
	"runtime"
	"slices"
	"strings"

	"keeptime/adapters"
)

// The gateway refuses an empty argument. So a command that has one is stored with argPrefix before every argument,
// and is started through a fixed shell script that removes the prefixes. The shell never parses the arguments.
const argPrefix = "+"

var wrapper = []string{
	"/bin/sh", "-c", `for keeptime_arg do shift; set -- "$@" "${keeptime_arg#` + argPrefix + `}"; done; exec "$@"`, "keeptime",
}

// checkEmptyArgument refuses a command that needs the wrapper, if it is for Windows and so has no shell to run that.
func checkEmptyArgument(job adapters.Job) error {
	if runtime.GOOS == "windows" && slices.Contains(job.Command, "") && !strings.HasPrefix(job.Command[0], "/") {
		return errors.New("OpenClaw on Windows cannot pass an empty argument; remove it, or move the command into a script")
	}
	return nil
}

// storedArgv returns the command as it is stored on the gateway.
func storedArgv(command []string) []string {
	if len(command) == 0 {
		return nil
	}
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
