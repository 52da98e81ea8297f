package child

import (
	"bytes"
	"slices"

	"keeptime/internal/base/text"
)

// hider replaces secrets in a stream. It works before the output is cut to size, because a cut could leave half of one.
type hider struct {
	secrets [][]byte  // longest first
	starts  [256]bool // the first bytes of the secrets
	held    []byte    // what may turn out to be the start of one
}

func newHider(secrets []string) *hider {
	h := &hider{}
	for _, secret := range secrets {
		if secret != "" {
			h.secrets = append(h.secrets, []byte(secret))
			h.starts[secret[0]] = true
		}
	}
	slices.SortFunc(h.secrets, func(a, b []byte) int { return len(b) - len(a) })
	return h
}

// pass takes the next part of the stream, and returns what can be shown by now. With last, it holds nothing back.
func (h *hider) pass(part []byte, last bool) []byte {
	if len(h.secrets) == 0 {
		return part
	}
	rest := slices.Concat(h.held, part)
	shown := make([]byte, 0, len(rest))
	for len(rest) > 0 {
		length, undecided := h.match(rest, last)
		if undecided {
			break
		}
		if length > 0 {
			shown = append(shown, text.Hidden...)
		} else {
			shown = append(shown, rest[0])
		}
		rest = rest[max(1, length):]
	}
	h.held = rest
	return shown
}

// match returns the length of the secret with which data starts, or 0. It is undecided if only more data can tell.
func (h *hider) match(data []byte, last bool) (length int, undecided bool) {
	if !h.starts[data[0]] {
		return 0, false
	}
	for _, secret := range h.secrets {
		if bytes.HasPrefix(data, secret) {
			return len(secret), false
		}
		if !last && bytes.HasPrefix(secret, data) {
			return 0, true
		}
	}
	return 0, false
}
