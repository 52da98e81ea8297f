package sender

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"keeptime/internal/base/secret"
	"keeptime/internal/base/web"
)

// defaultTitle is for the services that show a title or a subject on every message.
const defaultTitle = "Keeptime"

// object is a JSON object. Its methods return a copy with one more field, and leave out a field that is empty.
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

// confirmation reports whether the body of a 2xx answer is a service's way of saying yes.
type confirmation func(body []byte) bool

// anyAnswer is for a server of which nothing is known.
func anyAnswer([]byte) bool { return true }

// says wants a field with this value, which is given as JSON.
func says(key, value string) confirmation {
	return func(body []byte) bool { return string(objectIn(body)[key]) == value }
}

// noComplaint is for a service whose status is its answer, or that is known only by the path of its URL. It turns down
// a page of HTML, such as a proxy's login page, and JSON that reports a failure.
func noComplaint(body []byte) bool {
	answer := objectIn(body)
	complaints := object{}.with("error", answer["error"]).with("errors", answer["errors"])
	return !bytes.HasPrefix(bytes.TrimLeft(body, "\ufeff \t\r\n"), []byte("<")) && len(complaints) == 0 &&
		string(answer["ok"]) != "false" && string(answer["success"]) != "false" && string(answer["result"]) != `"error"`
}

// receipt wants a field that the service puts in every yes, so that another server's 2xx does not pass for one.
func receipt(key string) confirmation {
	return func(body []byte) bool { return objectIn(body)[key] != nil && noComplaint(body) }
}

func saysOK(body []byte) bool { return string(bytes.TrimSpace(body)) == "ok" }

// judge returns nil only for an answer that confirms the message. The speaker is how an error names the other side.
func judge(speaker string, reply web.Reply, confirms confirmation, secrets secret.List) error {
	switch {
	case !reply.OK():
		return httpFailure(reply, speaker+" answered "+reply.Explain(secrets))
	case !confirms(reply.Body):
		return fmt.Errorf("%s did not confirm the message, and answered %s", speaker, reply.Explain(secrets))
	}
	return nil
}

// byRequest is the route of a service that takes a message in one HTTP request for each recipient.
func (a *serviceURL) byRequest(confirms confirmation, recipients []string, build func(recipient, message string) web.Request) route {
	return route{recipients: recipients, send: func(ctx context.Context, recipient, message string) error {
		request := build(recipient, message)
		request.TrustAnyCertificate = a.trustAnyCertificate
		reply, err := web.Do(ctx, request)
		if err != nil {
			return err
		}
		return judge("the server", reply, confirms, append(secret.List{credentialsIn(request.Header)}, a.secrets...))
	}}
}

// byJSON is byRequest for the commonest case: one post of a JSON object, with the message under a key.
func (a *serviceURL) byJSON(confirms confirmation, address string, header http.Header, body object, key string) route {
	return a.byRequest(confirms, nil, func(_, message string) web.Request { return jsonRequest(address, header, body.text(key, message)) })
}
