package sender

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"keeptime/adapters"
	"keeptime/internal/base/secret"
	"keeptime/internal/base/web"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/config"
	"keeptime/internal/workspace"
)

// webhook posts each message to a web address: as JSON, or as the service at that address wants it.
type webhook struct {
	urlSetting

	address url.URL
	service service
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
	scheme, known := serviceAt(address)
	if known.post == nil {
		return w.invalid(fmt.Errorf("that service takes no webhook; use the type shoutrrr, with an address like %s://%s", scheme, known.form))
	}
	w.address, w.service = *address, known
	return nil
}

func (w *webhook) format() format { return w.service.format }

func (w *webhook) send(ctx context.Context, to adapters.Delivery, part Part) error {
	reply, err := web.Do(ctx, w.service.post(w.address, to, part.Text))
	if err != nil {
		return err
	}
	return judge("the webhook", reply, w.service.confirms, secret.InURL(w.address.String()))
}
