package openclaw

import (
	"context"
	"encoding/json"
)

// Call makes any request, as another client would.
func (h *Host) Call(ctx context.Context, method, params string) (json.RawMessage, error) {
	return call[json.RawMessage](ctx, h, method, json.RawMessage(params))
}

func (h *Host) SetProtocol(version int) { h.transport.(*direct).protocol = version }

func (h *Host) SetPageSize(jobs int) { h.transport.(*direct).pageSize = jobs }
