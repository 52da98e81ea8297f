package systemd

import (
	"fmt"
	"iter"
	"net/url"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/tick/args"
)

// A job is a service that carries all of it as the arguments of `reconcile tick`, and a timer that starts the service.
// Both are named after the job's key. A file is ours only if its keySetting names that same key.

const (
	// systemd ignores settings that start with X-.
	keySetting       = "X-KeeptimeKey"
	workspaceSetting = "X-KeeptimeWorkspace"
	// The manager keeps a unit's description, which is this and the key, even when the file is gone.
	descriptionStart = "Keeptime job "

	// A unit's name has at most 255 bytes. This leaves room for its suffix, and for that of a temporary file.
	longestName = 200
	// Linux takes at least this many bytes of arguments.
	longestCommand = 128 << 10
)

const header = `# Written by Keeptime. Edit keeptime.yaml instead: "reconcile apply" undoes changes to this file.
[Unit]
Description=` + descriptionStart + `%[1]s
` + keySetting + `=%[1]s
` + workspaceSetting + `=%[2]s
`

// The service also starts with the manager. That runs an @reboot job, and lets any other catch up. Persistent= on the
// timer would do the second too, but it can fire when an apply changes the schedule. With Type=exec, a long job does
// not hold up the manager's start. Tick always prints a line, and a failure also goes to stderr.
const serviceBody = `StartLimitIntervalSec=0

[Service]
Type=exec
ExecStart=%s
Environment=` + args.EnvSelfWake + `=1
KillMode=%s
Restart=%s
RestartSec=1min
OOMPolicy=continue
IgnoreSIGPIPE=no
StandardOutput=null
StandardError=journal

[Install]
WantedBy=default.target
`

const timerBody = `
[Timer]
OnCalendar=%s
AccuracySec=1s

[Install]
WantedBy=timers.target
Also=%%N.service
`

// texts are the contents of a job's two files. timer is "" for a job that runs at boot.
type texts struct{ service, timer string }

func render(program string, job adapters.Job) (texts, error) {
	calendar, err := wakeTimes(job)
	if err != nil {
		return texts{}, err
	}
	name := unitName(job.Key)
	if len(name) > longestName {
		return texts{}, fmt.Errorf("its key makes a unit name of %d bytes, and the limit is %d; shorten its name", len(name), longestName)
	}
	words := []string{quote(":" + program), "tick"} // the colon keeps systemd from expanding $
	for _, word := range args.From(job).Words() {
		words = append(words, quote(word))
	}
	command := strings.Join(words, " ")
	if len(command) > longestCommand {
		return texts{}, fmt.Errorf("its command would be %d bytes long, and the limit is %d; move the command into a script", len(command), longestCommand)
	}
	killMode := "mixed" // a stop signals tick alone, which ends the job and records that
	if job.KeepBackground {
		killMode = "process"
	}
	// Only the next tick can tell that one was killed, and the alert must not wait for the next slot. That tick does not
	// repeat the slot, except for a job that runs at boot.
	restart := "no"
	if !job.NoAlert && len(calendar) > 0 {
		restart = "on-abnormal"
	}
	head := fmt.Sprintf(header, job.Key, quote(args.Escape(job.Workspace)))
	t := texts{service: head + fmt.Sprintf(serviceBody, command, killMode, restart)}
	if len(calendar) > 0 {
		t.timer = head + fmt.Sprintf(timerBody, strings.Join(calendar, "\nOnCalendar="))
	}
	return t, nil
}

// parseService reads the program and the job from a service. What is wrong with them shows as drift.
func parseService(content string) (program string, job adapters.Job) {
	words := settingWords(content, "ExecStart")
	if len(words) < 3 || words[1] != "tick" {
		return "", adapters.Job{}
	}
	job, _ = args.ParseWords(words[2:])
	return strings.TrimPrefix(words[0], ":"), job
}

// markedWorkspace returns the workspace that a file of ours names, or "".
func markedWorkspace(content string) string {
	return args.Unescape(strings.Join(settingWords(content, workspaceSetting), " "))
}

// settings yields the name and value of each line that has both. It reads the output of `systemctl show` too.
func settings(content string) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for line := range strings.Lines(content) {
			if name, value, ok := strings.Cut(line, "="); ok && !yield(strings.TrimSpace(name), strings.TrimSpace(value)) {
				return
			}
		}
	}
}

var commentLine = text.Pattern(`(?m)^[ \t]*[#;].*\n?`)

// oneSettingPerLine reads a file that a person wrote as systemd does. A line may end in any way, comments are dropped,
// and then a backslash joins a line to the next.
func oneSettingPerLine(content string) string {
	content = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content)
	return strings.ReplaceAll(commentLine().ReplaceAllString(content, ""), "\\\n", " ")
}

// valuesOf returns the values of every line that sets name.
func valuesOf(content, name string) (values []string) {
	for setting, value := range settings(content) {
		if setting == name {
			values = append(values, value)
		}
	}
	return values
}

// settingWords returns the words of the first line that sets name, and so undoes quote.
func settingWords(content, name string) []string {
	values := valuesOf(content, name)
	if len(values) == 0 {
		return nil
	}
	return splitWords(strings.ReplaceAll(values[0], "%%", "%"))
}

const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

// quote writes one word of a command. The word has been through args.Escape, so it has no backslash or control character.
func quote(word string) string {
	if word != "" && strings.Trim(word, alphanumeric+"/.-_:,+@=") == "" {
		return word
	}
	return `"` + strings.ReplaceAll(strings.ReplaceAll(word, `"`, `\"`), "%", "%%") + `"`
}

var (
	anyWord   = text.Pattern(`"(?:\\.|[^"\\])*"|[^ ]+`)
	anyEscape = text.Pattern(`\\(.)|"`)
)

// splitWords undoes the quoting of quote, and that of `systemctl show`. A shell's rules would not do: to systemd, a $
// or a backtick inside quotes is plain.
func splitWords(line string) []string {
	words := anyWord().FindAllString(line, -1)
	for i, word := range words {
		words[i] = anyEscape().ReplaceAllString(word, "$1")
	}
	return words
}

// unitName is the name of a job's units without their suffix. It has systemd's escapes for what a name cannot hold.
func unitName(key string) string {
	var name strings.Builder
	for _, b := range []byte(key) {
		if strings.IndexByte(alphanumeric+":-_.", b) >= 0 {
			name.WriteByte(b)
		} else {
			fmt.Fprintf(&name, `\x%02x`, b)
		}
	}
	return name.String()
}

// keyOf returns the key of the job that a unit file would belong to, going by its name.
func keyOf(file string) (key string, ok bool) {
	name, ok := strings.CutSuffix(file, ".service")
	if !ok {
		name, ok = strings.CutSuffix(file, ".timer")
	}
	key, err := url.PathUnescape(strings.ReplaceAll(name, `\x`, "%"))
	return key, ok && err == nil && args.IsKey(key) && unitName(key) == name
}
