package sender

import (
	"bytes"
	"context"
	"errors"
	"log"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/nicholas-fedor/shoutrrr/pkg/router"

	"keeptime/internal/testhost"
)

const headerLike = "Subject: other\nBcc: eve@example.org\nTitle: other\n\n.\nList<String> *a* 100%d é"

func declareURL(t *testing.T, address string) Channels {
	t.Helper()
	return declare(t, "type: shoutrrr, url: '"+address+"'")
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

func TestMail(t *testing.T) {
	server := testhost.StartMailpit(t)
	channels := declareURL(t, server.URL("ann@example.org")+"&usehtml=yes")
	if err := channels.Send(t.Context(), toTeam, headerLike); err != nil {
		t.Fatal(err)
	}
	mail := server.Latest(t)
	body := strings.TrimSpace(strings.ReplaceAll(mail.Text, "\r\n", "\n"))
	if body != headerLike || mail.Subject != "Keeptime" || mail.HTML != "" || len(slices.Concat(mail.To, mail.Cc, mail.Bcc)) != 1 {
		t.Errorf("got %+v", mail)
	}
	err := channels.Send(t.Context(), toTeam, strings.Repeat("a line\n", 200_000))
	if kindOf(err) != "maybe too long" || !strings.Contains(err.Error(), "552") {
		t.Errorf("a large mail is %s: %v", kindOf(err), err)
	}
	err = declareURL(t, server.URL("ann@example.com")).Send(t.Context(), toTeam, "hello")
	if kindOf(err) != "down" || !strings.Contains(err.Error(), "mailbox unavailable") {
		t.Errorf("a wrong recipient is %s: %v", kindOf(err), err)
	}
}

func TestShoutrrrGivesUpOnAServerThatHangs(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	address, _ := serve(t, func(http.ResponseWriter, string) {
		cancel()
		<-t.Context().Done()
	})
	if err := declareURL(t, "generic+"+address).Send(ctx, toTeam, "hello"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestShoutrrrLeavesDiscordAndTelegramToOurSenders(t *testing.T) {
	channel, err := declareURL(t, "discord://token@123?thread_id=7").Open("team")
	if err != nil {
		t.Fatal(err)
	}
	hook := channel.sender.(*shoutrrr).own.(*webhook)
	if hook.address != "https://discord.com/api/webhooks/123/token?thread_id=7&wait=true" || channel.format.maxLength != 2000 {
		t.Errorf("Discord: %s, %d", hook.address, channel.format.maxLength)
	}

	server := testhost.StartTelegram(t)
	channel, err = declareURL(t, "telegram://111:token@telegram?chats=1,-2:7").Open("team")
	if err != nil {
		t.Fatal(err)
	}
	channel.sender.(*shoutrrr).own.(*telegram).APIRoot = server.URL
	err = channel.Send(t.Context(), toTeam, "<b>")
	if want := []testhost.Message{{ChatID: "1", Text: "<b>"}, {ChatID: "-2", Text: "<b>", Thread: "7"}}; err != nil || !slices.Equal(server.Messages(), want) {
		t.Errorf("Telegram got %v: %v", server.Messages(), err)
	}
}

// Opening a channel sends nothing.
func TestWrongURLsPrintNothingAndShowNoSecret(t *testing.T) {
	var printed bytes.Buffer
	defer log.SetOutput(log.Writer())
	log.SetOutput(&printed)
	failures := 0
	for _, scheme := range new(router.ServiceRouter).ListServices() {
		for _, rest := range []string{"://", "://me:" + testToken + "@127.0.0.1:1/" + testToken + "?unknown=" + testToken, "+odd://" + testToken + "@127.0.0.1:1"} {
			if err := (&shoutrrr{urlSetting: urlSetting{URL: scheme + rest}}).prepare(nil); err != nil {
				failures++
				if strings.Contains(err.Error(), testToken) {
					t.Errorf("%s%s: %v", scheme, rest, err)
				}
			}
		}
	}
	if failures == 0 || printed.Len() > 0 {
		t.Errorf("%d URLs were refused, and the library printed %q", failures, &printed)
	}
}
