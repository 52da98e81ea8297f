package sender

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"keeptime/adapters"
	"keeptime/internal/config"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

const testToken = "s3cret-t0ken"

var toTeam = adapters.Delivery{Channel: "team"}

// declare makes the channel "team". It goes through the record of an apply, so every test also checks what is stored.
func declare(t *testing.T, settings string) Channels {
	t.Helper()
	dir := workspace.Dir(t.TempDir())
	err := errors.Join(
		os.WriteFile(dir.ConfigFile(), []byte("channels: {team: {"+settings+"}}"), 0o600),
		os.WriteFile(filepath.Join(string(dir), "token"), []byte(testToken), 0o600),
	)
	file, openErr := config.Open(dir)
	if err != nil || openErr != nil {
		t.Fatal(err, openErr)
	}
	channels := ReadChannels(file, file.Config())
	if err := file.Err(); err != nil {
		t.Fatal(err)
	}
	var record state.Installed
	channels.Record(&record, nil)
	channels.byName["team"] = decode(record.Channels["team"])
	return channels
}

// serve returns a server's URL, and the bodies that it is sent.
func serve(t *testing.T, answer func(w http.ResponseWriter, body string)) (string, *[]string) {
	var bodies []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies = append(bodies, string(body))
		answer(w, string(body))
	}))
	t.Cleanup(server.Close)
	return server.URL, &bodies
}

func accept(w http.ResponseWriter, _ string) { _, _ = io.WriteString(w, `{"ok":true}`) }

func acceptSilently(http.ResponseWriter, string) {}

// kindOf is how the queue will take an error.
func kindOf(err error) string {
	if refused, ok := errors.AsType[RefusedError](err); ok {
		return map[bool]string{true: "maybe too long", false: "refused"}[refused.MaybeTooLong]
	}
	if limit, ok := errors.AsType[RateLimitError](err); ok {
		return "wait " + limit.Wait.String()
	}
	if err != nil {
		return "down"
	}
	return "accepted"
}

func TestFailuresHaveAKindAndAReasonAndNoSecret(t *testing.T) {
	for code, want := range map[int]string{
		400: "maybe too long", 413: "maybe too long", 422: "maybe too long", 429: "wait 1h0m0s",
		302: "down", 401: "down", 403: "down", 404: "down", 410: "down", 500: "down", 503: "down",
	} {
		address, _ := serve(t, func(w http.ResponseWriter, _ string) {
			if code == http.StatusTooManyRequests {
				w.Header().Set("Retry-After", "31536000")
			}
			w.Header().Set("Location", "/login")
			w.WriteHeader(code)
			_, _ = fmt.Fprintf(w, `{"description":"not today, %s"}`, testToken)
		})
		host := strings.TrimPrefix(address, "http://")
		channels := []string{
			"type: webhook, url: '" + address + "/" + testToken + "'",
			"type: telegram, token_file: token, api_root: '" + address + "'",
			"type: shoutrrr, url: 'ntfy://me:" + testToken + "@" + host + "/topic?scheme=http'",
			"type: shoutrrr, url: 'generic+" + address + "/" + testToken + "'",
		}
		for _, settings := range channels {
			err := declare(t, settings).Send(t.Context(), toTeam, "hello")
			if kindOf(err) != want || !strings.Contains(err.Error(), "not today") || strings.Contains(err.Error(), testToken) {
				t.Errorf("%s, %d: got %s (%v), want %s", settings, code, kindOf(err), err, want)
			}
		}
	}
}

func TestCommandFailures(t *testing.T) {
	for code, want := range map[int]string{1: "refused", 75: "down", 127: "down"} {
		err := declare(t, fmt.Sprintf("type: command, command: 'echo not today >&2; exit %d'", code)).Send(t.Context(), toTeam, "hello")
		if kindOf(err) != want || !strings.Contains(err.Error(), "not today") {
			t.Errorf("exit %d: got %s (%v), want %s", code, kindOf(err), err, want)
		}
	}
}

func TestWebhookBodies(t *testing.T) {
	const message = "<!channel> @everyone <@U1> a@b.org *x* https://a.example/@b_c"
	const plain = "<·!channel> @·everyone <@·U1> a@b.org *x* https://a.example/@b_c" // · stands for the space of no width
	for path, want := range map[string]string{
		"/hook": `{"text":"` + plain + `"}`,
		"/api/webhooks/1/token": `{"content":"\\<·!channel> @·everyone \\<@·U1> a@b.org \\*x\\* https://a.example/@b_c",` +
			`"allowed_mentions":{"parse":[]}}`,
		"/services/T1/B1/token": `{"text":"&lt;·!channel&gt; @·everyone &lt;@·U1&gt; a@b.org *x* https://a.example/@b_c","mrkdwn":false}`,
		"/workflows/1/triggers/manual/paths/invoke": `{"text":"` + message + `","type":"message","attachments":[{"contentType":` +
			`"application/vnd.microsoft.card.adaptive","content":{"type":"AdaptiveCard","version":"1.2","body":[` +
			`{"type":"RichTextBlock","inlines":[{"type":"TextRun","text":"` + message + `"}]}]}}]}`,
	} {
		address, bodies := serve(t, acceptSilently)
		if err := declare(t, "type: webhook, url: '"+address+path+"'").Send(t.Context(), toTeam, message); err != nil {
			t.Fatal(err)
		}
		readable := strings.NewReplacer(`\u003c`, "<", `\u003e`, ">", `\u0026`, "&", zeroWidthSpace, "·")
		var gotJSON, wantJSON any
		got := readable.Replace((*bodies)[0])
		if err := errors.Join(json.Unmarshal([]byte(got), &gotJSON), json.Unmarshal([]byte(want), &wantJSON)); err != nil || !reflect.DeepEqual(gotJSON, wantJSON) {
			t.Errorf("%s\n got %s\nwant %s", path, got, want)
		}
	}
}

