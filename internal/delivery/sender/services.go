package sender

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"

	"keeptime/internal/base/text"
)

// service is all that is known of one service. An address names it by a scheme, or is one of its own https URLs.
type service struct {
	// form shows how its addresses are written, after the "://".
	form string
	// options lists for the reference what else an address may set. Shoutrrr's other options are accepted.
	options string
	// open reads an address, and tells it of anything that is wrong. It sends nothing.
	open   func(*serviceURL) route
	format format
	// confirms tells its yes from other answers of 2xx. It is nil if the route reads the answers itself.
	confirms confirmation
	// ownURL is a pattern for the HOST/PATH of its https URLs, or "" if they look like anyone's. Where the path is
	// enough it leaves out the host, which a proxy or a private server changes.
	ownURL string
	// post is nil if only an address with the scheme has all that a request needs.
	post postFunc
}

// route is the way to the recipients of one address.
type route struct {
	// recipients are the chats, rooms or mailboxes that take a request each. There are none if one request serves all.
	recipients []string
	// connect is set in place of recipients if the service has a login. It returns at least one recipient, or fails.
	connect func(context.Context) ([]string, error)
	// send returns nil only if the service has confirmed the part.
	send func(ctx context.Context, recipient string, part Part) error
}

const teamsWorkflow = `/workflows/[^/]+/triggers/`

var (
	discordFormat  = format{maxLength: 2000, escape: escapeMarkdown}
	markdownFormat = format{maxLength: 4000, escape: escapeMarkdown}
	telegramFormat = format{maxLength: 4096}
)

