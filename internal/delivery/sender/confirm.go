package sender

import (
	"bytes"
	"fmt"
	"net/url"
	"slices"

	"keeptime/internal/base/secret"
	"keeptime/internal/base/text"
	"keeptime/internal/base/web"
)

var passwordField = text.Pattern(`(?i)<input[^>]*\stype\s*=\s*["']?password`)

// confirmation reports whether the body of a 2xx answer is a service's way of saying yes.
type confirmation func(body []byte) bool

// says wants a field with this value, which is given as JSON.
func says(key, value string) confirmation {
	return func(body []byte) bool { return string(objectIn(body)[key]) == value }
}

func saysOK(body []byte) bool { return string(bytes.TrimSpace(body)) == "ok" }

// receipt wants a field that the service puts in every yes, so that another server's 2xx does not pass for one.
func receipt(key string) confirmation {
	return func(body []byte) bool { return objectIn(body)[key] != nil && noRefusal(body) }
}

// emptyOr is for a service that may also say yes by its status alone.
func emptyOr(confirms confirmation) confirmation {
	return func(body []byte) bool { return len(body) == 0 || confirms(body) }
}

// noRefusal is for a server of which nothing is known. It takes any answer but JSON that reports a failure, and a page
// that asks for a password. To doubt more would send a server that works the same message for ever.
func noRefusal(body []byte) bool {
	if isPage(body) {
		return !passwordField().Match(body)
	}
	answer := objectIn(body)
	is := func(value string, keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return string(answer[key]) == value })
	}
	return !is("false", "ok", "success") && !is(`"error"`, "result", "status") && !answer.hasAny("error", "errors", "errcode")
}

// noRefusalOrPage is for a service that has no receipt, and never answers with HTML.
func noRefusalOrPage(body []byte) bool { return noRefusal(body) && !isPage(body) }

func isPage(body []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(body, "\ufeff \t\r\n"), []byte("<"))
}

// judge returns nil only for an answer that confirms the message. The speaker is how an error names the other side.
func judge(speaker string, reply web.Reply, confirms confirmation, secrets secret.List) error {
	switch {
	case !reply.OK():
		return httpFailure(reply, speaker+" answered "+reply.Explain(asSent(secrets)))
	case !confirms(reply.Body):
		return fmt.Errorf("%s did not confirm the message, and answered %s", speaker, reply.Explain(asSent(secrets)))
	}
	return nil
}

// asSent adds the forms that the secrets take in JSON and in a query, since a server may repeat the request.
func asSent(secrets secret.List) (forms secret.List) {
	for _, value := range secrets {
		quoted := encode(value)
		forms = append(forms, value, string(quoted[1:len(quoted)-1]), url.QueryEscape(value))
	}
	return forms
}
