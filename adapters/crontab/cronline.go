package crontab

import (
	"strings"
)

// This file reads a line as Debian's cron does. Other crons differ in details, which dialect.go names.

// space is what cron counts as white space.
const space = " \t\r\v\f"

// variable reads a line of the form NAME=VALUE. For any other line, the name is "". Either side may be quoted, and
// nothing is expanded.
func variable(line string) (name, value string) {
	line = strings.Trim(line, space)
	name, value, found := strings.Cut(line, "=")
	name, value = strings.TrimRight(name, space), strings.TrimLeft(value, space)
	if !found || strings.HasPrefix(line, "#") || unquote(name) == name && strings.ContainsAny(name, space) {
		return "", ""
	}
	// Cron trims the value even inside its quotes, and then drops a second pair.
	return unquote(name), unquote(strings.TrimRight(unquote(value), space))
}

func unquote(s string) string {
	if len(s) >= 2 && (s[0] == '"' || s[0] == '\'') && s[len(s)-1] == s[0] {
		return s[1 : len(s)-1]
	}
	return s
}

// splitInput returns what cron hands to the shell, and what it writes to the shell's input: all that follows the first
// %. In the command, \% stands for % and \\ for \.
func splitInput(written string) (command, input string) {
	var out strings.Builder
	for i := 0; i < len(written); i++ {
		if written[i] == '%' {
			return out.String(), readInput(written[i+1:])
		}
		if strings.HasPrefix(written[i:], `\%`) || strings.HasPrefix(written[i:], `\\`) {
			i++
		}
		out.WriteByte(written[i])
	}
	return out.String(), ""
}

// readInput turns % into a newline and \% into %, and ends the last line. Backslashes at the very end count for
// nothing in deciding whether it has ended.
func readInput(written string) string {
	input := strings.NewReplacer(`\%`, "%", "%", "\n").Replace(written)
	if text := strings.TrimRight(input, `\`); text != "" && !strings.HasSuffix(text, "\n") {
		input += "\n"
	}
	return input
}

// cutSchedule parts a job's line into its schedule and the rest.
func cutSchedule(line string) (when, command string, ok bool) {
	line = strings.TrimLeft(line, " \t")
	fields := 5
	if strings.HasPrefix(line, "@") {
		fields = 1
	} else if line == "" || !strings.ContainsAny(line[:1], "*0123456789") {
		return "", "", false
	}
	command = line
	for range fields {
		end := strings.IndexAny(command, " \t")
		if end < 0 {
			return "", "", false
		}
		command = strings.TrimLeft(command[end:], " \t")
	}
	return strings.TrimSpace(line[:len(line)-len(command)]), command, true
}

// commentIn returns a line that is a comment, without the white space around it. For any other line it returns "", and
// so too for a job that an import has switched off.
func commentIn(line string) string {
	if line = strings.Trim(line, space); strings.HasPrefix(line, "#") && !strings.HasPrefix(line, adoptedPrefix) {
		return line
	}
	return ""
}