// services are by URL scheme. "generic" stands for a server of which nothing is known.
func services() map[string]service {
	googleChat := service{
		form: "chat.googleapis.com/v1/spaces/SPACE/messages?key=KEY&token=TOKEN", open: openGoogleChat,
		format: format{maxLength: 4000, escape: withoutMentions}, confirms: receipt("name"),
		ownURL: `^chat\.googleapis\.com/v1/spaces/`, post: postPlain,
	}
	return map[string]service{
		"bark": {
			form: ":KEY@HOST", options: "scheme, title, sound, badge, icon, group, url, category, copy", open: openBark,
			// Apple takes 4 KB in all, and Bark answers more as if it were down.
			format: format{maxBytes: 3000, inJSON: true}, confirms: says("code", "200"),
			ownURL: `^api\.day\.app/`,
		},
		"discord": {
			form: "TOKEN@ID", options: "thread_id", open: openDiscord,
			format: discordFormat, confirms: emptyOr(receipt("id")),
			ownURL: `^[^/]*/api/(v\d+/)?webhooks/\d+/[^/]+/?$`, post: postDiscord,
		},
		"generic": {
			form: "HOST/PATH", options: "template, messagekey, contenttype, method, @HEADER, %24FIELD", open: openGeneric,
			format: format{escape: withoutMentions}, confirms: noRefusal,
			post: postPlain,
		},
		"googlechat": googleChat,
		"gotify": {
			form: "HOST/TOKEN", options: "priority, title, extras, disabletls, insecureskipverify", open: openGotify,
			confirms: gotifySaysYes,
		},
		"hangouts": googleChat,
		"ifttt": {
			form: "KEY/?events=EVENT", options: "messagevalue, value1, value2, value3", open: openIFTTT,
			format: format{escape: withoutMentions}, confirms: noRefusalOrPage,
			ownURL: `^maker\.ifttt\.com/trigger/[^/]+/with/key/`, post: postIFTTT,
		},
		"join": {
			form: ":KEY@join/?devices=DEVICE", options: "title, icon", open: openJoin,
			format: format{maxBytes: 1000}, confirms: says("success", "true"),
			ownURL: `/_ah/api/messaging/v1/sendPush$`, post: postJoin,
		},
		"lark": {
			form: "open.larksuite.com/TOKEN", options: "secret, title", open: openLark,
			format: format{maxBytes: 4096, escape: withoutMentions}, confirms: says("code", "0"),
			ownURL: `/open-apis/bot/v2/hook/`, post: postLark,
		},
		"matrix": {
			form: ":TOKEN@HOST/?rooms=ROOM", options: "disabletls", open: openMatrix,
			format: format{maxBytes: 10000, escape: withoutMentions},
		},
		"mattermost": {
			form: "HOST/TOKEN", options: "icon, disabletls", open: openMattermost,
			format: markdownFormat, confirms: saysOK,
			ownURL: `/hooks/[a-z0-9]{26}$`, post: postPlain,
		},
		"notifiarr": {
			form: "KEY?channel=123", options: "name, color, thumbnail, image", open: openNotifiarr,
			format: discordFormat, confirms: noRefusalOrPage,
			ownURL: `^notifiarr\.com/api/v1/notification/passthrough`,
		},
		"ntfy": {
			form: "ntfy.sh/TOPIC", options: "scheme, disabletlsverification, title, priority, tags", open: openNtfy,
			// A longer body, or one that is not UTF-8, becomes a file.
			format: format{maxBytes: 4000, escape: text.Printable}, confirms: receipt("id"),
			ownURL: `^ntfy\.sh/[^/]+$`, post: postNtfy,
		},
		"opsgenie": {
			form: "api.opsgenie.com/KEY", options: "title, responders", open: openOpsgenie,
			format: format{maxLength: 15000}, confirms: receipt("result"),
			ownURL: `^api\.(eu\.)?opsgenie\.com/v2/alerts$`,
		},
		"pagerduty": {
			form: "events.pagerduty.com/KEY", options: "severity, source, action, dedup_key, details, client, client_url", open: openPagerDuty,
			format: format{maxBytes: 1024}, confirms: says("status", `"success"`),
			ownURL: `^events\.(eu\.)?pagerduty\.com/v2/enqueue$`,
		},
		"pushbullet": {
			form: "TOKEN/DEVICE", options: "title", open: openPushbullet,
			format: format{maxBytes: 4000}, confirms: receipt("active"),
			ownURL: `^api\.pushbullet\.com/v2/pushes$`,
		},
		"pushover": {
			form: ":TOKEN@USER", options: "devices, priority, title", open: openPushover,
			format: format{maxLength: 1024}, confirms: pushoverSaysYes,
			ownURL: `^api\.pushover\.net/1/messages\.json$`,
		},
		"rocketchat": {
			form: "HOST/ID/TOKEN", open: openRocketChat,
			format: markdownFormat, confirms: says("success", "true"),
			ownURL: `/hooks/(\w{17}|\w{24})/\w{48}$`, post: postPlain,
		},
		"signal": {
			form: "HOST:8080/+15550100/+15550101", options: "token, disabletls", open: openSignal,
			format: format{maxBytes: 2000}, confirms: signalSaysYes,
		},
		"slack": {
			form: "hook:T000-B000-TOKEN@webhook", options: "botname, icon, title, thread_ts", open: openSlack,
			format: format{maxLength: 4000, escape: escapeSlack}, confirms: emptyOr(saysOK),
			ownURL: `^[^/]*/services/T\w+/B\w+/`, post: postSlack,
		},
		"smtp": {
			form:    "USER:PASSWORD@HOST:587/?from=ADDRESS&to=ADDRESS",
			options: "fromname, subject, auth, encryption, requirestarttls, starttls, skiptlsverify, clienthost", open: openMail,
			format: format{escape: text.Printable},
		},
		"teams": {
			form: "HOST/workflows/ID/triggers/manual/paths/invoke?sig=TOKEN", open: openTeams,
			// Teams takes 28 KB, and accepts a larger post before it drops it. The body has the text twice, at up to six bytes a unit.
			format: format{maxLength: 2000}, confirms: noRefusalOrPage,
			ownURL: teamsWorkflow, post: postTeams,
		},
		"telegram": {form: "123:TOKEN@telegram?chats=12345", open: openTelegram, format: telegramFormat},
		"wecom": {
			form: "KEY", options: "mentioned_list, mentioned_mobile_list", open: openWeCom,
			format: format{maxBytes: 2048, escape: withoutMentions}, confirms: says("errcode", "0"),
			ownURL: `/cgi-bin/webhook/send$`, post: postWeCom,
		},
		"zulip": {
			form: "BOT%40DOMAIN:KEY@HOST/?stream=STREAM&topic=TOPIC", open: openZulip,
			format: format{maxBytes: 10000, escape: withoutMentions}, confirms: says("result", `"success"`),
		},
	}
}

// Schemes returns the URL schemes of the services, by the alphabet.
func Schemes() []string { return slices.Sorted(maps.Keys(services())) }

// serviceAt returns the service that a web address belongs to, and its scheme.
func serviceAt(address *url.URL) (scheme string, s service) {
	all, place := services(), strings.ToLower(address.Hostname())+cmp.Or(address.Path, "/")
	for _, scheme := range Schemes() {
		if s := all[scheme]; s.ownURL != "" && text.Pattern(s.ownURL)().MatchString(place) {
			return scheme, s
		}
	}
	return "generic", all["generic"]
}

// Service is what the reference shows of a service: the form of its address, and its options.
type Service struct{ Form, Options string }

// Services returns all of them, by the alphabet.
func Services() []Service {
	var all []Service
	byScheme := services()
	for _, scheme := range Schemes() {
		all = append(all, Service{scheme + "://" + byScheme[scheme].form, byScheme[scheme].options})
	}
	return all
}
