package pulse

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/pulse/match"
	"keeptime/internal/pulse/project"
	"keeptime/internal/pulse/shared"
)

const messageLimit = 1 << 20

const (
	typeRequest  = "agent_request"
	typeResponse = "agent_response"
)

var errOtherType = errors.New("not a Pulse message")

// errMayBeCut comes with a request that has all it needs, but may not be all there.
var errMayBeCut = errors.New("has no created_at, and may still be syncing")

// Message is a request or a response. In one that was received, every field is untrusted text.
type Message struct {
	shared.Request
	shared.Answer

	displayName string // the sender's full name, if they gave it
	// knowsProject marks a no_context whose sender lacks only the fact, and not the project.
	knowsProject bool
	path         string // the file that it was read from
}

// parseMessage reads a message, and fails unless every required field is there. created_at is written last, so a
// half-synced file never passes for a whole one. A request may do without it: see errMayBeCut.
func parseMessage(name string, data []byte) (Message, error) {
	file, err := yamlfile.Parse(name, data)
	if err != nil {
		return Message{}, err
	}
	if file.Empty() {
		return Message{}, fmt.Errorf("%s is empty", name)
	}
	root := file.Root().Mapping()
	var m Message
	m.Type = strings.ReplaceAll(strings.ToLower(root.Get("type").Text()), "-", "_")
	// A half-synced file may hold only the start of its type, so a prefix still counts as ours.
	if !strings.HasPrefix(typeRequest, m.Type) && !strings.HasPrefix(typeResponse, m.Type) {
		return m, errOtherType
	}
	require := func(key, value string) string {
		if value == "" {
			root.Get(key).Failf("is missing")
		}
		return value
	}
	m.RequestID = require("request_id", root.Get("request_id").Text())
	m.ProjectID = root.Get("project_id").Text()
	m.displayName = root.Get("from").Text()
	m.From = require("from_handle", cmp.Or(root.Get("from_handle").Text(), root.Get("from_alias").Text(), lower(firstName(m.displayName))))
	m.CreatedAt = root.Get("created_at").Text()
	switch m.Type {
	case typeRequest:
		m.Task = require("task", root.Get("task").Text())
	case typeResponse:
		require("created_at", m.CreatedAt)
		m.Status = yamlfile.Read(root.Get("status"), "", shared.ParseStatus)
		require("status", root.Get("status").Text())
		m.knowsProject = root.Get("knows_project").Apart().Bool(false)
		for _, source := range root.Get("sources").Apart().List() {
			m.Sources = append(m.Sources, source.Text())
		}
		var lines []string
		for _, line := range root.Get("result").List() {
			lines = append(lines, line.Text())
		}
		m.Result = strings.Join(lines, "\n")
		if m.Status == shared.Answered {
			require("result", m.Result)
		}
	default:
		require("type", "")
	}
	if len(m.RequestID) > 200 || len(m.ProjectID) > 500 || len(m.From) > 200 || len(m.displayName) > 200 {
		root.Failf("an id or a name in it is too long")
	}
	if root.Err() == nil && m.CreatedAt == "" && !endsWhole(root, string(data)) {
		return m, fmt.Errorf("%s %w", name, errMayBeCut)
	}
	return m, root.Err()
}

// endsWhole reports whether a request's file ends after its question, and not in the middle of it.
func endsWhole(root yamlfile.Mapping, content string) bool {
	lastKey := ""
	for key := range root.All {
		lastKey = key
	}
	trimmed := strings.TrimSpace(content)
	return strings.HasSuffix(content, "\n") && (lastKey != "task" || strings.ContainsAny(trimmed[len(trimmed)-1:], `"'}?`))
}

// key identifies a message by its id, its sender and its words. Older agents give a whole broadcast one id, and a
// second question or a later answer may come under the same id too.
func (m Message) key() string { return keyOf(m.idKey(), m.ProjectID, m.Task, m.answerDigest()) }

// ownersKey identifies the owner's own answer to a request.
func (m Message) ownersKey() string { return keyOf(m.key(), "owner") }

// idKey is the part of the key that leaves out the words.
func (m Message) idKey() string {
	return hash("%q %q %q", m.Type, m.RequestID, match.Fold(m.From))[:keyLength]
}

func (m Message) answerDigest() string { return hash("%s %q", m.Status, m.Result) }

// written is the zero time if the message does not say.
func (m Message) written() time.Time { return project.DateOf(m.CreatedAt) }

func (m Message) fileName(now time.Time) string {
	return fmt.Sprintf("%s-%s-%s-%s.yaml", now.Format(time.DateOnly), strings.TrimPrefix(m.Type, "agent_"), m.From, fileSafe(m.RequestID, 8))
}

func (m Message) encode() ([]byte, error) {
	fields := []yamlfile.Field{
		yamlfile.Key("type", yamlfile.Word(m.Type)), yamlfile.Key("request_id", yamlfile.String(m.RequestID)),
		yamlfile.Key("project_id", yamlfile.String(m.ProjectID)), yamlfile.Key("from_handle", yamlfile.String(m.From)),
	}
	clean := func(s string) string { return strings.TrimSpace(text.Printable(s)) }
	if m.displayName != "" {
		fields = append(fields, yamlfile.Key("from", yamlfile.String(clean(m.displayName))))
	}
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
