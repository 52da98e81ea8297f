package sender

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/base/web"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/workspace"
)

// telegram sends through a bot.
type telegram struct {
	TokenFile string `json:"token_file,omitempty"`
	APIRoot   string `json:"api_root,omitempty"`

	token string
}

func (t *telegram) read(dir workspace.Dir, m yamlfile.Mapping) []string {
	workspace.RequireOne(m, "token_file")
	t.TokenFile, t.APIRoot = dir.ReadPath(m.Get("token_file")), workspace.ReadURL(m.Get("api_root"), "https", "http")
	return []string{"token_file", "api_root"}
}

func (t *telegram) prepare(*workspace.Config) (err error) {
	t.token, err = safefile.ReadSecret(t.TokenFile)
	return err
}

func (*telegram) maxLength() int { return 4096 }

func (t *telegram) send(ctx context.Context, to adapters.Delivery, part string) error {
	root := strings.TrimSuffix(cmp.Or(t.APIRoot, "https://api.telegram.org"), "/")
	// OpenClaw's spelling of a destination works here too, so that a profile survives a change of host.
	chat, topic, _ := strings.Cut(strings.TrimPrefix(to.To, "telegram:"), ":topic:")
	reply, err := web.PostJSON(ctx, root+"/bot"+t.token+"/sendMessage", nil, struct {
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
		return RateLimitError{wait}
	}
	return httpFailure(reply, "Telegram answered "+text.Hide(cmp.Or(answer.Description, reply.Status), t.token, chat))
}
