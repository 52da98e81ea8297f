package secret

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestASecretIsHiddenWhereverTheStreamIsSplit(t *testing.T) {
	const stream, want = "a hunter2 hhunter2-long hunter2-l", "a [hidden] h[hidden] [hidden]-l"
	for split := range len(stream) {
		var got strings.Builder
		w := List{"", "hunter2", "hunter2-long"}.Writer(&got)
		_, _ = io.WriteString(w, stream[:split])
		_, _ = io.WriteString(w, stream[split:])
		if err := w.Close(); err != nil || got.String() != want {
			t.Errorf("split at %d: %q, %v", split, got.String(), err)
		}
	}
}

func TestNeitherAColourNorACutShowsASecret(t *testing.T) {
	secrets := List{"hunter2"}
	err := secrets.HideIn(fmt.Errorf("bad\nhun\x1b[0mter2: %w", io.EOF))
	if err.Error() != "bad [hidden]: EOF" || !errors.Is(err, io.EOF) {
		t.Errorf("got %v", err)
	}
	if got := secrets.Line(strings.Repeat("x", lineLimit-5) + "hunter2"); !strings.HasSuffix(got, "x[hid…") {
		t.Errorf("got %q", got)
	}
}

func TestThePartsOfAnAddress(t *testing.T) {
	const address = "https://user1234:p%40@chat.example/api/8letters?key=a+b+c+d+e&7=letters&bare-token#fragment"
	for _, c := range []struct {
		secrets    List
		said, want string
	}{
		{InURL(address), "GET " + address + " failed", "GET [hidden] failed"},
		{InURL(address), "/api/8letters, 8letters, user1234, p@, p%40", "[hidden], [hidden], [hidden], [hidden], [hidden]"},
		{InURL(address), "a b c d e, a+b+c+d+e, a%20b%20c%20d%20e, bare-token, fragment", "[hidden], [hidden], [hidden], [hidden], [hidden]"},
		{InURL(address), "the api of chat.example wants a key of letters", "the api of chat.example wants a key of letters"},
		{InURL("pushbullet://sixteen-letters1/"), "no a/b sixteen-letters1", "no a/b [hidden]"},
		{InURL("%zz"), "no %zz", "no [hidden]"},
	} {
		if got := c.secrets.Hide(c.said); got != c.want {
			t.Errorf("%q is shown as %q", c.said, got)
		}
	}
}
