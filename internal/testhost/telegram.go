package testhost

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"
)

const (
	longestMessage = 4096 // UTF-16 units, after markup is parsed
	// pollPause keeps a client that polls for updates from spinning.
	pollPause = 5 * time.Second
)

var htmlTag = regexp.MustCompile(`<[^>]*>`)

// Message is one that Telegram accepted.
type Message struct {
	ChatID    string
	Text      string
	ParseMode string
	Thread    string // the topic, or ""
}

// Shown is the text as the reader sees it, without markup.
func (m Message) Shown() string {
	if strings.EqualFold(m.ParseMode, "HTML") {
		return html.UnescapeString(htmlTag.ReplaceAllString(m.Text, ""))
	}
	return m.Text
}

// Telegram stands in for the Bot API. It takes any token and any chat.
type Telegram struct {
	URL string // the API root

	stopping <-chan struct{}

	mu         sync.Mutex
	messages   []Message
	down       bool
	retryAfter *int
}

// StartTelegram serves on loopback until the test ends.
func StartTelegram(t testing.TB) *Telegram {
	t.Helper()
	telegram := &Telegram{stopping: t.Context().Done()}
	server := httptest.NewServer(http.HandlerFunc(telegram.serve))
	t.Cleanup(server.Close)
	telegram.URL = server.URL
	return telegram
}

// Messages returns those accepted so far, oldest first.
func (tg *Telegram) Messages() []Message {
	tg.mu.Lock()
	defer tg.mu.Unlock()
	return slices.Clone(tg.messages)
}

// SetDown makes every message fail with 502, or pass again.
func (tg *Telegram) SetDown(down bool) {
	tg.mu.Lock()
	defer tg.mu.Unlock()
	tg.down = down
}

// RateLimitOnce answers the next message with 429 and this retry_after.
func (tg *Telegram) RateLimitOnce(seconds int) {
	tg.mu.Lock()
	defer tg.mu.Unlock()
	tg.retryAfter = &seconds
}

func (tg *Telegram) serve(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	result := "true"
	switch path.Base(r.URL.Path) {
	case "sendMessage":
		tg.send(w, readMessage(r))
		return
	case "getMe":
		result = `{"id": 111, "is_bot": true, "first_name": "Test", "username": "test_bot"}`
	case "getWebhookInfo":
		result = `{"url": "", "has_custom_certificate": false, "pending_update_count": 0}`
	case "getUpdates":
		select {
		case <-time.After(pollPause):
		case <-tg.stopping:
		}
		result = "[]"
	}
	_, _ = fmt.Fprintf(w, `{"ok": true, "result": %s}`, result)
}

func (tg *Telegram) send(w http.ResponseWriter, message Message) {
	refuse := func(status int, description, more string) {
		w.WriteHeader(status)
		_, _ = fmt.Fprintf(w, `{"ok": false, "error_code": %d, "description": %q%s}`, status, description, more)
	}
	shown := message.Shown()
	tg.mu.Lock()
	defer tg.mu.Unlock()
	switch {
	case tg.down:
		refuse(http.StatusBadGateway, "Bad Gateway", "")
	case tg.retryAfter != nil:
		seconds := *tg.retryAfter
		tg.retryAfter = nil
		refuse(http.StatusTooManyRequests, fmt.Sprintf("Too Many Requests: retry after %d", seconds),
			fmt.Sprintf(`, "parameters": {"retry_after": %d}`, seconds))
	case message.ChatID == "":
		refuse(http.StatusBadRequest, "Bad Request: chat_id is empty", "")
	case strings.TrimSpace(shown) == "":
		refuse(http.StatusBadRequest, "Bad Request: message text is empty", "")
	case len(utf16.Encode([]rune(shown))) > longestMessage:
		refuse(http.StatusBadRequest, "Bad Request: message is too long", "")
	default:
		tg.messages = append(tg.messages, message)
		var thread string
		if message.Thread != "" {
			thread = `, "is_topic_message": true, "message_thread_id": ` + message.Thread
		}
		_, _ = fmt.Fprintf(w, `{"ok": true, "result": {"message_id": %d, "date": %d, "chat": {"id": 12345, "type": "private"}%s}}`,
			len(tg.messages), time.Now().Unix(), thread)
	}
}

// readMessage takes JSON or a form, as Telegram does. What it cannot read stays empty, and is refused as such.
func readMessage(r *http.Request) Message {
	if !strings.HasPrefix(r.Header.Get("Content-Type"), "application/json") {
		return Message{
			ChatID: r.FormValue("chat_id"), Text: r.FormValue("text"), ParseMode: r.FormValue("parse_mode"),
			Thread: r.FormValue("message_thread_id"),
		}
	}
	var body struct {
		ChatID    json.RawMessage `json:"chat_id"` // a number or a string
		Text      string          `json:"text"`
		ParseMode string          `json:"parse_mode"`
		Thread    json.Number     `json:"message_thread_id"`
	}
	_ = json.NewDecoder(r.Body).Decode(&body)
	return Message{ChatID: strings.Trim(string(body.ChatID), `"`), Text: body.Text, ParseMode: body.ParseMode, Thread: body.Thread.String()}
}
