package sender

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/base/web"
)

const (
	// opsgenieTitle is the most characters in the title of an alert.
	opsgenieTitle = 130
	// iftttMessageValue says which of an event's three values has the message, unless the address says.
	iftttMessageValue = 2
)

var (
	wordBoundary = text.Pattern(`([^-])([A-Z])`)
	opsgenieID   = text.Pattern(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
)

// openGeneric passes on the options that are not its own. @name is a header, $name is a field of the JSON, and __name
// stands for a name that would otherwise be its own. The address decides the request, but a known service must still confirm it.
func openGeneric(a *serviceURL) route {
	a.Path, _, _ = strings.Cut(a.Path, "#")
	_, known := serviceAt(a.URL)
	a.confirms = known.confirms
	request := web.Request{Method: cmp.Or(a.option("method"), http.MethodPost), URL: a.endpoint(a.flag(false, "disabletls"), a.Path), Header: http.Header{}}
	body, key := object{}.text(cmp.Or(a.option("titlekey"), "title"), a.option("title")), cmp.Or(a.option("messagekey"), "message")
	asJSON, contentType := a.choice("template", "text", "json") == "json", cmp.Or(a.option("contenttype"), "application/json")
	if !asJSON {
		contentType = "text/plain"
	}
	request.Header.Set("Content-Type", contentType)
	query := url.Values{}
	for name, values := range a.options {
		if header, ok := strings.CutPrefix(name, "@"); ok {
			request.Header.Set(wordBoundary().ReplaceAllString(header, "$1-$2"), values[0])
		} else if field, ok := strings.CutPrefix(name, "$"); ok {
			body[field] = encode(values[0])
		} else {
			query[strings.TrimPrefix(name, "__")] = values
		}
	}
	clear(a.options)
	if len(query) > 0 {
		request.URL += "?" + query.Encode()
	}
	if request.Header.Get("Authorization") == "" {
		maps.Copy(request.Header, basicAuth(a.User.Username(), a.password()))
	}
	return a.byRequest(nil, func(_, message string) web.Request {
		filled := request
		filled.Body = []byte(message)
		if asJSON {
			filled.Body = encode(body.text(key, message))
		}
		return filled
	})
}

func iftttField(value int) string { return "value" + strconv.Itoa(value) }

func openIFTTT(a *serviceURL) route {
	a.ignore("title", "titlevalue")
	key, body, field := a.token(a.Hostname()), a.fields("value1", "value2", "value3"), iftttField(a.number("messagevalue", iftttMessageValue, 1, 3))
	return a.byRequest(a.needList("events"), func(event, message string) web.Request {
		return jsonRequest("https://maker.ifttt.com/trigger/"+url.PathEscape(event)+"/with/key/"+url.PathEscape(key), nil, body.text(field, message))
	})
}

func openPagerDuty(a *serviceURL) route {
	a.ignore("contexts") // the Events API v2 has no such field
	a.Host = cmp.Or(a.Host, "events.pagerduty.com")
	event := a.fields("dedup_key", "client", "client_url").text("routing_key", a.token(a.segment(0))).
		text("event_action", a.choice("action", "trigger", "acknowledge", "resolve"))
	payload := object{}.text("severity", a.choice("severity", "error", "critical", "warning", "info")).
		text("source", cmp.Or(a.option("source"), "default")).with("custom_details", a.jsonOption("details"))
	address := a.endpoint(false, "/v2/enqueue")
	return a.byRequest(nil, func(_, message string) web.Request {
		return jsonRequest(address, nil, event.with("payload", encode(payload.text("summary", message))))
	})
}

func openOpsgenie(a *serviceURL) route {
	a.Host = cmp.Or(a.Host, "api.opsgenie.com")
	details := object{}
	for _, pair := range a.list("details") {
		key, value, _ := strings.Cut(pair, ":")
		details = details.text(key, value)
	}
	alert := a.fields("alias", "entity", "source", "priority", "note", "user").with("details", encode(details)).
		with("actions", encode(a.list("actions"))).with("tags", encode(a.list("tags"))).
		with("responders", opsgenieEntities(a, "responders")).with("visibleTo", opsgenieEntities(a, "visibleTo"))
	address, header := a.endpoint(false, "/v2/alerts"), authorization("GenieKey", a.token(a.segment(0)))
	title, description := a.option("title"), a.option("description")
	return a.byRequest(nil, func(_, message string) web.Request {
		start, _ := Cut(message, opsgenieTitle)
		return jsonRequest(address, header, alert.text("message", cmp.Or(title, start)).text("description", strings.TrimSpace(message+"\n"+description)))
	})
}

// opsgenieEntities reads a list such as team:ops,user:ann.
func opsgenieEntities(a *serviceURL, option string) json.RawMessage {
	var entities []object
	for _, entity := range a.list(option) {
		kind, name, _ := strings.Cut(entity, ":")
		a.require(name != "", "its "+option+" must be written as team:NAME or user:NAME")
		key := "name"
		if opsgenieID().MatchString(name) {
			key = "id"
		} else if kind == "user" {
			key = "username"
		}
		entities = append(entities, object{}.text("type", kind).text(key, name))
	}
	return encode(entities)
}
