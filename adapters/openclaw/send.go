package openclaw

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"keeptime/adapters"
	"keeptime/internal/base/jsontree"
)

// Send implements adapters.Sender. The message arrives as written.
func (h *Host) Send(ctx context.Context, to adapters.Delivery, message string) error {
	params := jsontree.Object{"channel": to.Channel, "to": to.To, "message": h.Literal(message), "idempotencyKey": uuid.NewString()}
	if to.Account != "" {
		params["accountId"] = to.Account
	}
	if h.options.Agent != "" { // a gateway with several agents does not choose one
		params["agentId"] = h.options.Agent
	}
	_, err := call[struct{}](ctx, h, "send", params)
	if err != nil {
		return h.secrets(to.To).HideIn(fmt.Errorf("OpenClaw could not send the message: %w", err))
	}
	return nil
}
