package delivery

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"slices"
	"strings"
	"sync/atomic"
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
	f.withServer("signal://HOST/+9/"+numbers+"?disabletls=yes", func(w http.ResponseWriter, r *http.Request) {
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
	})
}

// withServer puts a server behind the channel "team". HOST in the address stands for it.
func (f *fixture) withServer(address string, answer http.HandlerFunc) {
	server := httptest.NewServer(answer)
	f.t.Cleanup(server.Close)
	f.must(os.WriteFile(f.Dir.ConfigFile(),
		[]byte("channels: {team: {type: shoutrrr, max_length: 5, url: '"+strings.Replace(address, "HOST", server.Listener.Addr().String(), 1)+"'}}"), 0o600))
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

func TestARateLimitHoldsForEveryChat(t *testing.T) {
	f, requests := newFixture(t), 0
	f.withServer("signal://HOST/+9/+1/+2/+3?disabletls=yes", func(w http.ResponseWriter, _ *http.Request) {
		requests++
		w.Header().Set("Retry-After", "600")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	f.post(KindOutput, "one")
	f.flushAt(0)
	f.post(KindOutput, "two")
	if f.flushAt(time.Minute); requests != 1 {
		t.Errorf("%d requests", requests)
	}
}

func TestAChatThatGetsNoAnswerDoesNotHoldUpTheOthers(t *testing.T) {
	f, accepted := newFixture(t), new(atomic.Int32)
	f.withServer("signal://HOST/+9/+1/+2/+3?disabletls=yes", func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "+1") {
			panic(http.ErrAbortHandler)
		}
		accepted.Add(1)
		_, _ = io.WriteString(w, `{"timestamp":"1"}`)
	})
	f.post(KindOutput, "one")
	for round, want := range []int32{0, 2, 2} {
		if f.flushAt(time.Duration(round) * time.Hour); accepted.Load() != want {
			t.Errorf("after round %d, %d chats have it", round+1, accepted.Load())
		}
	}
}

func TestOnlyARetryHasTheIDOfAnEarlierPart(t *testing.T) {
	var ids []string
	matrix := func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut {
			if ids = append(ids, path.Base(r.URL.Path)); len(ids) == 1 {
				w.WriteHeader(http.StatusGatewayTimeout)
			}
		}
		_, _ = io.WriteString(w, `{"room_id":"!r","event_id":"$e"}`)
	}
	for range 2 { // workspaces, with two messages of two equal parts for two rooms
		f := newFixture(t)
		f.withServer("matrix://:token@HOST/?rooms=a,b&disabletls=yes", matrix)
		f.must(f.Add(t.Context(), Message{Kind: KindOutput, Key: "key", Delivery: toTeam, Text: "againagain", Queued: noon}))
		f.post(KindOutput, "againagain")
		f.flushAt(0)
		f.flushAt(time.Hour)
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(ids))); len(ids) != 17 || len(distinct) != 16 || !slices.Contains(ids[1:], ids[0]) {
		t.Errorf("got %q", ids)
	}
}
