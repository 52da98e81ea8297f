package config

import (
	"time"

	"keeptime/internal/base/yamlfile"
	"keeptime/internal/workspace"
)

const defaultRequestsTimeout = 30 * time.Second

// RequestSource is `requests:` in keeptime.yaml: a program that prints further open requests. The zero value is none.
type RequestSource struct {
	Command []string      `json:"command"`
	Timeout time.Duration `json:"timeout"`
}

// IsZero reports whether there is no source.
func (s RequestSource) IsZero() bool { return len(s.Command) == 0 }

// RequestSource reads `requests:`.
func (f *File) RequestSource() RequestSource {
	m := f.Section("requests").Mapping("command", "timeout")
	if m.IsMapping() {
		RequireOne(m, "command")
	}
	return RequestSource{Command: ReadCommand(f.Dir, m.Get("command")), Timeout: m.Get("timeout").Duration(defaultRequestsTimeout)}
}

// SetRequestCommand writes requests.command into keeptime.yaml.
func SetRequestCommand(d workspace.Dir, argv []string) error {
	var items []yamlfile.Node
	for _, word := range argv {
		items = append(items, yamlfile.String(word))
	}
	return Edit(d, func(root yamlfile.Mapping) error {
		root.Own("requests", yamlfile.Object()).Mapping().Set("command", yamlfile.Items(items...))
		return nil
	})
}
