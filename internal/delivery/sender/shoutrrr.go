package sender

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/config"
	"keeptime/internal/workspace"
)

// shoutrrr sends to the service that a URL names, in the notation of the program of that name.
type shoutrrr struct {
	urlSetting

	service service
	route   route
}

func (s *shoutrrr) read(dir workspace.Dir, m yamlfile.Mapping) []string {
	config.RequireOne(m, "url", "url_file")
	s.URL, s.URLFile = m.Get("url").Text(), config.ReadPath(dir, m.Get("url_file"))
	if s.URL != "" {
		_, err := schemeOf(s.URL)
		m.Get("url").Check(err)
	}
	return []string{"url", "url_file"}
}

// schemeOf returns the name of the address's service, such as "generic" for generic+https://.
func schemeOf(address string) (string, error) {
	schemes := Schemes()
	if end := strings.IndexAny(address, "+:"); end > 0 && slices.Contains(schemes, strings.ToLower(address[:end])) {
		return strings.ToLower(address[:end]), nil
	}
	return "", fmt.Errorf("must be a URL such as ntfy://ntfy.sh/TOPIC, for one of these services: %s", strings.Join(schemes, ", "))
}

func (s *shoutrrr) prepare(*config.Config) error {
	raw, err := s.readURL()
	if err != nil {
		return err
	}
	scheme, err := schemeOf(raw)
	if err != nil {
		return s.invalid(err)
	}
	s.service = services()[scheme]
	if s.route, err = openURL(raw, s.service); err != nil {
		return s.invalid(fmt.Errorf("%w; it should look like %s://%s", err, scheme, s.service.form))
	}
	return nil
}

func (s *shoutrrr) format() format { return s.service.format }

func (s *shoutrrr) recipients(ctx context.Context) ([]string, error) {
	if s.route.connect != nil {
		return s.route.connect(ctx)
	}
	return s.route.recipients, nil
}

func (s *shoutrrr) send(ctx context.Context, to adapters.Delivery, part Part) error {
	return s.route.send(ctx, to.To, part)
}
