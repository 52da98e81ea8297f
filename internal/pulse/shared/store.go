package shared

import (
	"encoding/json"
	"maps"
	"slices"
)

// Store is all that may be sent without asking the owner, by slug.
type Store struct {
	Grants map[string]Grant `json:"projects,omitempty"`
}

// Grant is the owner's yes for one project.
type Grant struct {
	Text
	Day string `json:"day"` // on which it was given, as YYYY-MM-DD
	// IsOpen makes it a standing yes. Each poll then replaces the Text, and Fields, with what the file says.
	IsOpen bool            `json:"open,omitempty"`
	Fields json.RawMessage `json:"fields,omitempty"`
	// IsUnreadable makes questions about an open project wait for its file.
	IsUnreadable bool `json:"unreadable,omitempty"`
}

func (s Store) finder() Finder {
	var texts []Text
	for _, slug := range slices.Sorted(maps.Keys(s.Grants)) {
		if grant := s.Grants[slug]; len(grant.Lines) > 0 {
			texts = append(texts, grant.Text)
		}
	}
	return NewFinder(texts)
}
