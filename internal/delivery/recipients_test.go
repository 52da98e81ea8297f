package delivery

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"keeptime/internal/config"
	"keeptime/internal/delivery/sender"
)

// chats is a Signal server behind the channel "team". It takes five characters at a time.
type chats struct {
	got  map[string]string
	left map[string]int // how many more requests a number accepts, if it is listed
}

func (f *fixture) withChats(numbers string, c *chats) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body struct {
			Message    string
			Recipients []string
		}
		_ = json.NewDecoder(r.Body).Decode(&body)
		number := strings.Join(body.Recipients, ",")
		if left, limited := c.left[number]; limited && left == 0 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		} else if limited {
			c.left[number]--
		}
		c.got[number] += body.Message + "|"
		_, _ = w.Write([]byte(`{"timestamp":"1"}`))
	}))
	f.t.Cleanup(server.Close)
	f.must(os.WriteFile(f.Dir.ConfigFile(),
		[]byte("channels: {team: {type: shoutrrr, max_length: 5, url: 'signal://"+server.Listener.Addr().String()+"/+9/"+numbers+"?disabletls=yes'}}"), 0o600))
	file, err := config.Open(f.Dir)
	f.must(err)
	f.Senders = func() Senders { return Senders{Channels: sender.ReadChannels(file, file.Config())} }
}

func TestEachChatOfAnAddressGetsEachMessageOnce(t *testing.T) {
	f, c := newFixture(t), &chats{got: map[string]string{}, left: map[string]int{"+2": 1}}
	f.withChats("+1/+2/+3", c)
	f.post(KindOutput, "firstpart", "two")
	for minute := range 8 { // until the destination is being left alone
		if flushed := f.flushAt(time.Duration(minute) * time.Minute); flushed.Sent != 0 || !strings.Contains(flushed.Waiting[0].Error, "recipient 2 of 3") {
			t.Fatalf("got %+v", flushed)
		}
	}
	f.post(KindOutput, "new")
	f.flushAt(7 * time.Minute)
	const all = "first|part|two|new|"
	if c.got["+1"] != all || c.got["+2"] != "first|" || c.got["+3"] != all {
		t.Errorf("while one is down: %v", c.got)
	}
	clear(c.left)
	if flushed := f.flushAt(time.Hour); flushed.Sent != 3 || len(flushed.Waiting) != 0 || c.got["+1"] != all || c.got["+2"] != all || c.got["+3"] != all {
		t.Errorf("afterwards: %v, %+v", c.got, flushed)
	}
}

func TestRemovingTheChatThatFailsEndsTheWait(t *testing.T) {
	f, c := newFixture(t), &chats{got: map[string]string{}, left: map[string]int{"+1": 0}}
	f.withChats("+1/+2", c)
	f.post(KindOutput, "one")
	f.flushAt(0)
	f.withChats("+2", c)
	if flushed := f.flushAt(time.Hour); flushed.Sent != 1 || len(flushed.Waiting) != 0 || c.got["+2"] != "one|" {
		t.Errorf("got %v, %+v", c.got, flushed)
	}
}
