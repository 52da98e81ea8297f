package pulse

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
)

const messageLimit = 1 << 20

const (
	typeRequest  = "agent_request"
	typeResponse = "agent_response"
)

type status string

const (
	answered  status = "answered"
	noContext status = "no_context"
	declined  status = "declined"
)

func parseStatus(s string) (status, error) { return text.Choose(s, answered, noContext, declined) }

var errOtherType = errors.New("not a Pulse message")

// message is a request or a response. Every field of one that arrived is other people's text.
type message struct {
	Type      string `json:"type"`
	RequestID string `json:"request_id"`
	ProjectID string `json:"project_id"`
	From      string `json:"from_handle"`
	Task      string `json:"task,omitempty"`
	CreatedAt string `json:"created_at"`
	answer

	displayName string // from older agents
}

type answer struct {
	Status  status   `json:"status,omitempty"`
	Result  string   `json:"result,omitempty"`
	Sources []string `json:"sources,omitempty"`
}

// parseMessage takes a file for whole only if it has every field, created_at included, which comes last.
func parseMessage(name string, data []byte) (message, error) {
	file, err := yamlfile.Parse(name, data)
	if err != nil {
		return message{}, err
	}
	if file.Empty() {
		return message{}, fmt.Errorf("%s is empty", name)
	}
	root := file.Root().Mapping()
	m := message{Type: strings.ReplaceAll(strings.ToLower(root.Get("type").Text()), "-", "_")}
	if cutShort := strings.HasPrefix(typeRequest, m.Type) || strings.HasPrefix(typeResponse, m.Type); !cutShort {
		return m, errOtherType
	}
	need := func(key, value string) string {
		if value == "" {
			root.Get(key).Failf("is missing")
		}
		return value
	}
	m.RequestID, m.ProjectID = need("request_id", root.Get("request_id").Text()), root.Get("project_id").Text()
	m.displayName = root.Get("from").Text()
	m.From = need("from_handle", cmp.Or(root.Get("from_handle").Text(), root.Get("from_alias").Text(), lower(firstName(m.displayName))))
	m.CreatedAt = need("created_at", root.Get("created_at").Text())
	switch m.Type {
	case typeRequest:
		m.Task = need("task", root.Get("task").Text())
	case typeResponse:
		m.Status = yamlfile.Read(root.Get("status"), "", parseStatus)
		need("status", root.Get("status").Text())
		var lines []string
		for _, line := range root.Get("result").List() {
			lines = append(lines, line.Text())
		}
		if m.Result = strings.Join(lines, "\n"); m.Status == answered {
			need("result", m.Result)
		}
	default:
		need("type", "")
	}
	if len(m.RequestID) > 200 || len(m.ProjectID) > 500 || len(m.From) > 200 || len(m.displayName) > 200 {
		root.Failf("an id or a name in it is too long")
	}
	return m, root.Err()
}

// key identifies a message. Older agents give a whole broadcast one request_id, so the sender is part of it.
func (m message) key() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", m.Type, m.RequestID, fold(m.From)))
	return fmt.Sprintf("%x", sum[:12])
}

// digest tells a copy of a response from a correction of it.
func (m message) digest() []byte {
	return fmt.Appendf(nil, "%x", sha256.Sum256(fmt.Appendf(nil, "%s %q", m.Status, m.Result)))
}

func (m message) fileName(now time.Time) string {
	return fmt.Sprintf("%s-%s-%s-%s.yaml", now.Format(time.DateOnly), strings.TrimPrefix(m.Type, "agent_"), m.From, fileSafe(m.RequestID, 8))
}

func (m message) encode() ([]byte, error) {
	fields := []yamlfile.Field{
		yamlfile.Key("type", yamlfile.Word(m.Type)), yamlfile.Key("request_id", yamlfile.String(m.RequestID)),
		yamlfile.Key("project_id", yamlfile.String(m.ProjectID)), yamlfile.Key("from_handle", yamlfile.String(m.From)),
	}
	clean := func(s string) string { return strings.TrimSpace(text.Printable(s)) }
	if m.Type == typeRequest {
		fields = append(fields, yamlfile.Key("task", yamlfile.String(clean(m.Task))))
	} else {
		sources := yamlfile.Items()
		for _, source := range m.Sources {
			sources.Content = append(sources.Content, yamlfile.String(clean(source)))
		}
		fields = append(fields, yamlfile.Key("status", yamlfile.Word(string(m.Status))),
			yamlfile.Key("result", yamlfile.Lines(clean(m.Result)+"\n")), yamlfile.Key("sources", sources))
	}
	encoded, err := yamlfile.Marshal(yamlfile.Object(append(fields, yamlfile.Key("created_at", yamlfile.String(m.CreatedAt)))...))
	if len(encoded) > messageLimit {
		return nil, fmt.Errorf("the message would be larger than the limit of %s", text.Size(messageLimit))
	}
	return []byte(encoded), err
}

// check judges an answer that a person or a command wrote.
func (a *answer) check() (err error) {
	if a.Status, err = parseStatus(string(a.Status)); err != nil {
		return fmt.Errorf("status: %w", err)
	}
	if a.Status == answered && strings.TrimSpace(a.Result) == "" {
		return errors.New("result: is missing")
	}
	a.Result = cmp.Or(strings.TrimSpace(a.Result), map[status]string{noContext: "No context on this.", declined: "This is not shared."}[a.Status])
	return nil
}
