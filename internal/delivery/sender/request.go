package sender

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/secret"
	"keeptime/internal/base/text"
	"keeptime/internal/base/web"
)

// defaultTitle is for the services that show a title or a subject on every message.
const defaultTitle = "Keeptime"

var blank = text.Pattern(`^(|null|false|0|"0?"|\[\s*\]|\{\s*\})$`)

// object is a JSON object. with and text return a copy with one more field, and leave out a field that is empty.
type object map[string]json.RawMessage

func (o object) with(key string, value json.RawMessage) object {
	if slices.Contains([]string{"", `""`, "null", "{}", "[]"}, string(value)) {
		return o
	}
	longer := object{}
	maps.Copy(longer, o)
	longer[key] = value
	return longer
}

func (o object) text(key, value string) object { return o.with(key, encode(value)) }

// hasAny reports whether one of the fields holds more than nothing, zero or false.
func (o object) hasAny(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return !blank().Match(o[key]) })
}

func encode[T any](value T) json.RawMessage {
	encoded, _ := json.Marshal(value) // strings, numbers and checked JSON always encode
	return encoded
}

// objectIn returns nil for a body that is no JSON object.
func objectIn(body []byte) (o object) {
	_ = json.Unmarshal(body, &o)
	return o
}

func jsonRequest(address string, header http.Header, body object) web.Request {
	return web.Request{Method: http.MethodPost, URL: address, Header: header, ContentType: "application/json", Body: encode(body)}
}

func formRequest(address string, header http.Header, form url.Values) web.Request {
	return web.Request{Method: http.MethodPost, URL: address, Header: header, ContentType: "application/x-www-form-urlencoded", Body: []byte(form.Encode())}
}

func authorization(kind, credentials string) http.Header {
	return http.Header{"Authorization": {kind + " " + credentials}}
}

// credentialsIn returns what follows the "Basic" or "Bearer" of a request, which the address may not hold in that form.
func credentialsIn(header http.Header) string {
	_, credentials, _ := strings.Cut(header.Get("Authorization"), " ")
	return credentials
}

// basicAuth returns no header for a user and a password that are both empty.
func basicAuth(user, password string) http.Header {
	if user+password == "" {
		return http.Header{}
	}
	return authorization("Basic", base64.StdEncoding.EncodeToString([]byte(user+":"+password)))
}

// ask makes a request. A server that does not answer fails every recipient.
func ask(ctx context.Context, request web.Request) (web.Reply, error) {
	reply, err := web.Do(ctx, request)
	return reply, forAll(err)
}

// byRequest is the route of a service that takes a message in one HTTP request for each recipient.
func (a *serviceURL) byRequest(recipients []string, build func(recipient, message string) web.Request) route {
	return route{recipients: recipients, send: func(ctx context.Context, recipient string, part Part) error {
		request := build(recipient, part.Text)
		request.TrustAnyCertificate = a.trustAnyCertificate
		reply, err := ask(ctx, request)
		if err != nil {
			return err
		}
		return judge("the server", reply, a.confirms, append(secret.List{credentialsIn(request.Header)}, a.secrets...))
	}}
}

// byJSON is byRequest for the commonest case: one post of a JSON object, with the message under a key.
func (a *serviceURL) byJSON(address string, header http.Header, body object, key string) route {
	return a.byRequest(nil, func(_, message string) web.Request { return jsonRequest(address, header, body.text(key, message)) })
}

// byPost is byRequest for an address that comes down to one of the service's own URLs.
func (a *serviceURL) byPost(post postFunc, address string) route {
	parsed, err := url.Parse(address)
	a.require(err == nil, "it is not a URL")
	return a.byRequest(nil, func(_, message string) web.Request { return post(*parsed, adapters.Delivery{}, message) })
}
