package openclaw

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/jsontree"
	"keeptime/internal/base/text"
)

const (
	listingLimit = 64 << 20
	jobsPerPage  = 200
	maxListings  = 10
)

// storedJob is a job as the gateway lists it, after any edit by hand.
type storedJob struct {
	ID          string
	Revision    string `json:"configRevision"`
	CreatedAtMS int64
	Owner       *json.RawMessage
	ToolPolicy  struct{ Mode string } `json:"scheduledToolPolicy"`
	State       storedState
	record

	whole      jsontree.Object
	unreadable error // the fields that could be read are still there
}

// UnmarshalJSON never fails, so that someone else's job cannot break a listing.
func (s *storedJob) UnmarshalJSON(data []byte) error {
	type fieldsOnly storedJob
	s.whole = jsontree.Of(json.RawMessage(data))
	s.unreadable = errors.Join(json.Unmarshal(data, (*fieldsOnly)(s)), s.decode(s.whole))
	if s.unreadable == nil && s.ID == "" {
		s.unreadable = errors.New("it has no id")
	}
	return nil
}

// List implements adapters.Host.
func (h *Host) List(ctx context.Context, prefix string) (adapters.Listing, error) {
	listed, err := h.listAll(ctx, prefix)
	if err != nil {
		return adapters.Listing{}, err
	}
	var listing adapters.Listing
	for _, stored := range listed.jobs {
		if key := stored.job.Key; key == "" || !strings.HasPrefix(key, prefix) {
			continue
		}
		if stored.unreadable != nil {
			return adapters.Listing{}, h.secrets().HideIn(fmt.Errorf("cannot read OpenClaw's job %q: %w", stored.job.Key, stored.unreadable))
		}
		h.ours[stored.ID] = stored
		listing.Jobs = append(listing.Jobs, h.installed(stored))
	}
	listing.Fault = h.schedulerFault(ctx)
	return listing, nil
}

// snapshot is every job of the gateway, and the prefix of those that were asked for.
type snapshot struct {
	jobs   []storedJob
	prefix string
}

// lastListing asks the gateway only if nothing has been listed since the last write.
func (h *Host) lastListing(ctx context.Context) (*snapshot, error) {
	if h.listed != nil {
		return h.listed, nil
	}
	return h.listAll(ctx, "")
}

var errListingChanged = errors.New("they changed during each listing; try again")

// listAll starts again if the jobs change between two pages, because a job could be missed.
func (h *Host) listAll(ctx context.Context, prefix string) (*snapshot, error) {
	jobs, err := h.readPages(ctx)
	for attempt := 1; attempt < maxListings && errors.Is(err, errListingChanged); attempt++ {
		jobs, err = h.readPages(ctx)
	}
	if err != nil {
		return nil, h.secrets().HideIn(fmt.Errorf("cannot list OpenClaw's jobs: %w", err))
	}
	h.listed = &snapshot{jobs, prefix}
	return h.listed, nil
}

type jobsPage struct {
	Jobs     []storedJob
	Total    *int
	HasMore  bool
	Revision string `json:"snapshotRevision"`
}

// readPages returns every job, disabled ones included. A listing that may be incomplete is an error.
func (h *Host) readPages(ctx context.Context) (jobs []storedJob, err error) {
	revision, size := "", 0
	for {
		// Previews are off because the gateway would look up each job's destination for them.
		query := jsontree.Object{"includeDisabled": true, "includeDeliveryPreviews": false, "limit": jobsPerPage, "offset": len(jobs)}
		reply := json.RawMessage(h.options.Saved)
		if reply == nil {
			reply, err = call[json.RawMessage](ctx, h, "cron.list", query)
		}
		if err != nil {
			return nil, err
		}
		var page jobsPage
		err = json.Unmarshal(reply, &page)
		size += len(reply)
		jobs = append(jobs, page.Jobs...)
		switch {
		case err != nil:
			return nil, fmt.Errorf("the listing is unreadable: %w", err)
		case page.Jobs == nil:
			return nil, errors.New(`the listing has no "jobs"`)
		case revision != "" && page.Revision != revision:
			return nil, errListingChanged
		case size > listingLimit:
			return nil, fmt.Errorf("the listing is larger than %s", text.Size(listingLimit))
		case page.HasMore && (page.Revision == "" || len(page.Jobs) == 0 || h.options.Saved != nil): // the next page cannot be checked, or never comes
			return nil, fmt.Errorf("the listing is cut off after %s", text.Count(len(jobs), "job"))
		case page.HasMore:
			revision = page.Revision
		case page.Total != nil && *page.Total != len(jobs):
			return nil, fmt.Errorf("the listing holds %d of %s", len(jobs), text.Count(*page.Total, "job"))
		default:
			return jobs, nil
		}
	}
}
