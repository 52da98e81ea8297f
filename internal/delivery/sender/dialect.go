package sender

import (
	"net/http"
	"net/url"
	"regexp"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/base/web"
)

// dialect is what one service wants from those who post to its webhooks.
type dialect struct {
	// path knows the service by its URL. It leaves out the host, which a proxy or a private server changes.
	path   func() *regexp.Regexp
	format format
	body   func(to adapters.Delivery, text string) webhookBody
	// confirms tells the service's yes from other answers of 2xx.
	confirms confirmation
	// mustWait is set if the service reports a failure only when the query has wait=true.
	mustWait bool
}

// webhookBody has the fields of all dialects.
type webhookBody struct {
	Text    string `json:"text,omitempty"`
	To      string `json:"to,omitempty"`
	Account string `json:"account,omitempty"`

	Markdown *bool `json:"mrkdwn,omitempty"` // Slack

	Content         string           `json:"content,omitempty"` // Discord
	AllowedMentions *allowedMentions `json:"allowed_mentions,omitempty"`

	Type        string       `json:"type,omitempty"` // Teams
	Attachments []attachment `json:"attachments,omitempty"`
}

type allowedMentions struct {
	Parse []string `json:"parse"`
}

type attachment struct {
	ContentType string      `json:"contentType"`
	Content     cardElement `json:"content"`
}

// cardElement is an Adaptive Card, or a part of one.
type cardElement struct {
	Type    string        `json:"type"`
	Version string        `json:"version,omitempty"`
	Body    []cardElement `json:"body,omitempty"`
	Inlines []cardElement `json:"inlines,omitempty"`
	Text    string        `json:"text,omitempty"`
}

var (
	discordFormat  = format{maxLength: 2000, escape: escapeMarkdown}
	markdownFormat = format{maxLength: 4000, escape: escapeMarkdown}
	slackFormat    = format{maxLength: 4000, escape: escapeSlack}
	telegramFormat = format{maxLength: 4096}
	// Teams takes 28 KB, and accepts a larger post before it drops it. The body has the text twice, at up to six bytes a unit.
	teamsFormat = format{maxLength: 2000}
)

var (
	discordDialect = dialect{
		path: text.Pattern(`^/api/(v\d+/)?webhooks/\d+/[^/]+/?$`), format: discordFormat, body: discordBody, confirms: noComplaint, mustWait: true,
	}
	teamsDialect = dialect{path: text.Pattern(`/workflows/[^/]+/triggers/`), format: teamsFormat, body: teamsBody, confirms: noComplaint}

	dialects = []dialect{
		discordDialect,
		teamsDialect,
		{path: text.Pattern(`^/services/T\w+/B\w+/`), format: slackFormat, body: slackBody, confirms: noComplaint},
		{path: text.Pattern(`^/hooks/[a-z0-9]{26}$`), format: markdownFormat, body: plainBody, confirms: noComplaint}, // Mattermost
	}
)

func dialectOf(address *url.URL) dialect {
	for _, d := range dialects {
		if d.path().MatchString(address.Path) {
			return d
		}
	}
	return dialect{format: format{escape: withoutMentions}, body: plainBody, confirms: anyAnswer}
}

func (d dialect) request(address string, to adapters.Delivery, text string) web.Request {
	return web.Request{Method: http.MethodPost, URL: address, ContentType: "application/json", Body: encode(d.body(to, text))}
}

func plainBody(to adapters.Delivery, text string) webhookBody {
	return webhookBody{Text: text, To: to.To, Account: to.Account}
}

func slackBody(to adapters.Delivery, text string) webhookBody {
	body := plainBody(to, text)
	body.Markdown = new(false)
	return body
}

func discordBody(_ adapters.Delivery, text string) webhookBody {
	return webhookBody{Content: text, AllowedMentions: &allowedMentions{Parse: []string{}}}
}

// teamsBody adds a card, since the stock workflow of Teams accepts plain text and then drops it. A TextRun shows no
// markup. The plain fields stay for workflows that read them.
func teamsBody(to adapters.Delivery, text string) webhookBody {
	block := cardElement{Type: "RichTextBlock", Inlines: []cardElement{{Type: "TextRun", Text: text}}}
	card := cardElement{Type: "AdaptiveCard", Version: "1.2", Body: []cardElement{block}}
	body := plainBody(to, text)
	body.Type = "message"
	body.Attachments = []attachment{{ContentType: "application/vnd.microsoft.card.adaptive", Content: card}}
	return body
}
