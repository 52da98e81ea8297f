package web

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"keeptime/internal/base/text"
)

const (
	reasonLimit = 200
	// shortestToken keeps ordinary words of a path, such as "api", from being hidden in a server's reason.
	shortestToken = 8
)

// Explain gives the status and the server's own reason, on one short line and without the secrets.
func (r Reply) Explain(secrets ...string) string {
	explanation := r.Status
	if reason := reasonIn(r.Body); reason != "" {
		explanation += ": " + reason
	}
	return text.Shorten(text.OneLine(text.Hide(explanation, secrets...)), reasonLimit)
}

// reasonIn prefers the fields in which JSON APIs put their reason. A page of HTML has none worth showing.
func reasonIn(body []byte) string {
	var fields struct{ Description, Message, Msg, Error string }
	_ = json.Unmarshal(body, &fields) // any other body is shown as it is
	whole := strings.TrimSpace(strings.ToValidUTF8(string(body), ""))
	if strings.HasPrefix(whole, "<") {
		return ""
	}
	return cmp.Or(fields.Description, fields.Message, fields.Msg, fields.Error, whole)
}

// Secrets returns the parts of an address that may be secret, for text.Hide. The longest come first, so that a part
// never breaks up the whole.
func Secrets(address string) []string {
	secrets := []string{address}
	u, err := url.Parse(address)
	if err != nil {
		return secrets
	}
	parts := append(strings.Split(u.Path, "/"), u.User.Username())
	for _, values := range u.Query() {
		parts = append(parts, values...)
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return len(part) < shortestToken })
	password, _ := u.User.Password()
	parts = append(parts, password)
	if len(u.Path) > 1 {
		parts = append(parts, u.Path)
	}
	for _, part := range parts {
		secrets = append(secrets, part, url.QueryEscape(part), url.PathEscape(part))
	}
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	return secrets
}
