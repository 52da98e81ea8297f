package sender

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html"
	"io"
	"log"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/nicholas-fedor/shoutrrr/pkg/router"
	"github.com/nicholas-fedor/shoutrrr/pkg/services/chat/discord"
	"github.com/nicholas-fedor/shoutrrr/pkg/services/chat/matrix"
	telegramservice "github.com/nicholas-fedor/shoutrrr/pkg/services/chat/telegram"
	"github.com/nicholas-fedor/shoutrrr/pkg/services/email/smtp"
	"github.com/nicholas-fedor/shoutrrr/pkg/services/push/ntfy"
	library "github.com/nicholas-fedor/shoutrrr/pkg/types"

	"keeptime/adapters"
	"keeptime/internal/base/secret"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/config"
	"keeptime/internal/workspace"
)

const shoutrrrTimeout = 30 * time.Second

// serviceFormats are by URL scheme. A service that is not listed takes any text.
var serviceFormats = map[string]format{
	"bark":       {maxBytes: 3000, inJSON: true}, // Apple takes 4 KB in all, and Bark answers more as if it were down
	"generic":    {escape: withoutMentions},
	"googlechat": {maxLength: 4000, escape: withoutMentions},
	"hangouts":   {maxLength: 4000, escape: withoutMentions},
	"ifttt":      {escape: withoutMentions},
	"join":       {maxBytes: 1000},
	"lark":       {maxBytes: 4096, escape: withoutMentions},
	"matrix":     {maxBytes: 10000, escape: withoutMentions},
	"mattermost": markdownFormat,
	"notifiarr":  {maxLength: 2000, escape: escapeMarkdown},
	"ntfy":       {maxBytes: 4000, escape: text.Printable}, // a longer body, or one that is not UTF-8, becomes a file
	"opsgenie":   {maxLength: 15000},
	"pagerduty":  {maxBytes: 1024},
	"pushbullet": {maxBytes: 4000},
	"pushover":   {maxLength: 1024},
	"rocketchat": markdownFormat,
	"signal":     {maxBytes: 2000},
	"slack":      slackFormat,
	"smtp":       {escape: escapeMail},
	"teams":      {maxBytes: 4000, escape: func(s string) string { return escapeMarkdown(html.EscapeString(s)) }},
	"wecom":      {maxBytes: 2048, escape: withoutMentions},
	"zulip":      {maxBytes: 10000, escape: withoutMentions},
}

// shoutrrr sends to any service that the library of that name knows.
type shoutrrr struct {
	urlSetting

	address string
	scheme  string
	// own sends in place of the library, which loses messages on two services. On Discord it drops lines of a long
	// text, and on Telegram it reports success when the server cannot be reached.
	own   sender
	chats []string // those of a Telegram URL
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

func schemeOf(address string) (string, error) {
	// The logger service would accept each message, and show it to no one.
	schemes := slices.DeleteFunc(new(router.ServiceRouter).ListServices(), func(name string) bool { return name == "logger" })
	if u, err := url.Parse(address); err == nil {
		if scheme, _, _ := strings.Cut(u.Scheme, "+"); slices.Contains(schemes, scheme) {
			return scheme, nil
		}
	}
	slices.Sort(schemes)
	return "", fmt.Errorf("must be a URL such as ntfy://ntfy.sh/TOPIC, for one of these services: %s", strings.Join(schemes, ", "))
}

func (s *shoutrrr) prepare(cfg *config.Config) (err error) {
	s.address, err = s.readURL()
	if err != nil {
		return err
	}
	s.scheme, err = schemeOf(s.address)
	if err != nil {
		return s.invalid(err)
	}
	service, err := s.parse()
	if err != nil {
		return s.invalid(err)
	}
	switch service := service.(type) {
	case *discord.Service:
		s.own = &webhook{urlSetting: urlSetting{URL: discord.CreateAPIURLFromConfig(service.Config)}}
		return s.own.prepare(cfg)
	case *telegramservice.Service:
		s.own = &telegram{token: service.Config.Token}
		s.chats = service.Config.Chats
	}
	return nil
}

// parse is open without the network. It returns no service for Matrix, since opening that logs in.
func (s *shoutrrr) parse() (library.Service, error) {
	var service library.Service
	address, err := url.Parse(s.address)
	if err != nil {
		return nil, errors.New("it is not a URL")
	}
	if s.scheme == "matrix" {
		err = parseMatrix(address)
	} else {
		service, err = s.open()
	}
	if err != nil {
		return nil, append(secret.InMistypedURL(address.String()), secret.URLsIn(err.Error())...).HideIn(err)
	}
	return service, checkServer(address)
}

func parseMatrix(address *url.URL) (err error) {
	defer recoverAsError(&err)
	return new(matrix.Config).SetURL(address)
}

// open reads the URL. It does not use the library's router for that, which drops the reason why a URL is wrong.
func (s *shoutrrr) open() (service library.Service, err error) {
	defer recoverAsError(&err)
	address, err := url.Parse(s.address)
	if err != nil {
		return nil, err
	}
	service, err = new(router.ServiceRouter).NewService(s.scheme)
	if err != nil {
		return nil, err
	}
	if address.Scheme != s.scheme { // as in generic+https://
		custom, ok := service.(library.CustomURLService)
		if !ok {
			return nil, router.ErrCustomURLsNotSupported
		}
		address, err = custom.GetConfigURLFromCustom(address)
		if err != nil {
			return nil, err
		}
	}
	return service, service.Initialize(address, log.New(io.Discard, "", 0))
}

func (s *shoutrrr) format() format {
	if s.own != nil {
		return s.own.format()
	}
	return serviceFormats[s.scheme]
}

func (s *shoutrrr) send(ctx context.Context, to adapters.Delivery, message string) error {
	if len(s.chats) > 0 {
		var failures []error
		for _, chat := range s.chats {
			failures = append(failures, s.own.send(ctx, adapters.Delivery{To: chat}, message))
		}
		return errors.Join(failures...)
	}
	if s.own != nil {
		return s.own.send(ctx, to, message)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, shoutrrrTimeout, fmt.Errorf("no answer in %s", shoutrrrTimeout))
	defer cancel()
	// The library takes no context, so a send that hangs is left behind.
	done := make(chan error, 1)
	go func() { done <- s.sendWithLibrary(message) }()
	select {
	case err := <-done:
		return s.explain(err)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (s *shoutrrr) sendWithLibrary(message string) (err error) {
	defer recoverAsError(&err)
	watchDefaultClient()
	service, err := s.open()
	if err != nil {
		return err
	}
	switch service := service.(type) {
	case *ntfy.Service:
		service.SetHTTPClient(watchedClient(service.Config.DisableTLSVerification))
	case *smtp.Service:
		service.Config.UseHTML = false // the library would put the text into HTML without escaping it
		service.Config.Subject = cmp.Or(service.Config.Subject, "Keeptime")
	}
	return service.Send(message, &library.Params{})
}

// recoverAsError keeps a panic of the library, as on a URL that lacks a part, from ending the program.
func recoverAsError(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the library failed; check the URL: %v", cause)
	}
}
