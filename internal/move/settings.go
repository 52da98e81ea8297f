package move

import (
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"keeptime/internal/base/secret"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/config"
	"keeptime/internal/hosts"
)

// Mapped is a setting in which a path of the old machine becomes this one's. Likely secrets in it are hidden.
type Mapped struct {
	Setting string `json:"setting"`
	Before  string `json:"before"`
	After   string `json:"after"`
}

// meaning is what a setting's value is known to be.
type meaning int

const (
	prose meaning = iota // or anything else in which no path is changed
	pathList
	command
)

// meaningOf goes by the keys that lead to a value, in keeptime.yaml, in the records that copy from it, and in an obligation.
func meaningOf(keys []string, v yamlfile.Value) meaning {
	key, parent := keys[len(keys)-1], strings.Join(keys[:len(keys)-1], " ")
	switch {
	case parent == "defaults env", len(keys) == 4 && keys[0] == "jobs" && keys[2] == "env":
		if secret.Likely(key, v.Apart().Text()) {
			return prose
		}
		return pathList
	case key == "command" && slices.Contains(hosts.Names(), parent), parent == "pulse teammates":
		return pathList
	case key == "command", strings.HasSuffix(key, "_command"), key == "args" && parent == "action":
		return command
	case config.IsPathKey(key), slices.Contains([]string{"path", "shell", "file", "onedrive", "home", "stores"}, key), strings.HasSuffix(key, "_file"):
		return pathList
	}
	return prose
}

// inSettings maps the paths and commands under a mapping, or only under some of its keys. left are the settings that
// still mention an old path.
func (m pathMap) inSettings(root yamlfile.Mapping, only ...string) (mapped []Mapped, left []string) {
	var edits []func() // made last, because an alias leads to one value twice
	var visit func(keys []string, v yamlfile.Value)
	visit = func(keys []string, v yamlfile.Value) {
		if v.IsMapping() {
			for key, inner := range v.Mapping().All {
				visit(append(slices.Clip(keys), key), inner)
			}
			return
		}
		var before, after []string
		var changed, mentions int
		for _, item := range v.List() {
			if item.IsMapping() || item.IsList() {
				visit(keys, item)
				continue
			}
			old := item.Verbatim()
			now, n := old, 0
			switch is := meaningOf(keys, v); {
			case is == pathList:
				now, n = m.inWord(asVariable, old)
			case is == command && (v.IsList() || keys[len(keys)-1] == "args"):
				now, n = m.inArgument(before, old)
			case is == command:
				now, n = m.inScript(old)
			}
			if n > 0 {
				edits = append(edits, func() { item.SetText(now) })
			}
			before, after, changed, mentions = append(before, old), append(after, now), changed+n, mentions+m.mentions(old)
		}
		setting := strings.Join(keys, ".")
		if changed > 0 {
			mapped = append(mapped, Mapped{setting, show(v, before), show(v, after)})
		}
		if mentions > changed {
			left = append(left, setting)
		}
	}
	for key, v := range root.All {
		// An anchor under x- has the meaning of the key that uses it.
		if slices.Contains(only, key) || only == nil && !strings.HasPrefix(key, "x-") {
			visit([]string{key}, v.Apart())
		}
	}
	for _, edit := range edits {
		edit()
	}
	return mapped, left
}

func show(v yamlfile.Value, words []string) string {
	if v.IsList() {
		return shellescape.QuoteCommand(secret.HideLikelyArgs(words))
	}
	return secret.HideLikely(words[0])
}
