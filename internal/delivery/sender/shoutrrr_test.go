package sender

import (
	"strings"
	"testing"

	"keeptime/internal/testhost"
)

const headerLike = "Subject: other\nBcc: eve@example.org\nTitle: other\n\n.\nList<String> *a* 100%d é"

func declareURL(t *testing.T, address string) Channels {
	t.Helper()
	parsed, err := ParseAddress(address)
	if err != nil {
		t.Fatal(err)
	}
	return declare(t, "type: "+parsed.Type+", url: '"+address+"'")
}

func TestNtfy(t *testing.T) {
	server := testhost.StartNtfy(t)
	long := strings.Repeat("é😀x", 1500)
	for topic, message := range map[string]string{"short": headerLike, "long": long} {
		if err := declareURL(t, server.URL(topic)).Send(t.Context(), toTeam, message); err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, part := range server.Messages(t, topic) {
			got += part.Title + part.Message
		}
		if got != message {
			t.Errorf("%s: got %q", topic, got)
		}
	}
}

func TestNtfyGivesItsReason(t *testing.T) {
	server := testhost.StartNtfy(t, "--message-size-limit", "100")
	err := declareURL(t, server.URL(testToken)).Send(t.Context(), toTeam, strings.Repeat("x", 200))
	if kindOf(err) != "maybe too long" || !strings.Contains(err.Error(), "attachments not allowed") || strings.Contains(err.Error(), testToken) {
		t.Errorf("got %s: %v", kindOf(err), err)
	}
}

func TestWrongURLsShowNoSecret(t *testing.T) {
	for scheme := range services() {
		for _, rest := range []string{"://", "://?" + testToken, "://me:" + testToken + "@127.0.0.1:99999/" + testToken, "+odd://" + testToken + "@127.0.0.1:1"} {
			if err := (&shoutrrr{urlSetting: urlSetting{URL: scheme + rest}}).prepare(nil); err == nil || strings.Contains(err.Error(), testToken) {
				t.Errorf("%s%s: %v", scheme, rest, err)
			}
		}
	}
}
