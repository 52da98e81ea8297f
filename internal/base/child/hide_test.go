package child

import "testing"

func TestASecretIsHiddenWhereverTheStreamIsSplit(t *testing.T) {
	const stream, want = "a hunter2 hhunter2-long hunt", "a [hidden] h[hidden] hunt"
	for split := range len(stream) {
		h := newHider([]string{"hunter2", "hunter2-long"})
		got := string(h.pass([]byte(stream[:split]), false)) + string(h.pass([]byte(stream[split:]), false)) + string(h.pass(nil, true))
		if got != want {
			t.Errorf("split at %d: %q", split, got)
		}
	}
}
