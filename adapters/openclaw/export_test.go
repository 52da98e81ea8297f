package openclaw

import (
	"context"
	"encoding/json"

	"keeptime/internal/base/jsontree"
)

// Call makes any request, as another client would.
func (h *Host) Call(ctx context.Context, method, params string) (json.RawMessage, error) {
	return call[json.RawMessage](ctx, h, method, jsontree.Of(json.RawMessage(params)))
}
