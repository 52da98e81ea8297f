package sender

import (
	"context"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/web"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/workspace"
)

// webhook posts each message as JSON.
type webhook struct {
	URL     string `json:"url,omitempty"`
	URLFile string `json:"url_file,omitempty"`

	address string
}

func (w *webhook) read(dir workspace.Dir, m yamlfile.Mapping) []string {
	workspace.RequireOne(m, "url", "url_file")
	w.URL, w.URLFile = workspace.ReadURL(m.Get("url"), "https", "http"), dir.ReadPath(m.Get("url_file"))
	return []string{"url", "url_file"}
}

func (w *webhook) prepare(*workspace.Config) (err error) {
	w.address = w.URL
	if w.address == "" {
		w.address, err = safefile.ReadSecret(w.URLFile)
	}
	return err
}

func (*webhook) maxLength() int { return 0 }

func (w *webhook) send(ctx context.Context, to adapters.Delivery, message string) error {
	reply, err := web.PostJSON(ctx, w.address, nil, struct {
		Text    string `json:"text"`
		To      string `json:"to,omitempty"`
		Account string `json:"account,omitempty"`
	}{message, to.To, to.Account})
	switch {
	case err != nil:
		return err
	case reply.RetryAfter > 0:
		return RateLimitError{reply.RetryAfter}
	case !reply.OK():
		return httpFailure(reply, "the webhook answered "+reply.Status)
	}
	return nil
}
