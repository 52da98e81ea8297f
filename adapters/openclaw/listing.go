package openclaw

import (
	"encoding/json"
	"errors"
	"fmt"

	"keeptime/internal/base/text"
)

const listingLimit = 64 << 20

// listing is the gateway's jobs, or one page of them.
type listing struct {
	Jobs     []json.RawMessage `json:"jobs"`
	Total    *int              `json:"total"`
	HasMore  bool              `json:"hasMore"`
	Revision string            `json:"snapshotRevision"`
}

func decodeListing(reply json.RawMessage) (l listing, err error) {
	if err := json.Unmarshal(reply, &l); err != nil {
		return l, fmt.Errorf("the listing is unreadable: %w", err)
	}
	if l.Jobs == nil {
		return l, errors.New(`the listing has no "jobs"`)
	}
	return l, nil
}

// all returns the jobs, or an error if the listing is incomplete.
func (l listing) all() ([]json.RawMessage, error) {
	switch {
	case l.HasMore:
		return nil, fmt.Errorf("the listing is cut off after %s", text.Count(len(l.Jobs), "job"))
	case l.Total != nil && *l.Total != len(l.Jobs):
		return nil, fmt.Errorf("the listing holds %d of %s", len(l.Jobs), text.Count(*l.Total, "job"))
	}
	return l.Jobs, nil
}
