package sender

import (
	"cmp"
	"net/http"
	"net/url"

	"keeptime/adapters"
	"keeptime/internal/base/web"
)

// postFunc makes the request that takes a text to a service's own URL.
type postFunc func(address url.URL, to adapters.Delivery, text string) web.Request

// plainBody is what a webhook gets, unless its service wants something else.
func plainBody(to adapters.Delivery, text string) object {
	return object{}.text("text", text).text("to", to.To).text("account", to.Account)
}

func postPlain(address url.URL, to adapters.Delivery, text string) web.Request {
	return jsonRequest(address.String(), nil, plainBody(to, text))
}

func postSlack(address url.URL, to adapters.Delivery, text string) web.Request {
	return jsonRequest(address.String(), nil, plainBody(to, text).with("mrkdwn", encode(false)))
}

// postDiscord sets wait=true, without which Discord reports no failure.
func postDiscord(address url.URL, _ adapters.Delivery, text string) web.Request {
	query := address.Query()
	query.Set("wait", "true")
	address.RawQuery = query.Encode()
	return jsonRequest(address.String(), nil, object{}.text("content", text).with("allowed_mentions", encode(object{"parse": encode([]string{})})))
}

// postTeams adds a card, since the stock workflow of Teams accepts plain text and then drops it. A TextRun shows no
// markup. The plain fields stay for workflows that read them.
func postTeams(address url.URL, to adapters.Delivery, text string) web.Request {
	block := object{}.text("type", "RichTextBlock").with("inlines", encode([]object{object{}.text("type", "TextRun").text("text", text)}))
	card := object{}.text("type", "AdaptiveCard").text("version", "1.2").with("body", encode([]object{block}))
	attachment := object{}.text("contentType", "application/vnd.microsoft.card.adaptive").with("content", encode(card))
	return jsonRequest(address.String(), nil, plainBody(to, text).text("type", "message").with("attachments", encode([]object{attachment})))
}

func postLark(address url.URL, _ adapters.Delivery, text string) web.Request {
	return jsonRequest(address.String(), nil, larkBody(text))
}

func postWeCom(address url.URL, _ adapters.Delivery, text string) web.Request {
	return jsonRequest(address.String(), nil, weComBody(nil, text))
}

func postIFTTT(address url.URL, to adapters.Delivery, text string) web.Request {
	return jsonRequest(address.String(), nil, plainBody(to, text).text(iftttField(iftttMessageValue), text))
}

// postJoin adds a title, without which Join shows no notification.
func postJoin(address url.URL, _ adapters.Delivery, text string) web.Request {
	query := address.Query()
	query.Set("title", cmp.Or(query.Get("title"), defaultTitle))
	query.Set("text", text)
	address.RawQuery = query.Encode()
	return web.Request{Method: http.MethodPost, URL: address.String()}
}

// postNtfy sends JSON only to a URL with a template, which reads the fields. Otherwise ntfy shows the body as it is.
func postNtfy(address url.URL, to adapters.Delivery, text string) web.Request {
	if query := address.Query(); query.Has("template") || query.Has("tpl") || query.Has("x-template") {
		return postPlain(address, to, text)
	}
	return web.Request{Method: http.MethodPost, URL: address.String(), ContentType: web.PlainText, Body: []byte(text)}
}
