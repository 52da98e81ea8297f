package sender

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/secret"
	"keeptime/internal/base/text"
	"keeptime/internal/base/web"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/config"
	"keeptime/internal/workspace"
)

// mostEntities is how many marked spans Telegram heeds in one message.
const mostEntities = 100

var (
	linkOrMention = text.Pattern(link + `|\B@\w+`)
	// chatProblem matches the answers of 400 that concern the chat, and not the message. The Bot API has no codes for them.
	chatProblem = text.Pattern(`(?i)chat|thread|topic|rights|peer_id`)
)

// telegram sends through a bot.
type telegram struct {
	TokenFile string `json:"token_file,omitempty"`
	APIRoot   string `json:"api_root,omitempty"`

	token string
}

type telegramMessage struct {
	Chat     string           `json:"chat_id"`
	Topic    json.Number      `json:"message_thread_id,omitempty"`
	Text     string           `json:"text"`
	Entities []telegramEntity `json:"entities,omitempty"`
}

type telegramEntity struct {
	Type   string `json:"type"`
	Offset int    `json:"offset"`
	Length int    `json:"length"`
}

type telegramAnswer struct {
	OK          bool   `json:"ok"`
	Description string `json:"description"`
	Parameters  struct {
		RetryAfter json.Number `json:"retry_after"`
		MovedTo    json.Number `json:"migrate_to_chat_id"`
	} `json:"parameters"`
}

func (t *telegram) read(dir workspace.Dir, m yamlfile.Mapping) []string {
	config.RequireOne(m, "token_file")
	t.TokenFile, t.APIRoot = config.ReadPath(dir, m.Get("token_file")), config.ReadURL(m.Get("api_root"), "https", "http")
	return []string{"token_file", "api_root"}
}

func (t *telegram) prepare(*config.Config) (err error) {
	t.token, err = safefile.ReadSecret(t.TokenFile)
	return err
}

func (*telegram) needsRecipient() {}

func (*telegram) format() format { return telegramFormat }

func (t *telegram) send(ctx context.Context, to adapters.Delivery, part Part) error {
	chat, topic, _ := strings.Cut(Canonical(to).To, topicMark)
	message := telegramMessage{Chat: chat, Topic: json.Number(topic), Text: part.Text, Entities: mentionsAsCode(part.Text)}
	reply, answer, err := t.post(ctx, message)
	// A group gets a new id when it becomes a supergroup.
	if moved := answer.Parameters.MovedTo; moved != "" {
		message.Chat = moved.String()
		reply, answer, err = t.post(ctx, message)
	}
	if err != nil || answer.OK && reply.OK() {
		return err
	}
	_, key, _ := strings.Cut(t.token, ":")
	reason := "Telegram answered " + reply.Explain(secret.List{t.token, key, chat})
	if message.Chat != chat {
		reason += " (the group has moved to " + message.Chat + ")"
	}
	reply.RetryAfter = max(reply.RetryAfter, web.RetryAfter(answer.Parameters.RetryAfter.String()))
	if reply.RetryAfter == 0 && chatProblem().MatchString(answer.Description) {
		return errors.New(reason)
	}
	return httpFailure(reply, reason)
}

func (t *telegram) post(ctx context.Context, message telegramMessage) (web.Reply, telegramAnswer, error) {
	root := strings.TrimSuffix(cmp.Or(t.APIRoot, "https://api.telegram.org"), "/")
	reply, err := web.PostJSON(ctx, root+"/bot"+t.token+"/sendMessage", nil, message)
	var answer telegramAnswer
	_ = json.Unmarshal(reply.Body, &answer) // what does not decode is not ok
	return reply, answer, forAll(err)
}

// mentionsAsCode marks each @name as code. Telegram finds mentions even in plain text, but not in code.
func mentionsAsCode(text string) []telegramEntity {
	spans := slices.DeleteFunc(linkOrMention().FindAllStringIndex(text, -1), func(span []int) bool { return text[span[0]] != '@' })
	if len(spans) > mostEntities {
		return []telegramEntity{{Type: "pre", Length: length(text)}}
	}
	var entities []telegramEntity
	for _, span := range spans {
		start, end := span[0], span[1]
		entities = append(entities, telegramEntity{Type: "code", Offset: length(text[:start]), Length: length(text[start:end])})
	}
	return entities
}
