package sender

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"time"
	"unicode/utf16"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/base/web"
)

// telegramLimit counts UTF-16 units.
const telegramLimit = 4096

type telegram struct{ root, token string }

// Split cuts after a line where that wastes less than half a part. Telegram refuses a part of white space alone.
func (telegram) Split(message string) []string {
	var parts []string
	for message != "" {
		end, units := len(message), 0
		for i, r := range message {
			if units += utf16.RuneLen(r); units > telegramLimit {
				end = i
				break
			}
		}
		if line := strings.LastIndexByte(message[:end], '\n'); end < len(message) && line > end/2 {
			end = line + 1
		}
		if strings.TrimSpace(message[:end]) != "" {
			parts = append(parts, message[:end])
		}
		message = message[end:]
	}
	return parts
}

func (t telegram) Send(ctx context.Context, to adapters.Delivery, part string) error {
	// OpenClaw's spelling of a destination works here too, so that a profile survives a change of host.
	chat, topic, _ := strings.Cut(strings.TrimPrefix(to.To, "telegram:"), ":topic:")
	reply, err := web.PostJSON(ctx, strings.TrimSuffix(t.root, "/")+"/bot"+t.token+"/sendMessage", nil, struct {
		Chat  string      `json:"chat_id"`
		Topic json.Number `json:"message_thread_id,omitempty"`
		Text  string      `json:"text"`
	}{chat, json.Number(topic), part})
	if err != nil {
		return err
	}
	var answer struct {
		OK          bool   `json:"ok"`
		Description string `json:"description"`
		Parameters  struct {
			RetryAfter int `json:"retry_after"`
		} `json:"parameters"`
	}
	_ = json.Unmarshal(reply.Body, &answer) // what does not decode is not ok
	switch wait := max(time.Duration(answer.Parameters.RetryAfter)*time.Second, reply.RetryAfter); {
	case answer.OK && reply.OK():
		return nil
	case wait > 0:
		return TooSoon{wait}
	}
	return failure(reply, "Telegram answered "+text.Hide(cmp.Or(answer.Description, reply.Status), t.token, chat))
}
