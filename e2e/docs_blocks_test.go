package e2e

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
)

var codeBlock = regexp.MustCompile("(?s)```(sh|console|yaml)\n(.*?)```")

func readPage(t *testing.T, page string) string {
	content, err := os.ReadFile("../" + page)
	must(t, err)
	return string(content)
}

func isReference(page string) bool { return strings.HasPrefix(page, "docs/reference/") }

// follow does what a page says. A `sh` block must succeed, a `console` block must print what it shows, and a `yaml` block
// must be valid. Blocks that call make are CI's own steps. The reference also shows other programs, which are not run.
func follow(u *user, page string) {
	for _, match := range codeBlock.FindAllStringSubmatch(readPage(u.t, page), -1) {
		kind, block := match[1], match[2]
		first := strings.Fields(block)[0]
		switch {
		case kind == "yaml":
			followYAML(u, block)
		case kind == "console":
			followConsole(u, block)
		case slices.Contains(programs, first) || first == "crontab" || !isReference(page) && first != "make":
			u.sh(block)
		}
	}
}

// followYAML tells by its start what a block is: obligations, a Pulse project, a part of the reader's keeptime.yaml, or
// an example that is only validated.
func followYAML(u *user, block string) {
	switch {
	case strings.HasPrefix(block, "- "):
		u.write("shown.yaml", block)
		u.run("obligations-check", "list", "--strict", "--file", "shown.yaml")
	case strings.HasPrefix(block, "# projects/"):
		u.write(pulseHome+strings.Fields(block)[1], block)
	case strings.HasPrefix(block, "# Add to ~/.keeptime/keeptime.yaml"):
		addToConfig(u, block)
		u.run("reconcile", "validate")
	default:
		u.write("shown/keeptime.yaml", block+"namespace: keeptime\n") // a block may be only a comment
		u.run("reconcile", "validate", "--workspace", "shown")
	}
}

// addToConfig adds the entries of each section of a block to that section of the reader's keeptime.yaml.
func addToConfig(u *user, block string) {
	const path = ".keeptime/keeptime.yaml"
	var config map[string]any
	var added map[string]map[string]any
	must(u.t, yaml.Unmarshal([]byte(u.read(path)), &config))
	must(u.t, yaml.Unmarshal([]byte(block), &added))
	for name, entries := range added {
		if existing, ok := config[name].(map[string]any); ok {
			maps.Copy(entries, existing)
		}
		config[name] = entries
	}
	text, err := yaml.Marshal(config)
	must(u.t, err)
	u.write(path, string(text))
}

// followConsole runs each `$ ` line, and compares what a terminal would show. A command must exit with 0, unless it ends
// in a comment such as "# exits 1". A line "…" stands for lines that the page leaves out.
func followConsole(u *user, block string) {
	for _, step := range regexp.MustCompile(`(?m)^\$ `).Split(block, -1)[1:] {
		command, shown, _ := strings.Cut(step, "\n")
		_, code, _ := strings.Cut(command, "# exits ")
		wantExit, _ := strconv.Atoi(code)
		o := finish(u.command("/bin/sh", "-c", "exec 2>&1; "+command))
		got := onAnyMachine(u, o.stdout)
		want := strings.ReplaceAll(regexp.QuoteMeta(onAnyMachine(u, shown)), "…\n", `(.*\n)+`)
		if o.exit != wantExit || !regexp.MustCompile("^"+want+"$").MatchString(got) {
			u.t.Errorf("%s exits with %d, and prints:\n%s", command, o.exit, got)
		}
	}
}

// onAnyMachine evens out what differs between machines: the home, the machine's name, how long a run took, and whether
// it has a cron daemon and mail.
func onAnyMachine(u *user, text string) string {
	text = strings.ReplaceAll(text, u.home, "/home/me")
	text = regexp.MustCompile(`(?m)^([✗✓] \S+ on) \S+`).ReplaceAllString(text, "$1 mars")
	text = regexp.MustCompile(`\b\d+(\.\d+)?m?s\b`).ReplaceAllString(text, "5ms")
	return regexp.MustCompile(`(?m)^warning: (no cron daemon is running|nobody would hear .* no mail is sent).*\n`).ReplaceAllString(text, "")
}