func TestLimitsHoldAfterEscaping(t *testing.T) {
	message := strings.Repeat("*😀_", 1500)
	for setting, limit := range map[string]int{"": 2000, ", max_length: 9000": 2000, ", max_length: 300": 300} {
		address, bodies := serve(t, acceptSilently)
		if err := declare(t, "type: webhook, url: '"+address+"/api/webhooks/1/a'"+setting).Send(t.Context(), toTeam, message); err != nil {
			t.Fatal(err)
		}
		shown := ""
		for _, raw := range *bodies {
			var body struct{ Content string }
			if err := json.Unmarshal([]byte(raw), &body); err != nil || length(body.Content) > limit {
				t.Errorf("%q: a part has %d units: %v", setting, length(body.Content), err)
			}
			shown += strings.ReplaceAll(body.Content, `\`, "")
		}
		if shown != message {
			t.Errorf("%q: the parts do not make the message", setting)
		}
	}
}

func TestCutAlwaysAdvancesAndFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := format{maxLength: rapid.IntRange(0, 30).Draw(t, "length"), maxBytes: rapid.IntRange(0, 30).Draw(t, "bytes"), escape: escapeSlack}
		message := rapid.StringOfN(rapid.RuneFrom([]rune("a@<&\n é😀")), 1, 80, -1).Draw(t, "message")
		part, rest := f.cut(message)
		sent := f.render(part)
		tooLong := f.maxLength > 0 && length(sent) > f.maxLength || f.maxBytes > 0 && len(sent) > f.maxBytes
		if part == "" || part+rest != message || tooLong && len([]rune(part)) > 1 {
			t.Fatalf("cut into %q and %q", part, rest)
		}
	})
}

func TestTelegramSpellings(t *testing.T) {
	address, bodies := serve(t, accept)
	channels := declare(t, "type: telegram, token_file: token, api_root: '"+address+"'")
	for want, spellings := range map[string][]string{
		`"12345"`:                         {"12345", "tg:12345", "telegram:12345", "team:12345", " Telegram:12345"},
		`"-100123"`:                       {"-100123", "telegram:group:-100123", "-100123:1", "tg:-100123:topic:1"},
		`"-100123","message_thread_id":7`: {"-100123:7", "-100123:topic:7", "telegram:group:-100123:topic:7"},
		`"@news"`:                         {"@news", "tg:@News"},
	} {
		first := Canonical(adapters.Delivery{Channel: "team", To: spellings[0]})
		for _, spelling := range spellings {
			*bodies = nil
			to := adapters.Delivery{Channel: "team", To: spelling}
			err := channels.Send(t.Context(), to, "hi")
			if err != nil || !slices.Equal(*bodies, []string{`{"chat_id":` + want + `,"text":"hi"}`}) || Canonical(to) != first {
				t.Errorf("%q: sent %s, canonical %v: %v", spelling, *bodies, Canonical(to), err)
			}
		}
	}
}

func TestTelegramFollowsAMovedGroupAndMentionsNoOne(t *testing.T) {
	address, bodies := serve(t, func(w http.ResponseWriter, body string) {
		if strings.Contains(body, `"-1005"`) {
			accept(w, body)
			return
		}
		w.WriteHeader(http.StatusBadRequest)
		if strings.Contains(body, `"-5"`) {
			_, _ = io.WriteString(w, `{"ok":false,"parameters":{"migrate_to_chat_id":-1005}}`)
		} else {
			_, _ = io.WriteString(w, `{"ok":false,"description":"Bad Request: chat not found"}`)
		}
	})
	channels := declare(t, "type: telegram, token_file: token, api_root: '"+address+"'")
	err := channels.Send(t.Context(), adapters.Delivery{Channel: "team", To: "-5"}, "😀 @bob a@b.org https://a.example/@b")
	if err != nil || !strings.HasSuffix((*bodies)[1], `"entities":[{"type":"code","offset":3,"length":4}]}`) {
		t.Errorf("sent %s: %v", *bodies, err)
	}
	if err := channels.Send(t.Context(), adapters.Delivery{Channel: "team", To: "-6"}, "hi"); kindOf(err) != "down" {
		t.Errorf("an unknown chat is %s: %v", kindOf(err), err)
	}
}
