package e2e

import (
	"maps"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"keeptime/internal/testhost"

	"gopkg.in/yaml.v3"
)

var codeBlock = regexp.MustCompile("(?s)```(\\w*)\n(.*?)```")

// reader is a user who follows the manual. Their phone is a real ntfy server.
type reader struct {
	*user
	ntfy *testhost.Ntfy // nil until a page names it
}

func newReader(t *testing.T) *reader {
	u, cron := userWithCron(t)
	cron.Install(t, "HOME="+u.home+"\n30 2 * * * tar -czf notes.tgz notes  # backup\n")
	return &reader{user: u}
}

func userWithCron(t *testing.T) (*user, *testhost.Cron) {
	cron := testhost.NewCron(t)
	return newUser(t, "PATH="+cron.Bin+":"+safePath(), "KEEPTIME_NOW=2027-01-04T10:00:00Z"), cron
}

// follow does what a page says. A `sh` block must succeed, a `console` block must print what it shows, and a `yaml` block
// must be valid. Any other block may show no command.
func (r *reader) follow(page string) {
	for _, match := range codeBlock.FindAllStringSubmatch(page, -1) {
		switch kind, block := match[1], match[2]; kind {
		case "yaml":
			followYAML(r.user, block)
		case "console":
			followConsole(r.user, block)
		case "sh":
			r.followShell(block)
		default:
			if regexp.MustCompile(`(?m)^(\$|make|` + strings.Join(programs, "|") + `) \S`).MatchString(block) {
				r.t.Errorf("no test runs this block; mark it sh or console:\n%s", block)
			}
		}
	}
}

// followShell tells by its start where a block is run.
func (r *reader) followShell(block string) {
	if address := "ntfy://ntfy.sh/YOUR-TOPIC"; strings.Contains(block, address) {
		r.ntfy = new(testhost.StartNtfy(r.t))
		block = strings.ReplaceAll(block, address, "'"+r.ntfy.URL("topic")+"'")
	}
	switch {
	case strings.HasPrefix(block, "make "):
		r.findInCI(block)
	case strings.HasPrefix(block, "# On the new machine"):
		old := r.user
		r.user, _ = userWithCron(r.t)
		r.write("keeptime.tar.gz", old.read("keeptime.tar.gz"))
		r.sh(block + "crontab -l | grep -q keeptime:main:backup")
	case strings.HasPrefix(block, "# In a clone"):
		r.sh("cd .keeptime; git init -q; git add .; git -c user.name=Me -c user.email=me@example.org commit -qm Jobs")
		newUser(r.t).sh("git clone -q " + r.path(".keeptime") + " clone; cd clone\n" + block)
	default:
		r.sh(block)
	}
}

// findInCI wants each call of make to be among CI's own steps, since a test cannot run the tests.
func (r *reader) findInCI(block string) {
	steps := readPage(r.t, ".ci/run") + readPage(r.t, "scripts/check-dist")
	for line := range strings.Lines(block) {
		command, _, _ := strings.Cut(line, "#")
		target := strings.TrimSpace(strings.TrimPrefix(command, "make"))
		if !regexp.MustCompile(`(?m)^make (.* )?` + regexp.QuoteMeta(target) + `\b`).MatchString(steps) {
			r.t.Errorf("CI does not run make %s", target)
		}
	}
}

// followYAML tells by its start what a block is: a Pulse project, a part of the reader's keeptime.yaml, or an example
// that is only validated.
func followYAML(u *user, block string) {
	switch {
	case strings.HasPrefix(block, "# projects/"):
		u.write(pulseHome+strings.Fields(block)[1], block)
	case strings.HasPrefix(block, "# Add to ~/.keeptime/keeptime.yaml"):
		addToConfig(u, block)
		u.run("reconcile", "validate")
	default:
		u.write("shown/keeptime.yaml", block)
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
