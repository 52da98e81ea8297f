package openclaw

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"keeptime/adapters"
	"keeptime/internal/base/text"
)

const (
	maxKeyLength = 200 // UTF-16 units
	// maxJobSize keeps a request under 128 KiB. The CLI takes it as one argument, and Linux allows no longer one.
	maxJobSize = 120 << 10

	// The gateway stores these in a script that gives none, and lowers what is above its limits.
	defaultScriptTimeout = 5 * time.Minute
	longestScriptTimeout = 15 * time.Minute
	defaultToolBudget    = 50
	largestToolBudget    = 200
)

var (
	reservedNamespaces = []string{"heartbeat", "heartbeat-task", "skill-collection-review"}
	agentID            = text.Pattern(`^[a-z0-9][a-z0-9_-]{0,63}$`)
	telegramChatID     = text.Pattern(`^([a-zA-Z]+:)*-?\d+(:|$)`)
)

// Normalize implements adapters.Host. It makes every change that the gateway would make to the job.
func (h *Host) Normalize(job adapters.Job) (adapters.Job, error) {
	n := &job.Native
	for _, value := range []*string{
		&job.Zone, &job.Prompt, &job.Model, &job.Description, &job.Delivery.Channel, &job.Delivery.To, &job.Delivery.Account,
		&n.Event, &n.Script, &n.Trigger, &n.Agent, &n.Session, &n.SessionKey, &n.DisplayName, &n.Thinking, &n.Webhook, &n.Thread,
	} {
		*value = trim(*value)
	}
	job.Timeout, job.CatchUp = wholeSeconds(max(0, job.Timeout)), 0
	if job.Unlimited {
		job.Timeout = 0
	}
	job, err := normalizeSchedule(job)
	if err != nil {
		return adapters.Job{}, err
	}
	job, err = h.normalizeSupervision(job)
	if err != nil {
		return adapters.Job{}, err
	}
	if len(job.Command) == 0 {
		job.Dir, job.Stdin = "", ""
		job.Env = nil
	}
	if job.Prompt == "" {
		job.Model = ""
	}
	job.Dir = protectSpaces(job.Dir)
	if len(job.Env) == 0 {
		job.Env = nil
	}
	// Check before ToLower, which would replace invalid UTF-8 and so hide it.
	if err := checkText(job); err != nil {
		return adapters.Job{}, err
	}
	job.Delivery.Channel, job.Delivery.Owner = strings.ToLower(job.Delivery.Channel), false
	job = normalizeNative(job)
	for _, check := range []func(adapters.Job) error{checkKey, checkPayload, checkEmptyArgument, checkDelivery, checkNative, h.checkSize} {
		if err := check(job); err != nil {
			return adapters.Job{}, err
		}
	}
	return job, nil
}

// trim removes white space as the gateway's JavaScript does. Unlike Go, that trims U+FEFF and keeps U+0085.
func trim(s string) string {
	return strings.TrimFunc(s, func(r rune) bool { return r == '\uFEFF' || r != '\u0085' && unicode.IsSpace(r) })
}

// protectSpaces returns a path to the same folder that has no white space at either end, for the gateway to trim.
func protectSpaces(dir string) string {
	if trim(dir+"/") != dir+"/" {
		dir = "./" + dir
	}
	if trim(dir) != dir {
		dir += "/"
	}
	return dir
}

// splitKey returns the three parts of a key, spelled as the gateway stores them.
func splitKey(key string) (namespace, agent, name string) {
	namespace, rest, _ := strings.Cut(key, ":")
	agent, name, _ = strings.Cut(rest, ":")
	return namespace, strings.ToLower(agent), trim(name)
}

func checkKey(job adapters.Job) error {
	namespace, agent, name := splitKey(job.Key)
	switch length := len(utf16.Encode([]rune(job.Key))); {
	case length > maxKeyLength:
		return fmt.Errorf("the key has %d characters and OpenClaw allows %d; shorten the job's name", length, maxKeyLength)
	case namespace == "" || name == "" || trim(job.Key) != job.Key:
		return fmt.Errorf("the key %q is not <namespace>:<agent>:<name>", job.Key)
	case slices.Contains(reservedNamespaces, namespace):
		return fmt.Errorf("OpenClaw reserves the namespace %q for its own jobs; choose another", namespace)
	case !agentID().MatchString(agent):
		return fmt.Errorf("%q cannot be an OpenClaw agent; use up to 64 letters, digits, - and _", agent)
	}
	return nil
}

