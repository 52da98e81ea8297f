package remind

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"keeptime/adapters"
	"keeptime/internal/config"
	"keeptime/internal/delivery/sender"
	"keeptime/internal/reconcile"
)

// reopen reads the channels in keeptime.yaml again.
func (s scratch) reopen() (*reconcile.Reconciler, error) {
	file, err := config.Open(s.Config.Dir)
	if err != nil {
		return nil, err
	}
	s.Channels = sender.ReadChannels(file, s.Config)
	return s.Reconciler, file.Err()
}

func TestAnAddressForAlertsIsTestedEachTimeAndDeclaredOnce(t *testing.T) {
	var posts atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { posts.Add(1) }))
	defer server.Close()
	s := newScratch(t)
	for i := range int32(2) {
		result, err := s.Alerts(t.Context(), adapters.Delivery{Channel: server.URL}, s.reopen)
		s.leaves(`failed false.* on "my-webhook"`)(result, err)
		if slices.Contains(result.Details, "Your reminder goes there too.") {
			t.Error("it speaks of a reminder, and there is none")
		}
		if posts.Load() != i+1 || !slices.Equal(s.Channels.Names(), []string{"my-webhook"}) {
			t.Errorf("%d test messages, and the channels %q", posts.Load(), s.Channels.Names())
		}
	}
}

func TestADestinationForAlertsIsOneShortLine(t *testing.T) {
	s := newScratch(t)
	for _, to := range []adapters.Delivery{{Channel: "slack", To: "1\n2"}, {Channel: "slack", To: "1", Account: strings.Repeat("x", 501)}} {
		s.leaves(`failed true.* on "";`)(s.Alerts(t.Context(), to, s.reopen))
	}
}
