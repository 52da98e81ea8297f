package openclaw

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"keeptime/adapters"
)

// Send delivers one message now, outside any job. It arrives as written.
func (h *Host) Send(ctx context.Context, to adapters.Delivery, message string) error {
	_, err := call[struct{}](ctx, h, "send", struct {
		Channel string `json:"channel"`
		To      string `json:"to"`
		Account string `json:"accountId,omitempty"`
		Agent   string `json:"agentId,omitempty"` // a gateway with several does not choose one
		Message string `json:"message"`
		Key     string `json:"idempotencyKey"`
	}{to.Channel, to.To, to.Account, h.agent, h.Literal(message), uuid.NewString()})
	if err != nil {
		return h.secrets(to.To).HideIn(fmt.Errorf("OpenClaw could not send the message: %w", err))
	}
	return nil
}
