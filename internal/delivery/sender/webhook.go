package sender

import (
	"context"
	"errors"
	"net/url"

	"keeptime/adapters"
	"keeptime/internal/base/secret"
	"keeptime/internal/base/web"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/config"
	"keeptime/internal/workspace"
)

// webhook posts each message as JSON.
type webhook struct {
	urlSetting

	address string
	dialect dialect
}

func (w *webhook) read(dir workspace.Dir, m yamlfile.Mapping) []string {
	config.RequireOne(m, "url", "url_file")
	w.URL, w.URLFile = config.ReadURL(m.Get("url"), "https", "http"), config.ReadPath(dir, m.Get("url_file"))
	return []string{"url", "url_file"}
}

func (w *webhook) prepare(*config.Config) error {
	raw, err := w.readURL()
	if err != nil {
		return err
	}
	address, err := url.Parse(raw)
	if err != nil || address.Hostname() == "" || address.Scheme != "https" && address.Scheme != "http" {
		return w.invalid(errors.New("must be a URL that starts with https:// or http://"))
	}
	if err := checkServer(address); err != nil {
		return w.invalid(err)
	}
	w.dialect = dialectOf(address)
	if w.dialect.mustWait {
		query := address.Query()
		query.Set("wait", "true")
		address.RawQuery = query.Encode()
	}
	w.address = address.String()
	return nil
}

func (w *webhook) format() format { return w.dialect.format }

func (w *webhook) send(ctx context.Context, to adapters.Delivery, message string) error {
	reply, err := web.Do(ctx, w.dialect.request(w.address, to, message))
	if err != nil {
		return err
	}
	return judge("the webhook", reply, w.dialect.confirms, secret.InURL(w.address))
}