func checkText(job adapters.Job) error {
	for _, field := range []struct {
		name   string
		values []string
	}{
		{"key", []string{job.Key}},
		{"command", job.Command},
		{"prompt", []string{job.Prompt, job.Model}},
		{"description", []string{job.Description}},
		{"stdin", []string{job.Stdin}},
		{"event", []string{job.Native.Event}},
		{"dir", []string{job.Dir}},
		{"env", slices.AppendSeq(slices.Collect(maps.Keys(job.Env)), maps.Values(job.Env))},
		{"deliver", []string{job.Delivery.Channel, job.Delivery.To, job.Delivery.Account}},
	} {
		if all := strings.Join(field.values, " "); !utf8.ValidString(all) || strings.ContainsRune(all, 0) {
			return fmt.Errorf("%s holds a NUL or bytes that are not UTF-8, which OpenClaw cannot carry", field.name)
		}
	}
	return nil
}

func checkPayload(job adapters.Job) error {
	actions := []bool{len(job.Command) > 0, job.Prompt != "", job.Native.Event != "", job.Native.Script != ""}
	switch first := slices.Index(actions, true); {
	case first < 0 || slices.Contains(actions[first+1:], true):
		return errors.New("a job needs either a command or a prompt, or else an event or a script")
	case len(job.Command) > 0 && job.Command[0] == "":
		return errors.New("the command's first word is empty; name a program")
	}
	for _, name := range slices.Sorted(maps.Keys(job.Env)) {
		if name == "" || trim(name) != name || strings.Contains(name, "=") {
			return fmt.Errorf("env: %q cannot be the name of a variable", name)
		}
	}
	return nil
}

func checkDelivery(job adapters.Job) error {
	switch d := job.Delivery; {
	case d != adapters.Delivery{} && isLastChat(d) && !job.Native.LastChat:
		return errors.New("deliver needs a named channel and a `to`; otherwise OpenClaw sends to whichever chat was used last, which `last_chat: true` allows")
	case d.Channel == "telegram" && d.To != "" && !telegramChatID().MatchString(d.To):
		return errors.New("deliver needs the numeric id of the Telegram chat; OpenClaw rewrites a job that gives a name")
	}
	return nil
}

func (h *Host) checkSize(job adapters.Job) error {
	request, err := json.Marshal(h.recordOf(job).settings())
	if len(request) > maxJobSize {
		return fmt.Errorf("the job is larger than %s; move its text into a file", text.Size(maxJobSize))
	}
	return err
}

// normalizeNative makes the changes that the gateway would make to the native settings.
func normalizeNative(job adapters.Job) adapters.Job {
	n := &job.Native
	n.Agent = strings.ToLower(n.Agent)
	n.NoOutputTimeout = wholeSeconds(n.NoOutputTimeout)
	n.LastChat = n.LastChat && job.Delivery.Channel != "" && isLastChat(job.Delivery)
	if n.Event != "" {
		job.Timeout, job.Unlimited = 0, false
	}
	if n.Script != "" && job.Unlimited {
		job.Timeout, job.Unlimited = longestScriptTimeout, false
	}
	if n.Script != "" {
		job.Timeout = cmp.Or(job.Timeout, defaultScriptTimeout)
		n.ToolBudget = cmp.Or(n.ToolBudget, defaultToolBudget)
	}
	return withoutUsualSettings(job)
}

func checkNative(job adapters.Job) error {
	n := job.Native
	session := cmp.Or(n.Session, usualSession(job))
	switch {
	case n.Agent != "" && !agentID().MatchString(n.Agent):
		return fmt.Errorf("`agent`: %q cannot be an OpenClaw agent; use up to 64 letters, digits, - and _", n.Agent)
	case n.Event != "" && session != mainSession:
		return errors.New("an `event` goes to the main session; remove `session`")
	case session == mainSession && n.Event == "" && n.Script == "":
		return errors.New("only an `event` or a `script` can have `session: main`")
	case session == mainSession && job.Delivery.Channel != "":
		return errors.New("a job in the main session can `deliver` only to a webhook")
	case session == "current" && n.SessionKey == "":
		return errors.New("`session: current` needs the `session_key` of that session")
	case n.Script != "" && session != mainSession && session != isolatedSession:
		return errors.New("a `script` needs `session: main` or `session: isolated`")
	case n.Script != "" && job.Timeout > longestScriptTimeout:
		return fmt.Errorf("the `timeout` of a `script` is at most %s", text.Duration(longestScriptTimeout))
	case n.Script != "" && n.Trigger != "":
		return errors.New("a `script` cannot have a `trigger`; put the condition into the script")
	case n.ToolBudget > largestToolBudget:
		return fmt.Errorf("`tool_budget` is at most %d", largestToolBudget)
	}
	return nil
}
