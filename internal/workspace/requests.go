package workspace

import (
	"time"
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
	return RequestSource{Command: f.Dir.ReadCommand(m.Get("command")), Timeout: m.Get("timeout").Duration(defaultRequestsTimeout)}
}
