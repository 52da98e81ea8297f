package project

import (
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/pulse/match"
	"keeptime/internal/pulse/shared"
)

// A marker keeps a project or an entry out of drafts. No marker lets anything be sent.

// markerOf returns the marker among the keys of a project or an entry, or "". A value that is not understood, as in
// `share: ask me first`, counts as one.
func markerOf(m yamlfile.Mapping) string {
	for key, value := range m.All {
		written := plainText(value.Apart())
		yes, err := text.ParseBool(written)
		switch key = strings.ToLower(key); {
		case key == "share" && !yes, key == "private" && (yes || err != nil):
			return key + ": " + written
		case key == "tags" && slices.Contains(strings.Split(strings.ToLower(written), ", "), "confidential"):
			return "tags: [confidential]"
		}
	}
	return ""
}

// isMarkedEntry also counts any switch that Pulse does not know, such as `secret: true`, since that may be meant as one.
func isMarkedEntry(m yamlfile.Mapping) bool {
	for key, value := range m.All {
		written := strings.ToLower(plainText(value.Apart()))
		isSwitch := slices.Contains([]string{"true", "false", "yes", "no"}, written)
		if isSwitch && !slices.Contains([]string{"share", "private", "done", "due_inferred"}, key) {
			return true
		}
	}
	return markerOf(m) != ""
}

// Marks reports whether a line was made from an entry that has a marker.
func (p *Project) Marks(line shared.Line) bool {
	return line.Kind != match.Overview && slices.Contains(p.marked, line.Text)
}

// OptsIn reports whether the file says `share: true`.
func (p *Project) OptsIn() bool { return p.Err == nil && p.root.Get("share").Apart().Bool(false) }
