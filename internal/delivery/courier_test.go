package delivery

import (
	"context"
	"os"
	"slices"
	"testing"

	"keeptime/adapters"
	"keeptime/internal/config"
	"keeptime/internal/delivery/sender"
	"keeptime/internal/workspace"
)

// sendingHost remembers the channels on which it was asked to send.
type sendingHost struct {
	adapters.Gateway
	channels []string
}

func (h *sendingHost) Send(_ context.Context, to adapters.Delivery, _ string) error {
	h.channels = append(h.channels, to.Channel)
	return nil
}

func TestTheHostNeverStandsInForADeclaredChannel(t *testing.T) {
	dir := workspace.Dir(t.TempDir())
	if err := os.WriteFile(dir.ConfigFile(), []byte("channels: {team: {type: telegram, token_file: absent}}"), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := config.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	host := new(sendingHost)
	senders := Senders{Channels: sender.ReadChannels(file, file.Config()), Host: host}
	courier := Queue{Dir: dir, Senders: func() Senders { return senders }}
	for _, channel := range []string{"team", "other"} {
		to := adapters.Delivery{Channel: channel}
		if err := senders.Send(t.Context(), to, "now"); (err != nil) != (channel == "team") {
			t.Errorf("sending on %s: %v", channel, err)
		}
		if _, err := courier.Post(t.Context(), Message{Kind: KindAlert, Delivery: to, Text: "queued"}); err != nil {
			t.Fatal(err)
		}
	}
	flushed, err := courier.Flush(t.Context())
	if err != nil || len(flushed.Waiting) != 1 || flushed.Waiting[0].Channel != "team" || len(flushed.NewFailures) != 1 {
		t.Errorf("the message for team should wait, with a failure; got %+v, %v", flushed, err)
	}
	if !slices.Equal(host.channels, []string{"other", "other"}) {
		t.Errorf("the host sent on %q", host.channels)
	}
}
