package sender

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/config"
	"keeptime/internal/workspace"
)

// service is what one URL scheme stands for.
type service struct {
	// form shows how its addresses are written, after the "://".
	form string
	// options lists for the reference what else an address may set. Shoutrrr's other options are accepted.
	options string
	// open reads an address, and tells it of anything that is wrong. It sends nothing.
	open   func(*serviceURL) route
	format format
}

// route is the way to the recipients of one address.
type route struct {
	// recipients are the chats, rooms or mailboxes that take a request each. There are none if one request serves all.
	recipients []string
	// discover is set in place of recipients if only the server knows them. It finds at least one, or fails.
	discover func(context.Context) ([]string, error)
	// send returns nil only if the service has confirmed the message.
	send func(ctx context.Context, recipient, message string) error
}

// services are by URL scheme.
func services() map[string]service {
	googleChat := service{"chat.googleapis.com/v1/spaces/SPACE/messages?key=KEY&token=TOKEN", "", openGoogleChat, format{maxLength: 4000, escape: withoutMentions}}
	return map[string]service{
		// Apple takes 4 KB in all, and Bark answers more as if it were down.
		"bark":       {":KEY@HOST", "scheme, title, sound, badge, icon, group, url, category, copy", openBark, format{maxBytes: 3000, inJSON: true}},
		"discord":    {"TOKEN@ID", "thread_id", openDiscord, discordFormat},
		"generic":    {"HOST/PATH", "template, messagekey, contenttype, method, @HEADER, %24FIELD", openGeneric, format{escape: withoutMentions}},
		"googlechat": googleChat,
		"gotify":     {"HOST/TOKEN", "priority, title, extras, disabletls, insecureskipverify", openGotify, format{}},
		"hangouts":   googleChat,
		"ifttt":      {"KEY/?events=EVENT", "messagevalue, value1, value2, value3", openIFTTT, format{escape: withoutMentions}},
		"join":       {":KEY@join/?devices=DEVICE", "title, icon", openJoin, format{maxBytes: 1000}},
		"lark":       {"open.larksuite.com/TOKEN", "secret, title", openLark, format{maxBytes: 4096, escape: withoutMentions}},
		"matrix":     {":TOKEN@HOST/?rooms=ROOM", "disabletls", openMatrix, format{maxBytes: 10000, escape: withoutMentions}},
		"mattermost": {"HOST/TOKEN", "icon, disabletls", openMattermost, markdownFormat},
		"notifiarr":  {"KEY?channel=123", "name, color, thumbnail, image", openNotifiarr, discordFormat},
		// On ntfy a longer body, or one that is not UTF-8, becomes a file.
		"ntfy":       {"ntfy.sh/TOPIC", "scheme, disabletlsverification, title, priority, tags", openNtfy, format{maxBytes: 4000, escape: text.Printable}},
		"opsgenie":   {"api.opsgenie.com/KEY", "title, responders", openOpsgenie, format{maxLength: 15000}},
		"pagerduty":  {"events.pagerduty.com/KEY", "severity, source, action, dedup_key, details, client, client_url", openPagerDuty, format{maxBytes: 1024}},
		"pushbullet": {"TOKEN/DEVICE", "title", openPushbullet, format{maxBytes: 4000}},
		"pushover":   {":TOKEN@USER", "devices, priority, title", openPushover, format{maxLength: 1024}},
		"rocketchat": {"HOST/ID/TOKEN", "", openRocketChat, markdownFormat},
		"signal":     {"HOST:8080/+15550100/+15550101", "token, disabletls", openSignal, format{maxBytes: 2000}},
		"slack":      {"hook:T000-B000-TOKEN@webhook", "botname, icon, title, thread_ts", openSlack, slackFormat},
		"smtp":       {"USER:PASSWORD@HOST:587/?from=ADDRESS&to=ADDRESS", "fromname, subject, auth, encryption, requirestarttls, starttls, skiptlsverify, clienthost", openMail, format{escape: text.Printable}},
		"teams":      {"HOST/workflows/ID/triggers/manual/paths/invoke?sig=TOKEN", "", openTeams, teamsFormat},
		"telegram":   {"123:TOKEN@telegram?chats=12345", "", openTelegram, telegramFormat},
		"wecom":      {"KEY", "mentioned_list, mentioned_mobile_list", openWeCom, format{maxBytes: 2048, escape: withoutMentions}},
		"zulip":      {"BOT%40DOMAIN:KEY@HOST/?stream=STREAM&topic=TOPIC", "", openZulip, format{maxBytes: 10000, escape: withoutMentions}},
	}
}

// Service is what the reference shows of a service: the form of its address, and its options.
type Service struct{ Form, Options string }

// Services returns all of them, by the alphabet.
func Services() []Service {
	var all []Service
	byScheme := services()
	for _, scheme := range slices.Sorted(maps.Keys(byScheme)) {
		all = append(all, Service{scheme + "://" + byScheme[scheme].form, byScheme[scheme].options})
	}
	return all
}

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
	schemes := slices.Sorted(maps.Keys(services()))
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
	if s.route, err = openURL(raw, s.service.open); err != nil {
		return s.invalid(fmt.Errorf("%w; it should look like %s://%s", err, scheme, s.service.form))
	}
	return nil
}

func (s *shoutrrr) format() format { return s.service.format }

func (s *shoutrrr) recipients(ctx context.Context) ([]string, error) {
	if s.route.discover != nil {
		return s.route.discover(ctx)
	}
	return s.route.recipients, nil
}

func (s *shoutrrr) send(ctx context.Context, to adapters.Delivery, message string) error {
	return s.route.send(ctx, to.To, message)
}
