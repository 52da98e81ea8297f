package web

import (
	"cmp"
	"encoding/json"
	"strings"

	"keeptime/internal/base/secret"
	"keeptime/internal/base/text"
)

const reasonLimit = 200

// Explain gives the status and the server's own reason, on one short line and without the secrets.
func (r Reply) Explain(secrets secret.List) string {
	explanation := r.Status
	if reason := reasonIn(r.Body); reason != "" {
		explanation += ": " + reason
	}
	return text.Shorten(secrets.Line(explanation), reasonLimit)
}

// reasonIn prefers the fields in which JSON APIs put their reason. A page of HTML has none worth showing.
func reasonIn(body []byte) string {
	var fields struct{ Description, Message, Msg, Error, ErrorMessage, ErrMsg string }
	_ = json.Unmarshal(body, &fields) // any other body is shown as it is
	whole := strings.TrimSpace(strings.ToValidUTF8(string(body), ""))
	if strings.HasPrefix(whole, "<") {
		return ""
	}
	return cmp.Or(fields.Description, fields.Message, fields.Msg, fields.Error, fields.ErrorMessage, fields.ErrMsg, whole)
}
